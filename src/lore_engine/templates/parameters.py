"""A tool's parameters. Each takes its type from the field that it is first used with."""

from dataclasses import replace
from typing import Any

from lore_engine.model.names import unknown
from lore_engine.model.template import Field, Given, MisfitError, Parameter
from lore_engine.templates.spec import ParameterSpec, ToolSpec

FILTER_BY, SORT_BY = "filter_by", "sort_by"
THE_REST = "..."
ENGINES_OWN = ("limit", "cursor", "setting")


class Parameters:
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
        """A literal, checked against the field; or a `$parameter`."""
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
