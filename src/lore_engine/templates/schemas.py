"""JSON Schemas of the files that an author writes, for editors to complete and check."""

from typing import Any

from lore_engine.model.claim import EXISTENCE
from lore_engine.model.config import Config, ConfigSpec
from lore_engine.model.template import Field, Template
from lore_engine.templates.spec import FileSpec

Schema = dict[str, Any]

KINDS = ("config", "source", "template")

_TEXT: Schema = {"type": ["string", "number"]}
_NUMBERS_TOO = (
    ("CalendarSpec", "now"),
    ("LeapDaySpec", "every"),
    ("PeriodSpec", "from"),
    ("PeriodSpec", "until"),
)


def schema_of(kind: str, config: Config) -> Schema:
    """Returns one kind of file's schema. For sources, it offers this world's types, relations and so on."""
    if kind == "source":
        made = _source(config)
    elif kind == "config":
        made = _with_shorthands(ConfigSpec.model_json_schema())
    else:
        made = FileSpec.model_json_schema()
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **made, "title": f"Lore Engine {kind}"}


def _with_shorthands(schema: Schema) -> Schema:
    """Adds the short forms that the models accept but do not declare."""
    definitions, properties = schema["$defs"], schema["properties"]
    definitions["EraSpec"]["properties"]["short"] = _one_or_more(_TEXT)
    for name, key in _NUMBERS_TOO:
        written = definitions[name]["properties"]
        written[key] = _TEXT | {"description": written[key]["description"]}
    for key in ("exclusive", "needs_existence"):
        definitions["RelationSpec"]["properties"][key] = {
            "enum": ["subject", "object", "both", "neither", True, False]
        }
    definitions["CalendarSpec"] = {"anyOf": [{"const": "gregorian"}, definitions["CalendarSpec"]]}
    properties["settings"] = {
        "anyOf": [{"type": "object"}, _list({"anyOf": [_TEXT, {"$ref": "#/$defs/SettingSpec"}]})]
    }
    return schema


def _source(config: Config) -> Schema:
    knower = {"anyOf": [_TEXT, _object({"who": _TEXT, "tier": _TEXT, "since": _TEXT})]}
    tier = _such_as(config.tiers.names)
    secret = {
        "anyOf": [
            {"type": "boolean"},
            tier,
            _object(
                {"of": _one_or_more(_TEXT), "tier": tier, "known_by": _one_or_more(knower), "all": _list({})}
            ),
        ]
    }
    frame = dict.fromkeys(("valid_from", "valid_until", "at", "quote"), _TEXT)
    frame |= {"secret": secret, "believed_by": _one_or_more(knower), "confidence": _TEXT}
    value = _one_or_more({"anyOf": [_TEXT, _object({"value": {}} | frame)]})
    relation = _such_as(config.ontology.relation_names)
    relations = _one_or_more(_object({"type": relation, "to": _one_or_more(_TEXT)} | frame, "type", "to"))
    entity = dict.fromkeys(("name", "aliases", "observations", "tier", *EXISTENCE), value)
    prose = {"value": _TEXT, "headings": _one_or_more(_TEXT), "links": _one_or_more(_TEXT)}
    entity |= {
        "passages": _one_or_more({"anyOf": [_TEXT, _object(prose | frame, "value")]}),
        "id": _TEXT,
        "type": {"anyOf": [_such_as(config.ontology.types), value]},
        "secret": secret,
        "relations": relations,
    }
    kin = _one_or_more({"anyOf": [_TEXT, _object({"name": _TEXT} | frame)]})
    top = {
        "setting_id": _such_as([setting.id for setting in config.settings.values()]),
        "source_type": _such_as(["family_tree"]),
        "entities": {"anyOf": [_list({"anyOf": [_TEXT, _object(entity)]}), {"type": "object"}]},
        "facts": _list(
            _object(
                {"subject": _TEXT, "relation": relation, "object": _TEXT} | frame,
                "subject",
                "relation",
                "object",
            )
        ),
        "lineage": _TEXT,
        "members": _list({"anyOf": [_TEXT, _object(entity | {"parents": kin, "spouses": kin})]}),
        "template": _such_as(list(config.templates)),
    }
    extras = {"relations": relations, "secret": secret}
    return _object(top) | {"allOf": [_rows_of(template, extras) for template in config.templates.values()]}


def _rows_of(template: Template, extras: Schema) -> Schema:
    fields = {one.shown: _field(one) for one in template.fields.values() if not one.is_relation}
    rows = {"events" if template.is_log else "instances": _list(_object(extras | fields))}
    return {"if": _object({"template": {"const": template.id}}, "template"), "then": _object(rows)}


def _field(field: Field) -> Schema:
    described = {"description": field.description or field.type}
    return {"anyOf": [{"enum": list(field.values)}, {}]} | described if field.values else described


def _object(properties: Schema, *required: str) -> Schema:
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _one_or_more(item: Schema) -> Schema:
    return {"anyOf": [item, _list(item)]}


def _such_as(words: list[str]) -> Schema:
    """Returns a schema that offers these words for completion, and allows any other."""
    return {"anyOf": [{"enum": words}, _TEXT]}
