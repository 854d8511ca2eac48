"""Builds the tools that templates declare."""

from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field as Described
from pydantic import WithJsonSchema

from lore_engine.model.config import Config
from lore_engine.model.template import Field, Parameter, Query, Template, TemplateTool, Write
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.templates.query import answer
from lore_engine.templates.catalog import source_of
from lore_engine.templates.document import LIBRARY
from lore_engine.templates.parameters import OPERATORS
from lore_engine.tools.relevance import Relevance, always, has_type
from lore_engine.tools.shapes import (
    ANY_KEYS,
)
from lore_engine.tools.tool import ADDS, CHANGES, Access, Tool
from lore_engine.tools.write import outcome
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.tables.template_tables import table_of
from lore_engine.view.view import View
from lore_engine.writes.instances import instance_edit

GROUP = "templates"

_LONGEST_DESCRIPTION = 1500
_MOST_VALUES = 1000
"""Limit: Values of a template tool's argument."""
_TYPES: dict[str, tuple[Any, str]] = {
    "int": (Annotated[int, Described(gt=-(10**18), lt=10**18)], "integer"),
    "float": (Annotated[float, Described(allow_inf_nan=False)], "number"),
    "bool": (bool, "boolean"),
    "text": (Annotated[str, Described(max_length=100_000)], "string"),
}
_TEXT = Annotated[str, Described(max_length=1000)], "string"
_HINTS = {"time_ref": "A date: 385 TA (all of that year), current or 1_year_ago.", "ref": "A name or id."}


def offered(snapshot: Snapshot) -> dict[str, Tool]:
    """Returns the template tools that the viewer may see. A world's own tool replaces the library's."""
    declared = _declared(snapshot.config, snapshot.templates_in_use)
    if snapshot.viewer.is_author or not declared:
        return {tool.name: tool for _, _, tool in declared}
    view = snapshot.view()
    always = {template.id for template, _, _ in _declared(snapshot.config, frozenset())}
    return {
        tool.name: tool
        for template, spec, tool in declared
        if view.may_see(template, spec.min_tier)
        and (template.id in always or _has_visible_rows(snapshot, template, spec))
    }


def _has_visible_rows(snapshot: Snapshot, template: Template, spec: TemplateTool) -> bool:
    """Whether a library tool may be shown. One appears with its template's first row, which may be secret."""
    if isinstance(spec.action, Query) and spec.action.discloses:
        return True
    return any(table_of(snapshot.view(setting), template).rows for setting in snapshot.config.settings)


@lru_cache(maxsize=16)
def _declared(config: Config, in_use: frozenset[str]) -> list[tuple[Template, TemplateTool, Tool]]:
    wanted = {*in_use, *config.own_templates}
    templates = (
        [config.templates[name] for name in sorted(wanted) if name in config.templates] if wanted else []
    )
    borrowed = {_target(tool) for template in templates for tool in template.tools} - wanted
    templates += [config.templates[name] for name in sorted(borrowed) if name in config.templates]
    templates.sort(key=lambda template: not template.file.startswith(LIBRARY))
    by_name = {tool.name: (template, tool) for template in templates for tool in template.tools}
    return [(template, tool, _tool(config, template, tool)) for template, tool in by_name.values()]


def _target(tool: TemplateTool) -> str:
    return tool.action.source if isinstance(tool.action, Query) else tool.action.target


def _tool(config: Config, template: Template, spec: TemplateTool) -> Tool:
    action, target = spec.action, source_of(config.templates, config.ontology, _target(spec))
    arguments = {
        one.name: (_annotation(one, target), ... if one.required else None) for one in spec.parameters
    }
    description = _description(template, spec)

    def read(given: Json, supplied: dict[type, Any]) -> Json:
        assert isinstance(action, Query)
        return answer(supplied[View], action, given, supplied[Page])

    def write(given: Json, supplied: dict[type, Any]) -> Json:
        assert isinstance(action, Write)
        access, made = supplied[Access], dict[str, str]()
        written = access.writer.revise(
            spec.name,
            access.setting,
            lambda session, view: instance_edit(session, view, action, given, made),
        )
        return made | outcome(access, written)

    if isinstance(action, Write):
        effect = CHANGES if action.updates and not target.is_log else ADDS
        return Tool(GROUP, spec.name, description, arguments, (Access,), write, effect=effect)
    listed_if = always if target.is_log or action.discloses else _has_instances(target)
    return Tool(GROUP, spec.name, description, arguments, (View, Page), read, listed_if=listed_if)


def _has_instances(template: Template) -> Relevance:
    """The author asked for a template's tools, and is shown them at once."""
    return lambda snapshot: snapshot.viewer.is_author or has_type(template.type)(snapshot)


def _description(template: Template, spec: TemplateTool) -> str:
    """Returns a tool's description. Hints are given once, on the first tool that every viewer gets."""
    open_reads = (one for one in template.tools if isinstance(one.action, Query) and not one.min_tier)
    hints = template.hints if spec is next(open_reads, template.tools[0]) else ()
    said = " ".join(f"{spec.description} {template.description}".split())[:_LONGEST_DESCRIPTION]
    return " ".join((said, *hints))


def _annotation(parameter: Parameter, target: Template) -> Any:
    field = parameter.kind
    plain = [one for one in target.fields.values() if not one.is_relation]
    names = ", ".join([*(one.name for one in target.fields.values()), *target.filters])
    match field.type:
        case "where":
            how = f"Fields or relation paths ({names}), each with a value or operators: {', '.join(OPERATORS[1:])}."
            how += " `or` takes a list of such objects."
            return Annotated[
                dict[str, Any],
                Described(max_length=20),
                WithJsonSchema(ANY_KEYS | {"description": how}),
            ]
        case "sort":
            return Annotated[
                _TEXT[0], Described(description="A field or relation path to sort by; -field for descending.")
            ]
        case "object":
            return Annotated[
                dict[str, Any],
                WithJsonSchema({"type": "object", "properties": {one.shown: _schema(one) for one in plain}}),
            ]
        case "relations":
            return Annotated[
                list[Any], Described(max_length=_MOST_VALUES), WithJsonSchema(_relations(target))
            ]
    kind = _TYPES.get(field.type, _TEXT)[0]
    if field.many:
        kind = Annotated[list[kind], Described(max_length=_MOST_VALUES)]  # type: ignore[valid-type]
    return Annotated[kind, WithJsonSchema(_schema(field))]


def _schema(field: Field) -> Json:
    schema: Json = {"type": _TYPES.get(field.type, _TEXT)[1]}
    if field.values:
        schema["enum"] = list(field.values)
    if field.many:
        schema = {"type": "array", "items": schema}
    description = " ".join(filter(None, (field.description, _HINTS.get(field.type))))
    return schema | {"description": description} if description else schema


def _relations(target: Template) -> Json:
    names = [field.name for field in target.fields.values() if field.is_relation]
    properties = {
        "type": {"type": "string", "enum": names},
        "to": {"type": "string", "description": _HINTS["ref"]},
    }
    return {
        "type": "array",
        "items": {"type": "object", "properties": properties, "required": ["type", "to"]},
    }
