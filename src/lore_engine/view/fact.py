"""Facts: visible claims that agree, folded into one."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from lore_engine.model.claim import ALIAS, NAME
from lore_engine.model.ontology import Ontology
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.rows import ClaimRow, Detail, Kind, PlacedRow, read_detail
from lore_engine.time.date import BEGINNING, Date
from lore_engine.time.instant import identity
from lore_engine.time.window import Verdict, Window


class Derivation(NamedTuple):
    """What is known of a kinship that nobody stated, and that other facts add up to."""

    term: str
    pieces: list[Window]
    sure: bool


class Fact(NamedTuple):
    """A relation between two entities, or a value of one."""

    subject: int
    predicate: str
    object: int
    value: str
    window: Window
    claims: Sequence[ClaimRow]
    derived: Derivation | None = None
    """For a derived kinship, whose `claims` are those of its steps."""

    @property
    def is_relation(self) -> bool:
        return self.claims[0].kind == Kind.RELATION

    @property
    def is_existence(self) -> bool:
        """A birth, death or revival, whose window is its date."""
        return self.claims[0].kind == Kind.EXISTENCE

    @property
    def is_property(self) -> bool:
        return self.claims[0].kind == Kind.PROPERTY

    @property
    def is_name(self) -> bool:
        return self.predicate in (NAME, ALIAS)

    @property
    def is_passage(self) -> bool:
        return self.claims[0].kind == Kind.PASSAGE

    @property
    def is_image(self) -> bool:
        return self.claims[0].kind == Kind.IMAGE

    @property
    def is_public(self) -> bool:
        return any(claim.audience == PUBLIC for claim in self.claims)

    @property
    def details(self) -> list[Detail]:
        return [read_detail(claim.detail) for claim in self.claims]

    @property
    def is_plain(self) -> bool:
        """Most facts have no details: they are certain, unqualified, and written the usual way."""
        return len(self.claims) == 1 and not self.claims[0].detail

    @property
    def confidence(self) -> float:
        return max(detail.confidence for detail in self.details)

    @property
    def qualifiers(self) -> dict[str, list[str]]:
        qualifiers: dict[str, list[str]] = {}
        for name, text in sorted({pair for detail in self.details for pair in detail.qualifiers}):
            qualifiers.setdefault(name, []).append(text)
        return qualifiers

    @property
    def listed(self) -> bool:
        return any(detail.listed for detail in self.details)

    @property
    def structured(self) -> bool:
        return any(detail.structured for detail in self.details)

    @property
    def written_inverted(self) -> bool:
        return any(detail.inverted for detail in self.details)

    def may_hold(self, at: Date | None) -> bool:
        """Whether the fact's own window allows a time. With no time, it does."""
        return at is None or self.window.verdict(at) is not Verdict.NO

    def other(self, party: int) -> int:
        return self.object if party == self.subject else self.subject


def link_order(row: ClaimRow) -> tuple[int, str, int, int]:
    """Returns the sort key by which the store orders links. Claims that agree are adjacent in it."""
    if row.subject <= row.object:
        return row.from_earliest, row.predicate, row.subject, row.object
    return row.from_earliest, row.predicate, row.object, row.subject


class LinkPlace(NamedTuple):
    """Where a link stands in time order."""

    day: int
    within_day: tuple[int, ...]
    """Empty unless it starts at a moment."""
    predicate: str
    low: int
    high: int


def link_place(fact: Fact) -> LinkPlace:
    day, predicate, low, high = link_order(fact.claims[0])
    if (start := fact.window.start) and start.moment:
        return LinkPlace(start.order[0], start.order[1:], predicate, low, high)
    return LinkPlace(day, (), predicate, low, high)


def in_time_order(links: Iterator[Fact]) -> Iterator[Fact]:
    """Puts links that come in `link_order` into time order. Those that start at a moment come too early there."""
    early = []
    for fact in links:
        early.append(fact)
        if fact.claims[0].from_earliest != BEGINNING:
            break
    return heapq.merge(sorted(early, key=link_place), links, key=link_place)


def fold_links(rows: Iterable[ClaimRow], ontology: Ontology) -> Iterator[Fact]:
    """Like `fold`, but lazy. The rows must be in `link_order`."""
    for _, neighbours in groupby(rows, link_order):
        yield from fold(list(neighbours), ontology)


def fold(rows: Sequence[ClaimRow], ontology: Ontology) -> list[Fact]:
    """Merges the claims that say the same thing into one fact each."""
    if len(rows) == 1:
        return [_fact(rows)]
    agreeing: dict[tuple[Any, ...], list[ClaimRow]] = {}
    for row in rows:
        agreeing.setdefault(_meaning(row, ontology), []).append(row)
    return [_fact(agreeing[meaning]) for meaning in sorted(agreeing)]


def _meaning(row: ClaimRow, ontology: Ontology) -> tuple[Any, ...]:
    ends: tuple[int, ...] = (row.subject,)
    if row.kind == Kind.RELATION:
        ends = (row.subject, row.object)
        if row.predicate in ontology.symmetric:
            ends = tuple(sorted(ends))
    window = row.from_earliest, row.from_latest, row.until_earliest, row.until_latest, row.approximate, ""
    if isinstance(row, PlacedRow):
        window = (
            *window[:4],
            0,
            str([date and (identity(date.first), identity(date.last)) for date in row.placed]),
        )
    return *window, row.predicate, ends, "" if row.kind == Kind.EXISTENCE else row.value or ""


def _fact(rows: Sequence[ClaimRow]) -> Fact:
    if len(rows) > 1:
        # Row ids tell the order of ingests, so they must decide nothing that can be seen, and
        # nor must secrecy decide which way a symmetric fact faces.
        rows = sorted(set(rows), key=lambda row: (row.subject, row[1:]))
    row = rows[0]
    return Fact(row.subject, row.predicate, row.object, row.value, row.window, rows)
