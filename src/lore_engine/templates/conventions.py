"""Tools that a name alone is enough for: list_*, get_*, add_*, log_*, *_by_FIELD, *_in_era and ENUMVALUE_*."""

from typing import Any

from lore_engine.model.names import snake
from lore_engine.model.template import WINDOW, Template
from lore_engine.templates.spec import ToolSpec

NAMES = "list_*, get_*, add_*, log_*, *_by_FIELD, *_in_era or ENUMVALUE_*"


def by_convention(template: Template, spec: ToolSpec) -> ToolSpec | None:
    """The tool as it would have been spelled out."""
    spelled = _spelled(template, spec.name)
    if spelled is None:
        return None
    # The author's own parameters come on top of those that the name calls for.
    needed = [one for one in spelled["params"] if isinstance(one, dict)]
    own = [
        one.model_dump(exclude_unset=True)
        for one in spec.params or ()
        if one.name not in (n["name"] for n in needed)
    ]
    params = spelled["params"] if spec.params is None else [*needed, *own]
    return ToolSpec.model_validate(spelled | {"name": spec.name, "params": params})


def _spelled(template: Template, name: str) -> dict[str, Any] | None:
    verb, _, rest = name.partition("_")
    noun, key = template.noun.replace("_", " "), template.key.name if template.key else "id"
    if verb in ("add", "log"):
        changes = (
            ""
            if verb == "add" or template.is_log
            else f" If one has that {key} already, the given fields are changed."
        )
        return {
            "description": f"Record a new {noun}.{changes}",
            "params": ["..."],
            "write": {"to": template.id},
        }
    if verb == "get":
        return {
            "description": f"One {noun} in full, by its {key}.",
            "params": [_needed(key)],
            "query": {"where": {key: f"${key}"}, "limit": 1, "rows": "."},
        }
    if verb == "list":
        return _listing(rest, "", {}, ["filter_by", "sort_by"])
    rows, found, field = name.partition("_by_")
    if found and (template.field(field) or field in template.filters):
        return _listing(rows, f" that have a given {field}", {field: f"${field}"}, [_needed(field)])
    if name.endswith("_in_era"):
        return _listing(
            name.removesuffix("_in_era"),
            " that fall in an era or other period",
            {WINDOW: "$era"},
            [_needed("era")],
        )
    for enum in template.fields.values():
        for value in enum.values:
            if name.startswith(prefix := f"{snake(value)}_"):
                return _listing(
                    name.removeprefix(prefix), f" whose {enum.name} is {value}", {enum.name: value}, []
                )
    return None


def _listing(rows: str, which: str, where: dict[str, str], params: list[Any]) -> dict[str, Any]:
    description = f"List the {rows.replace('_', ' ')}{which}, with their total."
    return {"description": description, "params": params, "query": {"where": where, "rows": rows or "items"}}


def _needed(name: str) -> dict[str, Any]:
    return {"name": name, "required": True}
