"""The inputs of a template's queries: parameters, field paths and `where` conditions."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from lore_engine.model.claim import RESERVED_PREFIX
from lore_engine.model.names import snake, unknown
from lore_engine.model.template import (
    ANY_RELATION,
    OR,
    WINDOW,
    Condition,
    Field,
    Given,
    MisfitError,
    Parameter,
    Template,
)
from lore_engine.templates.spec import ParameterSpec, ToolSpec

FILTER_BY, SORT_BY = "filter_by", "sort_by"
THE_REST = "..."
ENGINES_OWN = ("limit", "cursor", "setting")

OPERATORS = ("eq", "not", "in", "gt", "gte", "lt", "lte", "since", "until", "contains", "exists")
LONGEST_PATH = 5
"""Limit: Steps of a relation path."""
MOST_CHOICES = 20
"""Limit: Choices of an `or`, and keys of each."""

_APPLIES_TO: dict[str, tuple[str, ...]] = dict.fromkeys(
    ("gt", "gte", "lt", "lte"), ("int", "float", "time_ref", "any")
)
_APPLIES_TO |= dict.fromkeys(("since", "until"), ("time_ref", "any"))


class Parameters:
    """Collects a tool's parameters. Each takes its type from the field that it is first used with."""

    def __init__(self, spec: ToolSpec) -> None:
        listed = {one.name: one for one in spec.params or () if one.name not in ENGINES_OWN}
        self.takes_the_rest = listed.pop(THE_REST, None) is not None
        self._declared = listed
        self._used: dict[str, Parameter] = {}

    @property
    def names(self) -> list[str]:
        return list(self._declared)

    @property
    def unused(self) -> list[str]:
        return [name for name in self._declared if name not in self._used]

    def declare(self, name: str) -> None:
        if name not in ENGINES_OWN:
            self._declared.setdefault(name, ParameterSpec(name=name))

    def use(self, name: str, kind: Field, required: bool = False) -> None:
        self.declare(name)
        self._used.setdefault(name, Parameter(name, kind, required))

    def value(self, written: Any, field: Field, required: bool = False) -> Any:
        """Returns a literal after checking it against the field, or a `Given` for a `$parameter`."""
        if isinstance(written, list):
            return [self.value(one, replace(field, many=False)) for one in written]
        if not (isinstance(written, str) and written.startswith("$")):
            field.typed(str(written))
            return written
        name = written[1:]
        if name in ENGINES_OWN:
            raise MisfitError(f'every tool has a "{name}" of its own; call this parameter something else')
        if name not in self._declared:
            hint = (
                unknown("parameter", name, self._declared)
                if self._declared
                else f'unknown parameter "{name}"'
            )
            raise MisfitError(f"{hint} (`params` lists them)")
        self.use(name, field, required)
        return Given(name)

    def compiled(self) -> tuple[Parameter, ...]:
        return tuple(map(self._compiled, self._declared.values()))

    def _compiled(self, own: ParameterSpec) -> Parameter:
        _, kind, required = self._used.get(own.name, Parameter(own.name, Field(own.name)))
        kind = replace(kind, type=own.type or kind.type, description=own.description or kind.description)
        return Parameter(own.name, kind, required if own.required is None else own.required)


def unused(name: str, error: MisfitError) -> str:
    fix = f"write ${name} where it belongs, drop it, or name it for a field"
    return f'nothing uses the parameter "{name}": {fix} ({error})'


def path_of(template: Template, key: str) -> tuple[str, ...]:
    """Returns the steps of a dotted path or a named filter. The first is a field, under its declared name."""
    written = template.filters.get(snake(key)) if template.field(key) is None else None
    first, *rest = written or key.split(".")
    if len(rest) >= LONGEST_PATH:
        raise MisfitError(f'"{key}" has more than {LONGEST_PATH} steps; shorten it')
    if reserved := next((step for step in (first, *rest) if step.startswith(RESERVED_PREFIX)), None):
        raise MisfitError(f'"{reserved}" is the engine\'s own; name a field, a relation or a property')
    field = field_of(template, first)
    if rest and field.type != "ref":
        raise MisfitError(f'"{key}" leads on from `{field.name}`, which is not a relation or a ref')
    return field.name, *rest


def field_of(template: Template, name: str) -> Field:
    if name in (WINDOW, ANY_RELATION):
        return Field(name, "time_ref" if name == WINDOW else "ref", many=True)
    if field := template.field(name):
        return field
    # A plain entity type declares nothing: capitals are a relation, and any other word a property.
    if not template.file:
        return Field(name, "ref", many=True, is_relation=True) if name.isupper() else Field(name, "any")
    raise MisfitError(no_field(template, name))


def reached(template: Template, name: str) -> Field:
    """Returns a field, or the end of a path, which is as restricted as the field that it starts from."""
    path = path_of(template, name)
    first = field_of(template, path[0])
    if len(path) == 1:
        return first
    to_entities = path[-1].isupper()
    return Field(
        name,
        "ref" if to_entities else "any",
        many=first.many or to_entities or len(path) > 2,
        is_relation=to_entities,
        min_tier=first.min_tier,
        path=path,
    )


def no_field(template: Template, name: str) -> str:
    return unknown("field", name, [*(one.name for one in template.fields.values()), *template.filters])


def conditions(template: Template, key: str, wanted: Any) -> Iterator[Condition]:
    if key == OR:
        yield _either(template, wanted)
        return
    path = path_of(template, key)
    field = field_of(template, path[0])
    tests: Mapping[str, Any] = (
        wanted if isinstance(wanted, dict) else {"in" if isinstance(wanted, list) else "eq": wanted}
    )
    for operator, value in tests.items():
        if operator not in OPERATORS:
            raise MisfitError(unknown("operator", operator, OPERATORS))
        if any(isinstance(one, dict | list) for one in (value if isinstance(value, list) else [value])):
            raise MisfitError(f"`{key}` is compared with a value, or a list of values")
        if value == []:
            raise MisfitError(f"`{key}` is compared with an empty list; give it a value, or drop it")
        if len(path) == 1 and field.type not in _APPLIES_TO.get(operator, (field.type,)):
            raise MisfitError(f"`{operator}` does not apply to `{key}`, which is of the type {field.type}")
        yield Condition(path, "exists", False) if value is None else Condition(path, operator, value)


def _either(template: Template, choices: Any) -> Condition:
    if not (isinstance(choices, list) and choices and all(isinstance(one, dict) and one for one in choices)):
        raise MisfitError("`or` takes a list of conditions, as in [{status: open}, {pay: {gt: 100}}]")
    if any(OR in choice for choice in choices):
        raise MisfitError("`or` cannot stand within `or`; list all the choices under one")
    if max(map(len, (choices, *choices))) > MOST_CHOICES:
        raise MisfitError(f"`or` takes at most {MOST_CHOICES} choices, each of at most as many conditions")
    return Condition.either(
        [one for key, wanted in choice.items() for one in conditions(template, key, wanted)]
        for choice in choices
    )
