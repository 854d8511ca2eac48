"""Compiles all of a template but its tools and rules: its fields, and the tiers that guard them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from lore_engine.model.claim import EXISTENCE
from lore_engine.model.names import closest, snake, unknown
from lore_engine.model.ontology import relation_name
from lore_engine.model.secrecy import TierError, Tiers
from lore_engine.model.template import (
    LOG_ENTRY,
    OR,
    SECRECY,
    WINDOW,
    Field,
    MisfitError,
    Template,
    stored_name,
)
from lore_engine.templates.document import Place
from lore_engine.templates.parameters import no_field
from lore_engine.templates.rules import sentence_of
from lore_engine.templates.spec import FileSpec, PropertySpec, RelationSpec, Scalar

_TYPES = get_args(Scalar)
_SPELLINGS = {
    "str": "string",
    "integer": "int",
    "number": "float",
    "boolean": "bool",
    "date": "time_ref",
    "time": "time_ref",
}
_LIST = re.compile(r"list(?:[<\[(]| of |_of_)(\w+)[>\])]?|(\w+)(?:\[\]|_list)")
_RESERVED = (
    "type",
    "relations",
    "aliases",
    "alias",
    "observations",
    "observation",
    "template",
    "sources",
    WINDOW,
    OR,
)


def _with_knowledge(place: Place, template: Template, tiers: Tiers) -> Template:
    """Returns a template with the tiers of its `npc_knowledge` applied."""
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
    """Returns a text field for an override, unless its name looks like a typo that leaves the real one open."""
    declared = [one.name for one in template.fields.values() if one.name not in ("id", "name")]
    if closest(name, declared) or not name.isidentifier() or name.isupper():
        place.error(no_field(template, name))
        return None
    place.warn(f'"{name}" is not declared, so it is taken for an optional text; declare it, or correct it')
    return Field(stored_name(name), "text")


def _within(place: Place, template: Template, of: str) -> Template:
    """Applies `of`, which is a path if it starts from a reference, and otherwise a faction's name."""
    if not of:
        return template
    steps = tuple(of.split("."))
    first = template.field(steps[0])
    if first and first.type == "ref":
        return replace(template, of=steps, of_path=True)
    if of.isupper() and len(steps) > 1:
        place.error(no_field(template, steps[0]))
    return replace(template, of=(of,))


def shape(place: Place, tiers: Tiers) -> Template:
    """Returns a template without its tools and rules, which need every template's fields first."""
    spec, template_id = place.document.spec, place.document.id
    header, entity, log = spec.template, spec.entity, spec.log
    if sum(part is not None for part in (entity, log, spec.fields)) > 1:
        place.error("a template has one of `entity`, `log` and `fields`; keep one")
    if log and spec.relations:
        place.at("relations").error("a log has no relations; give it properties of the type `ref`")
    declared = _fields(place, tiers)
    fields = _with_sentences(spec, dict(declared))
    temporal = spec.temporal or bool(entity and entity.temporal)
    for name in ("started_at", "ended_at") if temporal else ():
        fields.setdefault(name, Field(name, "time_ref"))
    template = Template(
        id=template_id,
        file=place.document.file,
        type=_type(spec, template_id),
        supertype=entity.label if entity else "DomainEntity",
        discriminator=(entity.discriminator if entity else log.discriminator if log else "") or template_id,
        noun=(header and header.noun) or _noun(spec, template_id),
        fields=fields,
        time=_time(place.at("log", "time"), fields, log.time) if log else "",
        temporal=temporal,
        version=str((header and header.version) or spec.version),
        description=(header and header.description) or spec.description,
        hints=spec.llm_hints,
        ui=spec.ui.model_dump(),
    )
    for index, name in enumerate(spec.ui.list_columns):
        if template.field(name) is None:
            place.at("ui", "list_columns", index).error(no_field(template, name))
    template = _with_knowledge(place.at("npc_knowledge"), template, tiers)
    for name in sorted(template.fields.keys() - declared.keys()):
        _check_name(place.at("rules" if name in fields else "npc_knowledge"), name)
    return template


