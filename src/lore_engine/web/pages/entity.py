"""The page about one entity."""

import json
from collections.abc import Sequence
from typing import Any

from lore_engine.model.claim import ALIAS, BIRTHS, ID, IDENTITY, LAPSES, NAME, OBSERVATION, RESERVED_PREFIX
from lore_engine.model.template import SECRECY, SECRET_TEXT
from lore_engine.queries import profile
from lore_engine.queries.story.sessions import text_of_session
from lore_engine.time.window import Verdict
from lore_engine.view import passages
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.images import VisibleImage, images_of
from lore_engine.web import labels
from lore_engine.web.markup import Linker
from lore_engine.web.notes.article import article_of
from lore_engine.web.pages import diagrams
from lore_engine.web.pages.kin import kinfolk
from lore_engine.web.pages.passages import backlinks, excerpts, mentioning
from lore_engine.web.pages.previews import choice
from lore_engine.web.pages.relations import Statement, holds, is_summary, statements
from lore_engine.web.pages.story.appearances import in_story
from lore_engine.web.pages.ties import grouped_relations
from lore_engine.web.request import PageContent, PageRequest, paginate

_PER_PAGE = 80
_MOST_MENTIONS = 5
_MOST_PROPERTIES = 300


def entity(request: PageRequest) -> PageContent:
    view, at = request.view, request.at
    if len(namesakes := request.matching(request.here.name)) > 1:
        return choice(request, namesakes)
    subject = request.entity(request.here.name)
    values = [fact for fact in view.values([subject.key]) if _is_shown(request, fact)]
    texts = [fact for fact in values if fact.predicate == OBSERVATION]
    own = (*passages.passages_of(view, [subject.key]), *text_of_session(view, subject))
    texts += [fact for fact in own if holds(request, fact)]
    paged = paginate(request, texts, _PER_PAGE)
    stated = [fact for fact in values if fact.predicate != OBSERVATION]
    lines = statements(request, stated if "properties" in request.query else stated[:_MOST_PROPERTIES])
    summary = next((line for line in lines if is_summary(line.fact)), None)
    relations, mentions = grouped_relations(request, subject), mentioning(request, subject)
    others = [line.fact.other(subject.key) for group in relations.groups for line in group.lines]
    parts = {
        "entity": subject,
        "state": _state(request, subject),
        "definitions": [line for line in lines if line.fact.predicate == ID],
        "aliases": _aliases(lines, subject.name(at)),
        "summary": summary,
        "properties": _properties([line for line in lines if line is not summary]),
        "more_properties": len(stated) - len(lines),
        "value": lambda fact: _value(request, fact),
        "linker": Linker(request, (view.entities[key] for key in others), subject),
        "paged": paged,
        "observations": statements(request, [fact for fact in paged.items if not fact.is_passage]),
        "article": article_of(
            request, [fact for fact in paged.items if fact.is_passage], _images(request, subject)
        ),
        "relations": relations,
        "mentions": excerpts(request, mentions[:_MOST_MENTIONS], subject.name(at), subject.known_as.names),
        "backlinks": backlinks(request, mentions),
        "mention_count": len(mentions),
        "in_story": in_story(request, subject),
        "kinfolk": kinfolk(request, subject),
        "tabs": diagrams.tabs(request, subject, relations.ever),
    }
    return PageContent("entity.html", labels.name(subject, at), parts)


def _is_shown(request: PageRequest, fact: Fact) -> bool:
    if fact.predicate == LAPSES or fact.predicate.startswith(RESERVED_PREFIX):
        return False
    return holds(request, fact) and (request.is_authors or fact.predicate != SECRECY)


def _state(request: PageRequest, subject: Entity) -> str:
    """A phrase such as "Alive in 385 TA" for the chosen time, if the entity has dates."""
    at = request.at
    if at is None or not (subject.born or subject.died):
        return ""
    lives = any(subject.is_a(kind, request.view.ontology) for kind in ("Person", "Creature"))
    when, exists = labels.date(request.view, at), subject.exists(at)
    if exists is None:
        return f"{'Perhaps alive' if lives else 'May exist'} in {when}"
    if exists:
        age = profile.age(request.view, subject, at) if lives else None
        return f"{'Alive' if lives else 'Exists'} in {when}" + (f", aged {age}" if age else "")
    if subject.born and at.certainly_before(subject.born):
        return f"{'Not yet born' if lives else 'Still to come'} in {when}"
    return f"{'Dead' if lives else 'Gone'} by {when}"


def _aliases(lines: Sequence[Statement], name: str) -> list[Statement]:
    names = {line.fact.value: line for line in lines if line.fact.predicate in (NAME, ALIAS)}
    return [line for text, line in names.items() if text != name]


def _properties(lines: Sequence[Statement]) -> dict[str, list[Statement]]:
    """Properties by label: birth and death first, and the rest in the order written."""
    gathered: dict[str, list[Statement]] = {}
    for line in sorted(lines, key=lambda one: (one.fact.predicate not in BIRTHS, not one.fact.is_existence)):
        key = line.fact.predicate
        if key not in IDENTITY:
            gathered.setdefault("Secret" if key == SECRET_TEXT else labels.label(key), []).append(line)
    return gathered


def _value(request: PageRequest, fact: Fact) -> str:
    if fact.is_existence and fact.window.start:
        return labels.date(request.view, fact.window.start)
    text = _flattened(json.loads(fact.value)) if fact.structured else fact.value
    return labels.value(request.view, text)


def _flattened(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{labels.phrase(key)}: {_flattened(inner)}" for key, inner in value.items())
    return ", ".join(map(_flattened, value)) if isinstance(value, list) else str(value)


def _images(request: PageRequest, subject: Entity) -> list[VisibleImage]:
    """An entity's images, best portrait first: of the chosen time, tagged as one, and of nobody else."""

    def fitness(shown: VisibleImage) -> tuple[bool, bool, int]:
        is_of_another_time = bool(request.at and shown.fact.window.verdict(request.at) is Verdict.NO)
        return is_of_another_time, "portrait" not in shown.tags, len(shown.entities)

    images = images_of(request.view, subject.key) if "recall_images" in request.tools else []
    return sorted(images, key=fitness)
