"""Shows facts as lines of a page."""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.claim import Citation
from lore_engine.queries.tenses import is_deed
from lore_engine.time.window import Verdict, Window
from lore_engine.view.fact import Fact
from lore_engine.web import labels
from lore_engine.web.editing.controls import Controls, controls, secrets_among
from lore_engine.web.request import PageRequest

_SUMMARIES = ("summary", "description", "tagline")


class Statement(NamedTuple):
    """A fact with the dates, remarks and sources that are shown beside it."""

    fact: Fact
    when: str
    remarks: Sequence[str]
    is_secret: bool
    sources: Sequence[Citation]
    controls: Controls


def statements(request: PageRequest, facts: Sequence[Fact]) -> list[Statement]:
    view = request.view
    view.entities.load(key for fact in facts if fact.is_relation for key in (fact.subject, fact.object))
    return [
        Statement(
            fact,
            _when(request, fact),
            _remarks(request, fact),
            is_secret,
            citations,
            controls(request, fact, is_secret),
        )
        for fact, citations, is_secret in zip(
            facts, view.sources(facts), secrets_among(request, facts), strict=True
        )
    ]


def is_summary(fact: Fact) -> bool:
    return fact.is_property and not fact.structured and fact.predicate.lower() in _SUMMARIES


def holds(request: PageRequest, fact: Fact) -> bool:
    """Whether a value or a passage may hold at the chosen time. A birth or a death always does."""
    return not request.at or fact.is_existence or fact.window.verdict(request.at) is not Verdict.NO


def _when(request: PageRequest, fact: Fact) -> str:
    """A fact's dates in words. A death ends a reign, but is shown only if the start is known."""
    start, end = fact.window
    if fact.is_existence:
        return ""
    if start and not end and fact.is_relation and is_deed(request.view, fact.predicate):
        end = start
    if start and not end and (pieces := request.view.pieces(fact)):
        end = pieces[-1].end
    return labels.span(request.view, Window(start, end))


def _remarks(request: PageRequest, fact: Fact) -> list[str]:
    if fact.is_passage:
        return []
    remarks = [
        f"{labels.phrase(name)}: {', '.join(labels.value(request.view, text) for text in texts)}"
        for name, texts in fact.qualifiers.items()
    ]
    if request.at and not fact.is_existence and request.view.verdict(fact, request.at) is Verdict.POSSIBLY:
        remarks.append("possibly")
    if fact.confidence < 1:
        remarks.append(f"{fact.confidence:.0%} sure")
    return remarks
