"""A tool's `write`, checked against the fields that it fills."""

from typing import Any

from lore_engine.model.template import Field, MisfitError, Template, Write
from lore_engine.templates.document import Place
from lore_engine.templates.parameters import ENGINES_OWN, Parameters, unused
from lore_engine.templates.spec import WriteSpec
from lore_engine.templates.where import field_of

_PROPERTIES, _RELATIONS = "properties", "relations"


def compile_write(tool: Place, name: str, spec: WriteSpec, target: Template, parameters: Parameters) -> Write:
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
    """An entry's time defaults to now, and a change to an instance needs only its key."""
    if field.name == target.time:
        return False
    return field is target.key or (field.required and field.default is None and not updates)
