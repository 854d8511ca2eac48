"""Rows as they pass in and out of the store."""

import json
from collections.abc import Container, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lore_engine.time.date import Date
from lore_engine.time.window import Window

PLAIN_DATES, ERA_DATES, MOMENTS = 1, 2, 4
IS_MOMENT = 4
"""A bit of a claim's `approximate`: a date of it that the calendar cannot read is meant as a moment."""


class Kind(IntEnum):
    """What sort of thing a claim says."""

    RELATION = 0
    IDENTITY = 1
    EXISTENCE = 2
    PROPERTY = 3
    OBSERVATION = 4
    PASSAGE = 5
    IMAGE = 6
    SCENE = 7
    LOG_ENTRY = -1


class Binding(IntEnum):
    """How a written reference was matched to an entity."""

    BOUND = 0
    PLACEHOLDER = 1
    AMBIGUOUS = 2
    CONTESTED = 3
    """Bound to the one public entity of that name, though secret ones bear it too."""


class Detail(NamedTuple):
    """The parts that few claims have and no query filters on, stored as JSON."""

    confidence: float = 1.0
    qualifiers: tuple[tuple[str, str], ...] = ()
    listed: bool = False
    structured: bool = False
    inverted: bool = False
    """Whether the relation was written from the object's side, as CHILD_OF is."""
    verbatim: str = ""
    genders: tuple[str, ...] = ()
    """What an everyday word for kin said of the subject and the object. It is hidden, and goes, with its claim."""
    layout: str = ""

    def as_text(self) -> str:
        defaults = self._field_defaults
        unusual = {name: value for name, value in self._asdict().items() if value != defaults[name]}
        return json.dumps(unusual) if unusual else ""

    def without(self, names: Container[str]) -> "Detail":
        """Returns the detail less some of its qualifiers."""
        return self._replace(qualifiers=tuple(pair for pair in self.qualifiers if pair[0] not in names))


@lru_cache(maxsize=10_000)
def read_detail(text: str) -> Detail:
    fields = json.loads(text or "{}")
    qualifiers, genders = tuple(map(tuple, fields.get("qualifiers", ()))), tuple(fields.get("genders", ()))
    return Detail(**fields | {"qualifiers": qualifiers, "genders": genders})


def without_layout(detail: str) -> str:
    """Returns a detail's text up to its layout, whose line numbers would let hidden lines affect an order."""
    return detail.partition(', "layout": ')[0].removesuffix("}")


class ClaimRow(NamedTuple):
    """A claim as a viewer reads it."""

    id: int
    kind: int
    audience: int
    status: int
    detail: str
    predicate: str
    subject: int
    object: int
    value: str
    from_label: str
    from_earliest: int
    from_latest: int
    until_label: str
    until_earliest: int
    until_latest: int
    approximate: int
    """1 for the start, 2 for the end, and `IS_MOMENT`."""
    merged: bool
    """A value that was given to an entity which has since been merged into this one."""

    @property
    def start(self) -> Date | None:
        if not self.from_label:
            return None
        return Date(self.from_label, self.from_earliest, self.from_latest, bool(self.approximate & 1))

    @property
    def end(self) -> Date | None:
        if not self.until_label:
            return None
        return Date(self.until_label, self.until_earliest, self.until_latest, bool(self.approximate & 2))

    @property
    def window(self) -> Window:
        return Window(self.start, self.end)

    @property
    def is_moment(self) -> bool:
        return bool(self.approximate & IS_MOMENT)


class PlacedRow(ClaimRow):
    """A claim that is dated by a moment. Its columns of days stay as stored, since links are read in their order."""

    placed: Window

    @property
    def start(self) -> Date | None:
        return self.placed.start

    @property
    def end(self) -> Date | None:
        return self.placed.end


class State(NamedTuple):
    """The store's one row of settings, which `schema.state` describes."""

    config: str | None
    """None until the first ingest."""
    calendars: str
    nows: str
    journal: str
    templates: str
    checked: str
    date_kinds: int


class Touch(NamedTuple):
    """A claim that was added, removed or changed, with just enough to tell which rules to run again."""

    setting: str
    kind: int
    subject: int
    predicate: str
    object: int
    value: str


class Cited(NamedTuple):
    """The citations of a run of claims, as columns."""

    sources: Sequence[int]
    keys: Sequence[int]
    positions: Sequence[int]
    quotes: Sequence[str]


class SourceRow(NamedTuple):
    """A row of `schema.sources`."""

    key: int
    name: str
    digest: str
    basis: str
    relative: int
    """Whether it holds a date that moves with `now`."""
    file: str
    label: str
    templates: str
    """The ids of the templates that it uses, with spaces between."""
    warnings: str
    """The line and message of each warning, as JSON, since a file that has not changed is not read again."""
    size: int = 0
    head: str = ""


class EntityRow(NamedTuple):
    """A row of `schema.entities`."""

    key: int
    setting: str
    types: str
    """Its own types, sorted, with bars between."""
    audience: int
    first_day: int
    last_day: int
    intricate: int
    born_earliest: int
    born_latest: int


class ReferenceRow(NamedTuple):
    """A row of `schema.references`."""

    key: int
    setting: str
    text: str
    probe: int
    short_probe: int
    entity: int
    binding: int
    audience: int
