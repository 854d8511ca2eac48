"""Tools that a name alone is enough for."""

from typing import Any, NamedTuple

from lore_engine.model.names import snake
from lore_engine.model.template import WINDOW, Template
from lore_engine.templates.parameters import FILTER_BY, SORT_BY, THE_REST
from lore_engine.templates.reads import ONE_ROW
from lore_engine.templates.spec import ParameterSpec, ToolSpec

NAMES = "list_*, get_*, add_*, log_*, *_by_FIELD, *_in_era or ENUMVALUE_*"


class _Convention(NamedTuple):
    description: str
    action: dict[str, Any]
    needs: str = ""
    """The parameter that the name calls for."""
    usual: tuple[str, ...] = ()
    """The other parameters, unless the author lists their own."""


def by_convention(template: Template, named: ToolSpec) -> ToolSpec | None:
    """The tool as it would have been spelled out."""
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
