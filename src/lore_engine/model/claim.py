"""Claims, the unit that every source is read into, with their citations and passages of prose."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntFlag
from functools import cached_property, lru_cache
from typing import NamedTuple

from xxhash import xxh3_64_hexdigest, xxh3_64_intdigest

from lore_engine.model.names import slug
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY, Audience

# Predicates that mean something to the engine. An `id` claim is what defines an entity.
ID, TYPE, NAME, ALIAS, OBSERVATION = "id", "type", "name", "alias", "observation"
RESERVED_PREFIX = "lore_"
PASSAGE = "lore_passage"
IMAGE = "lore_image"
SCENE, SCENE_KEY, SCENE_START = OF_SCENES = ("lore_scene", "lore_scene_key", "lore_scene_start")
"""The predicates for a scene's text, for one thing that is stated of a scene, and for a `starts`."""
PATH = "lore_path"
"""The predicate for the path of an entity's note, without its extension. Links are matched against it."""
SOURCE_KEYS = ("source", "sources")
"""The qualifiers by which a claim cites something."""
BIRTHS = ("born", "founded", "created", "started_at")
LAPSES = "lapses_at"
"""The end that a temporal template gives an instance once it is completed."""
DEATHS = ("died", "dissolved", "destroyed", "ended_at", LAPSES)
REVIVED = "revived"
TIER = "tier"
"""The property of a character, or the qualifier of a membership, that gives a rank of access."""
TOLD = "told"
"""The qualifier of a claim, or the property of an entity, that gives the scene in which a reader learns of it."""
EXISTENCE = (*BIRTHS, *DEATHS, REVIVED)
IDENTITY = (ID, TYPE, NAME, ALIAS, PATH)

ITEMS_PER_LINE = 4096
"""A claim's position is its line times this, plus its place on that line."""
NOBODY = "lore_nobody"
"""The owner of every chapter's passages. One name serves for all, so that it reveals no file's name."""
ENTRY = "lore_entry"
"""The qualifier of a passage that tells what happened at the date on which it begins."""
HEADING, _LINK, _LINES, _ROWS = "heading", "link", "lines", "rows"
PLACING = (_LINES, _ROWS)
"""The qualifiers that say only which lines of its source a passage covers."""


def is_told_at_start(told: str) -> bool:
    """Whether a `told` makes something common knowledge."""
    return slug(told).removeprefix("from_").removeprefix("the_") in ("start", "beginning")


def is_told_key(key: str) -> bool:
    return key.strip().lower() == TOLD


class Status(IntFlag):
    """Whether a claim is canon, or is a belief, a proposal or a rejected proposal."""

    CANON = 0
    BELIEF = 1
    PROPOSED = 2
    REJECTED = 4


@dataclass(frozen=True)
class Terms:
    """A claim's setting, secrecy, status and qualifiers. Many claims share one record, to save memory."""

    relation: bool = False
    """Whether both ends are references. Otherwise the subject is an id, and the object is a value."""
    setting: str = ""
    setting_line: int = 0
    audience: Audience = EVERYBODY
    status: Status = Status.CANON
    confidence: float = 1.0
    qualifiers: tuple[tuple[str, str], ...] = ()
    listed: bool = False
    """Whether the value is one of a list, so that other values do not contradict it."""
    structured: bool = False
    """Whether the value is JSON."""
    references: tuple[str, ...] = ()
    """For a log entry, which of its fields are references."""
    imposed: Audience = EVERYBODY
    """The secrecy that a template adds. Left out of the claim's key, which must survive template edits."""
    stamp: str = ""
    """The source's own words from which `imposed` was worked out."""
    verbatim: str = ""
    """A memory graph's own spelling of a type or relation, which the ontology would normalise."""
    genders: tuple[str, ...] = ()
    """What a family tree's `father` or `wife` says of the subject and object. It is no part of the key."""
    layout: str = ""
    """The `Layout` of a note's passage or picture, as text. It is no part of the key."""

    @property
    def told(self) -> tuple[tuple[str, str], ...]:
        """The `told` among the qualifiers, which a passage or an image keeps beside its own."""
        return tuple(pair for pair in self.qualifiers if pair[0] == TOLD)

    @cached_property
    def signature(self) -> str:
        what = (self.relation, self.setting, self.audience.as_json(), int(self.status), self.confidence)
        how = [sorted(self.qualifiers), self.listed, self.structured, self.stamp]
        spelling = [self.verbatim] if self.verbatim else []
        return xxh3_64_hexdigest(json.dumps([*what, *how, *spelling]).encode())


class Claim(NamedTuple):
    """One statement as a source wrote it. `item` is its index among the claims on the same line."""

    subject: str
    predicate: str
    object: str
    valid_from: str
    valid_until: str
    terms: Terms
    line: int
    item: int = 0
    quote: str = ""


