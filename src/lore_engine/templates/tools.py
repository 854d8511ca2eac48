"""Compiles a template's tools, whether spelled out, defined elsewhere, or implied by their names."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from lore_engine.model.names import closest, snake, unknown
from lore_engine.model.secrecy import Tiers
from lore_engine.model.template import WINDOW, Field, MisfitError, Query, Template, TemplateTool, Write
from lore_engine.templates.document import Place
from lore_engine.templates.fields import tier_at
from lore_engine.templates.parameters import (
    ENGINES_OWN,
    FILTER_BY,
    SORT_BY,
    THE_REST,
    Parameters,
    field_of,
    unused,
)
from lore_engine.templates.query import ONE_ROW, QueryCompiler, Sources
from lore_engine.templates.spec import ParameterSpec, ToolSpec, WriteSpec

NAMES = "list_*, get_*, add_*, log_*, *_by_FIELD, *_in_era or ENUMVALUE_*"

_PROPERTIES, _RELATIONS = "properties", "relations"


class _Convention(NamedTuple):
    description: str
    action: dict[str, Any]
    needs: str = ""
    """The parameter that the name calls for."""
    usual: tuple[str, ...] = ()
    """The other parameters, unless the author lists their own."""


def _by_convention(template: Template, named: ToolSpec) -> ToolSpec | None:
    """Returns the full spec that a name such as `list_*` implies, or None if it implies none."""
    readers = (_write, _get, _by_field, _in_era, _list, _by_value)
    found = next(filter(None, (read(template, named.name) for read in readers)), None)
    if found is None:
        return None
    listed = [ParameterSpec(name=name) for name in found.usual] if named.params is None else named.params
    params = {found.needs: ParameterSpec(name=found.needs)} if found.needs else {}
    params |= {one.name: one for one in listed}
    if found.needs:
        params[found.needs] = params[found.needs].model_copy(update={"required": True})
    spec = ToolSpec.model_validate({"name": named.name, "description": found.description} | found.action)
    return spec.model_copy(update={"params": tuple(params.values())})


def _write(template: Template, name: str) -> _Convention | None:
    if not name.startswith(("add_", "log_")):
        return None
    description = f"Record a new {_spoken(template.noun)}."
    if name.startswith("log_") and not template.is_log:
        description += f" If one has that {_key(template)} already, the given fields are changed."
    return _Convention(description, {"write": {"to": template.id}}, usual=(THE_REST,))


def _get(template: Template, name: str) -> _Convention | None:
    if not name.startswith("get_"):
        return None
    key = _key(template)
    query = {"where": {key: f"${key}"}, "limit": 1, "rows": ONE_ROW}
    return _Convention(f"One {_spoken(template.noun)} in full, by its {key}.", {"query": query}, needs=key)


def _by_field(template: Template, name: str) -> _Convention | None:
    rows, found, field = name.partition("_by_")
    if not (found and (template.field(field) or field in template.filters)):
        return None
    return _listing(rows, f" that have a given {field}", {field: f"${field}"})._replace(needs=field)


def _in_era(_: Template, name: str) -> _Convention | None:
    if (rows := name.removesuffix("_in_era")) == name:
        return None
    return _listing(rows, " that fall in an era or other period", {WINDOW: "$era"})._replace(needs="era")


def _list(_: Template, name: str) -> _Convention | None:
    return _listing(name, "", {})._replace(usual=(FILTER_BY, SORT_BY)) if name.startswith("list_") else None


def _by_value(template: Template, name: str) -> _Convention | None:
    for field in template.fields.values():
        for value in field.values:
            if (rows := name.removeprefix(f"{snake(value)}_")) != name:
                return _listing(rows, f" whose {field.name} is {value}", {field.name: value})
    return None


def _listing(rows: str, which: str, where: dict[str, str]) -> _Convention:
    rows = rows.removeprefix("list_") or "items"
    query = {"where": where, "rows": rows}
    return _Convention(f"List the {_spoken(rows)}{which}, with their total.", {"query": query})


def _key(template: Template) -> str:
    return template.key.name if template.key else "id"


def _spoken(name: str) -> str:
    return name.replace("_", " ")


def _compile_write(
    tool: Place, name: str, spec: WriteSpec, target: Template, parameters: Parameters
) -> Write:
    """Compiles a tool's `write`, and checks it against the fields that it fills."""
    if not target.file:
        raise MisfitError(
            f"a tool writes to a template, and {target.id} is a type; use record_facts for that"
        )
    updates = name.startswith("log_") and not target.is_log
    values: dict[str, Any] = {}

    def fill(key: str, written: Any) -> None:
        field = field_of(target, key)
        values[field.name] = parameters.value(written, field, _is_needed(field, target, updates))

    for key, written in spec.set.items():
        with tool.at("write", "set", key).reporting():
            fill(key, written)
    spread = [one.removeprefix("$") for one in spec.spread]
    spread += [_PROPERTIES] if _PROPERTIES in parameters.unused and _PROPERTIES not in spread else []
    for holder in spread:
        parameters.use(holder, Field(holder, "object"))
    for field in target.fields.values() if parameters.takes_the_rest else ():
        if not field.is_relation and field.name not in (*values, *ENGINES_OWN):
            parameters.declare(field.shown)
    if any(field.is_relation for field in target.fields.values()):
        parameters.use(_RELATIONS, Field(_RELATIONS, "relations"))
    for left in parameters.unused:
        try:
            fill(left, f"${left}")
        except MisfitError as error:
            tool.at("params").error(unused(left, error))
    return Write(target.id, values, tuple(spread), updates)


