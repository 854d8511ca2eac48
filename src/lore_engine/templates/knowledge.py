"""`npc_knowledge`: the tiers that guard a template's instances and fields."""

from dataclasses import replace

from lore_engine.model.names import closest, snake
from lore_engine.model.secrecy import TierError, Tiers
from lore_engine.model.template import Field, Template, stored_name
from lore_engine.templates.document import Place
from lore_engine.templates.where import no_field


def with_knowledge(place: Place, template: Template, tiers: Tiers) -> Template:
    spec, fields = place.document.spec.npc_knowledge, dict(template.fields)
    for index, override in enumerate(spec.field_overrides):
        where = place.at("field_overrides", index)
        if field := _guarded(where, template, override.field):
            fields[snake(field.name)] = replace(field, min_tier=tier_at(where, tiers, override.min_tier))
    default_tier = tier_at(place.at("default_tier"), tiers, spec.default_tier)
    return _within(place.at("of"), replace(template, fields=fields, default_tier=default_tier), spec.of)


def tier_at(place: Place, tiers: Tiers, name: str) -> str:
    try:
        return name and tiers.named(name)
    except TierError as error:
        place.error(str(error))
        return name


def _guarded(place: Place, template: Template, name: str) -> Field | None:
    field = template.field(name)
    if field is None:
        return _undeclared(place, template, name)
    if field is template.key or field.name in ("id", "name", template.time):
        place.error(f"`{field.name}` is known to whoever knows of an instance; use `default_tier`")
        return None
    return field


def _undeclared(place: Place, template: Template, name: str) -> Field | None:
    """An override declares its field, unless it looks like a slip that would leave the real one open."""
    declared = [one.name for one in template.fields.values() if one.name not in ("id", "name")]
    if closest(name, declared) or not name.isidentifier() or name.isupper():
        place.error(no_field(template, name))
        return None
    place.warn(f'"{name}" is not declared, so it is taken for an optional text; declare it, or correct it')
    return Field(stored_name(name), "text")


def _within(place: Place, template: Template, of: str) -> Template:
    """`of` is a path if it starts from a reference, and else a faction's name."""
    if not of:
        return template
    steps = tuple(of.split("."))
    first = template.field(steps[0])
    if first and first.type == "ref":
        return replace(template, of=steps, of_path=True)
    if of.isupper() and len(steps) > 1:
        place.error(no_field(template, steps[0]))
    return replace(template, of=(of,))
