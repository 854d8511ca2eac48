"""Claims, as a source wrote them.

Passages: stretches of prose, each kept as one claim.
"""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cached_property, lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY, Audience

# Predicates that mean something to the engine. An `id` claim is what defines an entity.
ID, TYPE, NAME, ALIAS, OBSERVATION = "id", "type", "name", "alias", "observation"
RESERVED_PREFIX = "lore_"
PASSAGE = "lore_passage"
IMAGE = "lore_image"
PATH = "lore_path"
"""Where an entity's note is, without its extension. Links find it by that."""
BIRTHS = ("born", "founded", "created", "started_at")
LAPSES = "lapses_at"
"""The end that a temporal template gives an instance once it is completed."""
DEATHS = ("died", "dissolved", "destroyed", "ended_at", LAPSES)
REVIVED = "revived"
EXISTENCE = (*BIRTHS, *DEATHS, REVIVED)
IDENTITY = (ID, TYPE, NAME, ALIAS, PATH)

ITEMS_PER_LINE = 4096
"""A claim's position is its line times this, plus its place on that line."""


class Status(IntFlag):
    CANON = 0
    BELIEF = 1
    PROPOSED = 2
    REJECTED = 4


@dataclass(frozen=True)
class Terms:
    """The parts of a claim that whole files have in common, so that many claims share one record."""

    relation: bool = False
    """Both ends are references. Otherwise the subject is an id, and the object is a value."""
    setting: str = ""
    setting_line: int = 0
    audience: Audience = EVERYBODY
    status: Status = Status.CANON
    confidence: float = 1.0
    qualifiers: tuple[tuple[str, str], ...] = ()
    listed: bool = False
    """One of a list of values, so others beside it are no contradiction."""
    structured: bool = False
    """The value is JSON."""
    references: tuple[str, ...] = ()
    """For a log entry, which of its fields are references."""
    imposed: Audience = EVERYBODY
    """The secrecy that a template adds. It is no part of a claim's identity, which must outlast the template."""
    stamp: str = ""
    """Whatever the source itself says that `imposed` follows from."""
    verbatim: str = ""
    """How a memory graph spells a type or a relation, which the ontology would even out."""

    @cached_property
    def signature(self) -> str:
        what = (self.relation, self.setting, self.audience.as_json(), int(self.status), self.confidence)
        how = [sorted(self.qualifiers), self.listed, self.structured, self.stamp]
        spelling = [self.verbatim] if self.verbatim else []
        return xxh3_64_hexdigest(json.dumps([*what, *how, *spelling]).encode())


class Claim(NamedTuple):
    subject: str
    predicate: str
    object: str
    valid_from: str
    valid_until: str
    terms: Terms
    line: int
    item: int = 0
    """Its place among the claims of one line."""
    quote: str = ""


def positions(lines: Iterable[int], items: Iterable[int]) -> list[int]:
    last = ITEMS_PER_LINE - 1
    return [
        line * ITEMS_PER_LINE + (item if item < last else last)
        for line, item in zip(lines, items, strict=True)
    ]


def claim_keys(claims: Iterable[Claim]) -> list[int]:
    """Each claim's identity, which leaves out where it stands. Journals record these: never change them."""
    return [
        xxh3_64_intdigest(
            f"{subject}\x1f{predicate}\x1f{said}\x1f{start}\x1f{end}\x1f{terms.signature}".encode()
        )
        >> 1
        for subject, predicate, said, start, end, terms, _, _, _ in claims
    ]


class Batch(NamedTuple):
    """What one source says. Claims are streamed, and problems gather as they are read."""

    claims: Iterable[Claim]
    problems: Problems
    strict: bool = True
    """Whether an unreadable date is an error, rather than text to keep."""
    lines: int = 0
    text: str = ""
    """The source's text, where a claim can span lines."""
    templates: Collection[str] = ()
    """Those that it uses. Like its problems, they gather as it is read."""
    part_with: Callable[[str, int], str] = lambda _written, _line: ""
    """Where lines alone do not tell: the words that begin a message about something written on one."""

    replaces: bool = False
    """What is imposed on a claim can change while its key does not, so no stored claim may be kept."""

    def line_of(self, written: str, first: int) -> int:
        """The line on which something is written, in a claim that begins on the `first`."""
        following = enumerate(_lines(self.text)[first - 1 : first + 20], first)
        return next((number for number, line in following if written in line), first)


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.split("\n")


class Citation(NamedTuple):
    source: str
    position: int
    quote: str
    label: str
    """What the writer of a revision called its source."""

    @property
    def line(self) -> int:
        return self.position // ITEMS_PER_LINE

    def __str__(self) -> str:
        return f"{self.source}:{self.line}"


NOBODY = "lore_nobody"
"""Stands for the owner of a chapter's passages. It is the same for all, so it tells no file's name."""

HEADING, _LINK, _LINES, _ROWS = "heading", "link", "lines", "rows"


class Passage(NamedTuple):
    text: str
    headings: Sequence[str] = ()
    """Those that it stands under, outermost first."""
    links: Sequence[str] = ()
    """References to what it links to. Whom it merely names is worked out later, as names come and go."""
    lines: int = 1
    """How many lines of its source it covers."""
    rows: Sequence[int] = ()
    """How far down its source each line of its text stands. Only if comments or blank lines were left out."""

    def lines_before(self, offset: int) -> int:
        """Those of its source, from its own first to a character of its text."""
        row = self.text.count("\n", 0, offset)
        return self.rows[row] if self.rows else min(row, self.lines - 1)

    def claim(
        self, owner: str, line: int, terms: Terms, valid_from: str = "", valid_until: str = ""
    ) -> Claim:
        """`owner` is the id of the entity whose text this is."""
        qualifiers = (
            *((HEADING, heading) for heading in self.headings),
            *((_LINK, link) for link in sorted(set(self.links))),
            (_LINES, str(self.lines)),
            *([(_ROWS, " ".join(map(str, self.rows)))] if self.rows else []),
        )
        return Claim(
            owner, PASSAGE, self.text, valid_from, valid_until, replace(terms, qualifiers=qualifiers), line
        )

    @classmethod
    def stored(cls, text: str, qualifiers: Iterable[tuple[str, str]]) -> "Passage":
        said: dict[str, list[str]] = {HEADING: [], _LINK: [], _LINES: [], _ROWS: []}
        for name, value in qualifiers:
            said.setdefault(name, []).append(value)
        rows = [int(row) for listed in said[_ROWS] for row in listed.split()]
        return cls(text, said[HEADING], said[_LINK], int(next(iter(said[_LINES]), 1)), rows)