def _is_needed(field: Field, target: Template, updates: bool) -> bool:
    """Whether a caller must give a field. An entry's time defaults to now, and an update needs only the key."""
    if field.name == target.time:
        return False
    return field is target.key or (field.required and field.default is None and not updates)


def tools(
    place: Place, template: Template, defined: Mapping[str, ToolSpec], sources: Sources, tiers: Tiers
) -> Iterator[TemplateTool]:
    for index, named in enumerate(place.document.spec.tools):
        where = place.at("tools", index)
        borrowed = None if named.is_spelled_out else defined.get(named.name)
        spec = named if named.is_spelled_out else borrowed or _by_convention(template, named)
        if spec is None:
            where.error(_unresolved(named.name, defined))
            continue
        parameters = Parameters(spec)
        action = _action(
            where.borrowing(named.name) if borrowed else where, template, sources, spec, parameters
        )
        _check_fit(where, named, action, parameters)
        if isinstance(action, Query):
            action = _disclosing(where, action, (*spec.discloses, *named.discloses))
        yield TemplateTool(
            named.name,
            named.description or spec.description or f"{named.name.replace('_', ' ').capitalize()}.",
            parameters.compiled(),
            action,
            tier_at(where.at("min_tier"), tiers, named.min_tier or spec.min_tier),
            named.keywords or spec.keywords,
        )


def _unresolved(name: str, defined: Mapping[str, ToolSpec]) -> str:
    guess = "".join(f' (did you mean "{near}"?)' for near in closest(name, defined, limit=1))
    return f'unknown tool "{name}"{guess}; name it {NAMES}, or spell it out with `query` or `write`'


def _action(
    place: Place, template: Template, sources: Sources, spec: ToolSpec, parameters: Parameters
) -> Query | Write:
    with place.reporting():
        if spec.query is not None:
            return QueryCompiler(template, sources, parameters, _rows_key(place)).compile(place, spec.query)
        if spec.write is not None:
            target = sources(spec.write.to) if spec.write.to else template
            return _compile_write(place, spec.name, spec.write, target, parameters)
    return Query(template.id)


def _rows_key(place: Place) -> str:
    names = (spec.name for spec in place.document.spec.tools)
    return next((name.removeprefix("list_") for name in names if name.startswith("list_")), "items")


def _check_fit(place: Place, named: ToolSpec, action: Query | Write, parameters: Parameters) -> None:
    """Reports whatever is written beside a tool's name and does not agree with the tool that it names."""
    for name in Parameters(named).names:
        if name not in parameters.names:
            place.at("params").error(unknown(f"parameter of {named.name}", name, parameters.names))
    if named.write is not None and named.query is not None:
        place.at("write").error("a tool has a `query` or a `write`; keep one")
    elif named.write is not None and not (isinstance(action, Write) or named.is_spelled_out):
        place.at("write").error(
            f'"{named.name}" only reads; name it add_* or log_*, or spell out its `write`'
        )


def _disclosing(place: Place, query: Query, more: tuple[str, ...]) -> Query:
    names = tuple(dict.fromkeys((*query.discloses, *more)))
    for name in (name for name in names if name not in query.totals):
        place.at("discloses").error(f'`discloses` lists totals, and "{name}" is not one; add it to `totals`')
    if names and query.group_by:
        place.at("discloses").error(
            "the totals of groups cannot be disclosed; drop `discloses` or `group_by`"
        )
    return replace(query, discloses=names)