def positions(lines: Iterable[int], items: Iterable[int]) -> list[int]:
    last = ITEMS_PER_LINE - 1
    return [
        line * ITEMS_PER_LINE + (item if item < last else last)
        for line, item in zip(lines, items, strict=True)
    ]


def claim_keys(claims: Iterable[Claim]) -> list[int]:
    """Returns each claim's key, which ignores its file and line. Journals record keys: never change this."""
    return [
        xxh3_64_intdigest(
            f"{subject}\x1f{predicate}\x1f{said}\x1f{start}\x1f{end}\x1f{terms.signature}".encode()
        )
        >> 1
        for subject, predicate, said, start, end, terms, _, _, _ in claims
    ]


class Batch(NamedTuple):
    """The claims of one source. They are streamed, so `problems` and `templates` fill as they are read."""

    claims: Iterable[Claim]
    problems: Problems
    strict: bool = True
    """Whether an unreadable date is an error, rather than text to keep."""
    lines: int = 0
    text: str = ""
    """The source's text, where a claim can span lines."""
    templates: Collection[str] = ()
    part_with: Callable[[str, int], str] = lambda _written, _line: ""
    """Returns a message prefix that locates some text, in formats where a line number is not enough."""
    replaces: bool = False
    """Whether to rewrite every stored claim, because `Terms.imposed` can change while a key does not."""

    def line_of(self, written: str, first: int) -> int:
        """Returns the line on which some text is written, in a claim that begins on line `first`."""
        following = enumerate(_lines(self.text)[first - 1 : first + 20], first)
        return next((number for number, line in following if written in line), first)


@lru_cache(maxsize=1)
def _lines(text: str) -> list[str]:
    return text.split("\n")


class Citation(NamedTuple):
    """Where a claim was written. `label` is what the writer of a revision called its source."""

    source: str
    position: int
    quote: str
    label: str
    shown: tuple[str, ...] = ()
    """What an answer gives for its place and label, where a line would tell the writer nothing."""

    @property
    def line(self) -> int:
        return self.position // ITEMS_PER_LINE

    @property
    def place(self) -> str:
        """Where a person can look it up."""
        return self.shown[0] if self.shown else str(self)

    def __str__(self) -> str:
        return f"{self.source}:{self.line}"


class Passage(NamedTuple):
    """A stretch of prose, stored as one claim, with the `headings` above it, outermost first."""

    text: str
    headings: Sequence[str] = ()
    links: Sequence[str] = ()
    """The references that it links to. Unlinked names are found later, since entities come and go."""
    lines: int = 1
    """How many lines of its source it covers."""
    rows: Sequence[int] = ()
    """Each text line's offset in the source. Empty unless comments or blank lines were left out."""
    overlap: int = 0
    """How many of its first characters repeat the passage before. It is not stored."""
    layout: str = ""

    def lines_before(self, offset: int) -> int:
        """Returns how many source lines lie between the passage's start and a character of its text."""
        row = self.text.count("\n", 0, offset)
        return self.rows[row] if self.rows else min(row, self.lines - 1)

    def claim(
        self, owner: str, line: int, terms: Terms, valid_from: str = "", valid_until: str = ""
    ) -> Claim:
        """Returns the passage as a claim about `owner`, the id of the entity whose text it is."""
        qualifiers = (
            *((HEADING, heading) for heading in self.headings),
            *((_LINK, link) for link in sorted(set(self.links))),
            (_LINES, str(self.lines)),
            *([(_ROWS, " ".join(map(str, self.rows)))] if self.rows else []),
            *terms.told,
        )
        terms = replace(terms, qualifiers=qualifiers, layout=self.layout)
        return Claim(owner, PASSAGE, self.text, valid_from, valid_until, terms, line)

    def entry(self, owner: str, line: int, terms: Terms, date: str) -> Claim:
        """Returns the passage as an entry of a timeline, which can be known from its date on."""
        claim = self.claim(owner, line, terms, date)
        return claim._replace(terms=replace(claim.terms, qualifiers=(*claim.terms.qualifiers, (ENTRY, ""))))

    @classmethod
    def stored(cls, text: str, qualifiers: Iterable[tuple[str, str]]) -> "Passage":
        said: dict[str, list[str]] = {HEADING: [], _LINK: [], _LINES: [], _ROWS: []}
        for name, value in qualifiers:
            said.setdefault(name, []).append(value)
        rows = [int(row) for listed in said[_ROWS] for row in listed.split()]
        return cls(text, said[HEADING], said[_LINK], int(next(iter(said[_LINES]), 1)), rows)
