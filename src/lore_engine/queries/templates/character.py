"""Answers a character's question about a template's data: runs the matching tool, or refuses by tier."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any

from lore_engine.model.names import slug, snake
from lore_engine.model.problem import LoreError
from lore_engine.model.template import Query, Template, TemplateTool
from lore_engine.model.words import stem, word_list
from lore_engine.queries.paging import LARGEST_RESULT, Json, Page, as_text
from lore_engine.queries.templates.query import answer
from lore_engine.templates.catalog import source_of
from lore_engine.view.passages import mentions, names_in, words_in
from lore_engine.view.tables.template_tables import table_of
from lore_engine.view.view import View

_MOST_ROWS = 5


def no_access(view: View, key: int, question: str, tells_tier: bool) -> Json | None:
    """Returns a refusal if the question needs a tier that the character lacks. It reads no rows, so leaks none."""
    matched = [template for template in _own(view) if _is_about(template, question)]
    if not matched or any(view.may_see(template, template.default_tier) for template in matched):
        return None
    template, name, tier = matched[0], view.entities[key].name(view.calendar.now), view.clearance.highest
    subject = template.id.replace("_", " ")
    held = f"holds the tier {tier}" if tells_tier else "holds too low a tier"
    reason = f"{name} {held}, and it takes {template.default_tier} to know of any {subject}."
    own = {"npc_tier": tier} if tells_tier else {}
    return {"answer": "no_access", "required_tier": template.default_tier, **own, "reason": reason}


def looked_up(view: View, question: str, brief: Json) -> Json:
    """Adds to a brief the result of the best-fitting read tool whose arguments the question supplies."""
    stems = _stems(question)
    fitting = [
        (len(stems & _cues(template, tool)), template, tool)
        for template in _own(view)
        if view.may_see(template, template.default_tier) and _is_about(template, question)
        for tool in template.tools
        if isinstance(tool.action, Query) and view.may_see(template, tool.min_tier)
    ]
    for _, _, tool in sorted(fitting, key=lambda fit: -fit[0]):
        arguments = dict(_arguments(view, tool, question))
        if isinstance(tool.action, Query) and all(
            one.name in arguments for one in tool.parameters if one.required
        ):
            with suppress(LoreError):
                result = answer(view, tool.action, arguments, Page(_MOST_ROWS))
                if result.get("total") != 0 and len(as_text(result)) < LARGEST_RESULT // 2:
                    result.pop("next_cursor", None)
                    kept = {key: value for key, value in brief.items() if key != "note"}
                    return result | kept | {"answer": "known", "tool": tool.name}
    return brief


def _own(view: View) -> list[Template]:
    templates = view.config.templates
    return [templates[name] for name in sorted(view.config.own_templates) if name in templates]


def _stems(text: str) -> set[str]:
    words = [word.slug for word in words_in(text.lower().replace("a lot", ""))]
    return {*map(stem, words), *map(" ".join, pairwise(words))}


def _is_about(template: Template, question: str) -> bool:
    """Whether a question has a template's noun, keywords, or the words of its id or of a restricted field."""
    restricted = [one.shown for one in template.fields.values() if one.min_tier and not one.is_relation]
    keywords = [word for tool in template.tools for word in tool.keywords]
    own = {cue for name in (template.noun, template.id, *restricted, *keywords) for cue in _phrases(name)}
    return not own.isdisjoint(_stems(question))


def _phrases(name: str) -> set[str]:
    """A name of several words counts only two words at a time: `total` alone is no sign of `total_price`."""
    words = [word for word in snake(name).split("_") if len(word) > 2]
    if len(words) > 1:
        return set(map(" ".join, pairwise(words)))
    return {stem(word) for word in words if word not in word_list("common")}


def _cues(template: Template, tool: TemplateTool) -> set[str]:
    return {stem(word) for word in (*tool.name.split("_"), *tool.keywords)} - {stem(template.noun)}


def _arguments(view: View, tool: TemplateTool, question: str) -> Iterator[tuple[str, Any]]:
    assert isinstance(tool.action, Query)
    source, said = source_of(view.config.templates, view.ontology, tool.action.source), names_in(question)
    named = [found.entity.id for found in mentions(view, words_in(question)) if found.entity.id]
    for parameter in tool.parameters:
        field = parameter.kind
        if field.type == "ref" and parameter.required and named:
            yield parameter.name, named.pop(0)
        elif (
            field.type in ("string", "enum")
            and source.field(field.name)
            and view.may_see(source, field.min_tier)
        ):
            table = table_of(view, source)
            column = table.column(view, field)
            values = sorted({str(value) for row in table.rows for value in column.get(row, ())})
            if value := next((value for value in values if slug(value) in said), None):
                yield parameter.name, value
