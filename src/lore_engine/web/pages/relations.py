"""Shows facts as lines of a page, and an entity's relations under headings. A long group has its own page."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.model.claim import Citation
from lore_engine.queries import render
from lore_engine.time.date import Date
from lore_engine.time.window import Verdict, Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View
from lore_engine.web import labels
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate

_MOST_SOURCES = 5
_SUMMARIES = ("summary", "description", "tagline")
_HUB = 150
_FOLDED = 12
_PER_PAGE = 100
_HEADINGS = {
    "CHILD_OF": "Parents",
    "SIBLING_OF": "Siblings",
    "SPOUSE_OF": "Married to",
    "PARENT_OF": "Children",
    "HAS_HEIR": "Heirs",
    "RULED": "Ruled",
    "RULED_BY": "Rulers",
    "HAS_CAPITAL": "Capital",
    "MEMBER_OF": "Member of",
    "HAS_MEMBER": "Members",
    "HAS_BRANCH": "Branches",
    "HAS_PART": "Parts",
    "HAS_LAYER": "Layers",
    "HAS_PATRON": "Patrons",
    "HAD_PARTICIPANT": "Took part",
    "OF_SPECIES": "Species",
    "OF_CULTURE": "Culture",
}
"""The headings that come first, in order. Any other relation is its own heading."""


class Statement(NamedTuple):
    """A fact with the dates, remarks and sources that are shown beside it."""

    fact: Fact
    when: str
    remarks: Sequence[str]
    is_secret: bool
    sources: Sequence[Citation]


def statements(request: PageRequest, facts: Sequence[Fact]) -> list[Statement]:
    view = request.view
    view.entities.load(key for fact in facts if fact.is_relation for key in (fact.subject, fact.object))
    return [
        Statement(
            fact,
            _when(request, fact),
            _remarks(request, fact),
            request.is_authors and not fact.is_public,
            citations[:_MOST_SOURCES],
        )
        for fact, citations in zip(facts, view.sources(facts), strict=True)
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
    if start and not end and (pieces := request.view.pieces(fact)):
        end = pieces[-1].end
    return labels.span(request.view, Window(start, end))


def _remarks(request: PageRequest, fact: Fact) -> list[str]:
    if fact.is_passage:
        return []
    remarks = [
        f"{labels.label(name).lower()}: {render.clipped(', '.join(texts), 300)}"
        for name, texts in fact.qualifiers.items()
    ]
    if request.at and not fact.is_existence and request.view.verdict(fact, request.at) is Verdict.POSSIBLY:
        remarks.append("possibly")
    if fact.confidence < 1:
        remarks.append(f"{fact.confidence:.0%} sure")
    return remarks


class _Side(NamedTuple):
    relation: str
    inward: bool


class _Group(NamedTuple):
    side: _Side
    heading: str
    lines: list[Statement]
    is_cut: bool


class Relations(NamedTuple):
    """An entity's relations at the chosen time, grouped under headings."""

    groups: Sequence[_Group]
    ever: frozenset[str]  # The relations that the entity has at any time.
    has_others: bool  # Whether the chosen time leaves some out.


def grouped_relations(request: PageRequest, entity: Entity) -> Relations:
    view, at = request.view, request.at
    every = list(islice(view.links_of(entity.key), _HUB + 1))
    found: dict[_Side, list[Fact]] = defaultdict(list)
    if len(every) > _HUB:
        sides = _sides(view, entity)
        for side in sides:
            found[side] += islice(_on_side(view, entity, side, at), _FOLDED + 1)
        has_others = at is not None
    else:
        sides = [_side(view, entity, fact) for fact in every]
        held = list(view.holding(every, at)) if at else every
        for fact in held:
            found[_side(view, entity, fact)].append(fact)
        has_others = len(held) < len(every)

    order = {heading: place for place, heading in enumerate(_HEADINGS.values())}
    lines = iter(statements(request, [fact for facts in found.values() for fact in facts[:_FOLDED]]))
    groups = [
        _Group(
            side, _heading(request.view, side), [next(lines) for _ in facts[:_FOLDED]], len(facts) > _FOLDED
        )
        for side, facts in found.items()
        if facts
    ]
    for group in groups:
        group.lines.sort(key=lambda line: _in_order(view, entity, line.fact))
    groups.sort(key=lambda group: (order.get(group.heading, len(order)), group.heading, group.side))
    return Relations(groups, frozenset(side.relation for side in sides), has_others)


def relation_names(view: View, entity: Entity) -> frozenset[str]:
    """The relations that an entity has at any time, without building their lines."""
    every = list(islice(view.links_of(entity.key), _HUB + 1))
    if len(every) > _HUB:
        return frozenset(side.relation for side in _sides(view, entity))
    return frozenset(fact.predicate for fact in every)


def relation_page(request: PageRequest) -> PageContent:
    entity = request.entity(request.here.name)
    side = _Side(request.query.get("relation", ""), "inward" in request.query)
    if side.relation not in request.view.relations_in_use():
        raise MissingError
    paged = paginate(request, _on_side(request.view, entity, side, request.at), _PER_PAGE)
    lines = statements(request, paged.items)
    lines.sort(key=lambda line: _in_order(request.view, entity, line.fact))
    heading = _heading(request.view, side)
    parts = {"entity": entity, "heading": heading, "paged": paged, "lines": lines}
    return PageContent("ties.html", f"{entity.name(request.at)}: {heading}", parts)


def _in_order(view: View, entity: Entity, fact: Fact) -> tuple[tuple[int, ...], tuple[int, ...], str]:
    """The sort key of a relation: when it began, or for a child, the birth."""
    other = view.entities[fact.other(entity.key)]
    born = Window(other.born).order[0] if other.born and fact.predicate == "PARENT_OF" else (0,)
    return fact.window.order[0], born, other.name()


def _side(view: View, entity: Entity, fact: Fact) -> _Side:
    symmetric = view.ontology.relation(fact.predicate)[0].spec.symmetric
    return _Side(fact.predicate, fact.subject != entity.key and not symmetric)


def _sides(view: View, entity: Entity) -> list[_Side]:
    def gather() -> list[_Side]:
        possible = (_Side(name, inward) for name in view.relations_in_use() for inward in (False, True))
        return [
            side
            for side in possible
            if not (side.inward and view.ontology.relation(side.relation)[0].spec.symmetric)
            and any(_on_side(view, entity, side, None))
        ]

    return view.cached(("sides", entity.key), gather)


def _on_side(view: View, entity: Entity, side: _Side, at: Date | None) -> Iterator[Fact]:
    relation, _ = view.ontology.relation(side.relation)
    if side.inward:
        return view.links(None, relation, entity.key, at)
    return view.links(entity.key, relation, None, at)


def _heading(view: View, side: _Side) -> str:
    name = view.ontology.relation(side.relation)[0].spec.inverse if side.inward else side.relation
    if name is None:
        return f"Linked as “{labels.label(side.relation).lower()}”"
    return _HEADINGS.get(name.upper()) or labels.label(name)
