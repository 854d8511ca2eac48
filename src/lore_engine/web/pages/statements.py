"""Facts as the lines of a page."""

from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.model.claim import Citation
from lore_engine.queries import render
from lore_engine.time.window import Verdict, Window
from lore_engine.view.fact import Fact
from lore_engine.web import words
from lore_engine.web.visit import Visit

_MOST_SOURCES = 5
_SUMMARIES = ("summary", "description", "tagline")


class Statement(NamedTuple):
    fact: Fact
    when: str
    remarks: Sequence[str]
    is_secret: bool
    sources: Sequence[Citation]


def statements(visit: Visit, facts: Sequence[Fact]) -> list[Statement]:
    view = visit.view
    view.cast.load(key for fact in facts if fact.is_relation for key in (fact.subject, fact.object))
    return [
        Statement(
            fact,
            _when(visit, fact),
            _remarks(visit, fact),
            visit.is_authors and not fact.is_public,
            citations[:_MOST_SOURCES],
        )
        for fact, citations in zip(facts, view.sources(facts), strict=True)
    ]


def is_summary(fact: Fact) -> bool:
    return fact.is_property and not fact.structured and fact.predicate.lower() in _SUMMARIES


def holds(visit: Visit, fact: Fact) -> bool:
    """For a value or a passage. A birth is so at any time."""
    return not visit.at or fact.is_existence or fact.window.verdict(visit.at) is not Verdict.NO


def _when(visit: Visit, fact: Fact) -> str:
    """A death ends a marriage or a reign. Where no start is known, to say so would only be noise."""
    start, end = fact.window
    if fact.is_existence:
        return ""
    if start and not end and (pieces := visit.view.pieces(fact)):
        end = pieces[-1].end
    return words.span(visit.view, Window(start, end))


def _remarks(visit: Visit, fact: Fact) -> list[str]:
    if fact.is_passage:
        return []
    remarks = [
        f"{words.label(name).lower()}: {render.clipped(', '.join(texts), 300)}"
        for name, texts in fact.qualifiers.items()
    ]
    if visit.at and not fact.is_existence and visit.view.verdict(fact, visit.at) is Verdict.POSSIBLY:
        remarks.append("possibly")
    if fact.confidence < 1:
        remarks.append(f"{fact.confidence:.0%} sure")
    return remarks