def _fields(place: Place, tiers: Tiers) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for where, field in _declared(place):
        if snake(field.name) in fields:
            where.error(f'there are two fields called "{field.name}"; rename one')
        _check_name(where, field.name)
        for value in field.values if field.name == SECRECY else ():
            tier_at(where, tiers, value)
        fields[snake(field.name)] = field
    return {"id": Field("id"), "name": Field("name")} | fields


def _check_name(place: Place, name: str) -> None:
    if snake(name) in _RESERVED or snake(name).startswith("lore_"):
        place.error(f'"{name}" means something else in an instance; rename this field')


def _declared(place: Place) -> Iterator[tuple[Place, Field]]:
    spec = place.document.spec
    holder = spec.entity or spec.log
    listing = place.at("entity" if spec.entity else "log", "properties") if holder else place.at("fields")
    for index, written in enumerate(holder.properties if holder else spec.fields or ()):
        yield listing.at(index), _property(listing.at(index), written)
    for index, relation in enumerate(spec.relations):
        yield place.at("relations", index), _relation(relation)


def _property(place: Place, spec: PropertySpec) -> Field:
    written = spec.type.strip().lower()
    listed = _LIST.fullmatch(written)
    kind = spec.items if written == "list" else (listed[1] or listed[2]) if listed else written
    kind = _SPELLINGS.get(kind, kind)
    if kind not in _TYPES:
        place.at("type").error(unknown("type", spec.type, (*_TYPES, "list")))
    if (kind == "enum") != bool(spec.values):
        place.error("`type: enum` and `values` go together; give both, or neither")
    if snake(spec.name) in EXISTENCE and kind != "time_ref":
        place.at("type").error(
            f"`{spec.name}` says when an entity exists; give it the type time_ref, or rename it"
        )
    many = bool(listed) or written == "list"
    field = Field(
        stored_name(spec.name),
        kind,
        many,
        spec.required,
        spec.unique,
        spec.default,
        spec.values,
        spec.to,
        description=spec.description,
        embedded=spec.embedded,
    )
    try:
        for default in spec.default if isinstance(spec.default, list) else filter(None, [spec.default]):
            field.typed(str(default))
    except MisfitError as error:
        place.at("default").error(f"the default does not fit: {error}")
    return field


def _relation(spec: RelationSpec) -> Field:
    return Field(
        relation_name(spec.name),
        "ref",
        many=spec.cardinality in ("many", "at_least_one", "one_or_more"),
        required=spec.cardinality in ("exactly_one", "at_least_one", "one_or_more"),
        targets=spec.to_type + spec.to,
        discriminator=spec.to_discriminator,
        is_relation=True,
        description=spec.description,
    )


def _with_sentences(spec: FileSpec, fields: dict[str, Field]) -> dict[str, Field]:
    """Adds the fields that a rule written as a sentence requires, and that nothing else declares."""
    for sentence in filter(None, (sentence_of(rule.id) for rule in spec.rules if not rule.check)):
        kind = "time_ref" if sentence.needs.endswith("_at") else "string"
        name = stored_name(sentence.needs)
        fields.setdefault(snake(name), Field(name, kind, many=sentence.several))
    return fields


def _time(place: Place, fields: dict[str, Field], name: str) -> str:
    field = fields.get(snake(name))
    if field is None or field.type != "time_ref" or field.many:
        place.error(f'`time` must name a property of the type time_ref, and "{name}" is not one')
    return field.name if field else name


def _type(spec: FileSpec, template_id: str) -> str:
    if spec.log:
        return LOG_ENTRY
    return (spec.entity and spec.entity.type_value) or snake(template_id).title().replace("_", "")


def _noun(spec: FileSpec, template_id: str) -> str:
    """The id's last word, unless `get_*` or `list_*` calls an instance something else."""
    names = [tool.name for tool in spec.tools if not tool.is_spelled_out]
    last = snake(template_id).rpartition("_")[2]
    singulars = [name.removeprefix("get_") for name in names if name.startswith("get_")]
    plurals = [name.removeprefix("list_") for name in names if name.startswith("list_")]
    if spec.log:
        return template_id
    if singulars or not plurals or plurals[0].startswith(last.removesuffix("y")):
        return singulars[0] if singulars else last
    return re.sub("(?<=[^aeiou])ies$", "y", plurals[0]).removesuffix("s")
