"""Turns claims as written into store rows, using the world's calendar, ontology and tiers.

Similar claims are converted together, a column at a time: a million rows leave no time
for a function call on each.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from operator import add
from typing import Any, NamedTuple

from lore_engine.model.claim import (
    DEATHS,
    EXISTENCE,
    IDENTITY,
    IMAGE,
    OBSERVATION,
    OF_SCENES,
    PASSAGE,
    TOLD,
    TYPE,
    Batch,
    Claim,
    Terms,
    is_told_key,
    positions,
)
from lore_engine.model.config import Config, Setting
from lore_engine.model.problem import UnknownNameError
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, PUBLIC, PUBLIC_TIER, Audience, Grant, TierError
from lore_engine.model.template import LOG_PREFIX, log_setting
from lore_engine.store.rows import ERA_DATES, IS_MOMENT, MOMENTS, PLAIN_DATES, Cited, Detail, Kind
from lore_engine.story.moments import has_address, is_like_a_name, may_be_moment
from lore_engine.time.date import BEGINNING, END, UNKNOWN, Date, DateError

KEPT_AS_TEXT = "(it is kept as text)"

_OPEN_START = Date("", BEGINNING, BEGINNING)
_OPEN_END = Date("", END, END)
_MOST_CACHED_DATES = 200_000
_TERM_COLUMNS = ("status", "own_status", "audience", "own_audience", "detail")
_BOUNDS = [f"{end}_{part}" for end in ("from", "until") for part in ("label", "earliest", "latest")]
_UNDATED = dict(zip(_BOUNDS, (*_OPEN_START[:3], *_OPEN_END[:3]), strict=True), approximate=0)

Stated = tuple[int, int, Claim]
"""A claim, after the keys of its source and of itself."""
KnownDates = dict[tuple[str, bool], dict[str, Date]]
"""The dates that mean the same in every source, by setting, by whether they end a window, and by text."""


class Rows(NamedTuple):
    """Claims ready for the store, but for their subjects and objects, which are still as written."""

    setting: str
    kind: Kind
    subjects: Sequence[str]
    objects: Sequence[str]
    shared: dict[str, Any]
    columns: dict[str, Sequence[Any]]
    cited: Cited
    references: Sequence[str]
    of_template: bool

    def column(self, name: str) -> Sequence[Any]:
        return self.columns[name] if name in self.columns else [self.shared[name]] * len(self.subjects)


class RowBuilder:
    """Builds the rows of one source, and reports its bad dates and tiers."""

    def __init__(
        self, config: Config, batch: Batch, intern: Callable[[Audience], int], dates: KnownDates | None = None
    ) -> None:
        self._config = config
        self._problems = batch.problems
        self._batch = batch
        self._intern = cache(intern)
        self._type = cache(config.ontology.type)
        self._dates = {} if dates is None else dates
        self._own_dates: dict[tuple[str, bool, str], Date] = {}
        """The moments and relative dates, which each source must note for itself."""
        self.relative = False
        """Whether any date so far depends on `now`."""
        self.date_kinds = 0
        self.moments: set[str] = set()
        """The texts so far that are no dates, and may be moments."""

    def read(self, stated: Iterable[Stated]) -> Iterator[Rows]:
        alike: dict[object, list[Stated]] = defaultdict(list)
        for one in stated:
            claim = one[2]
            terms = claim.terms
            alike[claim.predicate, terms.relation, terms.setting, terms.stamp].append(one)
        return map(self._rows, alike.values())

    def audience_of(self, terms: Terms) -> Audience:
        return (
            self._audience(terms, self._setting(terms), [0]) if terms.audience or terms.imposed else EVERYBODY
        )

    def _rows(self, stated: Sequence[Stated]) -> Rows:
        sources, keys, claims = zip(*stated, strict=True)
        predicate, terms = claims[0].predicate, claims[0].terms
        subjects, _, objects, starts, ends, all_terms, lines, items, quotes = zip(*claims, strict=True)
        setting, kind, inverted = self._setting(terms), _kind(predicate, terms), False
        genders: tuple[str, ...] = ()
        if kind is Kind.RELATION:
            relation, inverted = self._config.ontology.relation(predicate)
            predicate, genders = relation.name, relation.genders or ()
            if inverted:
                subjects, objects = objects, subjects
        elif predicate == TYPE:
            objects = tuple(map(self._type, objects))
        elif is_told_key(predicate):
            # That there is something to be told would warn of the twist.
            predicate, all_terms = TOLD, tuple(replace(own, imposed=AUTHOR_ONLY) for own in all_terms)
        elif kind is Kind.EXISTENCE:
            dated = [line for line, start, end in zip(lines, starts, ends, strict=True) if start or end]
            self._error(dated, f"`{predicate}` is a date itself, so it takes no window; drop that")
            starts = ends = objects

        stored_setting = setting.id
        if kind is Kind.LOG_ENTRY:
            stored_setting = log_setting(setting.id, predicate.removeprefix(LOG_PREFIX))
        shared: dict[str, Any] = {"setting": stored_setting, "kind": kind.value, "predicate": predicate}
        term_values = {}
        for own, own_lines in _distinct_terms(all_terms, lines):
            if predicate == "MEMBER_OF" and own.relation and (tier := dict(own.qualifiers).get("tier")):
                self._tier(tier, own_lines)
            term_values[id(own)] = self._term_values(own, setting, inverted, genders, own_lines)
        columns: dict[str, Sequence[Any]] = {}
        if len(term_values) == 1:
            shared.update(zip(_TERM_COLUMNS, term_values[id(all_terms[0])], strict=True))
        else:
            each = map(term_values.__getitem__, map(id, all_terms))
            columns.update(zip(_TERM_COLUMNS, zip(*each, strict=True), strict=True))
        if any(starts) or any(ends):
            columns |= self._windows(starts, ends, lines, setting, kind, predicate)
        else:
            shared |= _UNDATED
        cited = Cited(sources, keys, positions(lines, items), quotes)
        of_template = terms.stamp.startswith("instance")
        return Rows(
            setting.id, kind, subjects, objects, shared, columns, cited, terms.references, of_template
        )

    def _term_values(
        self, terms: Terms, setting: Setting, inverted: bool, genders: tuple[str, ...], lines: Sequence[int]
    ) -> tuple[int, int, int, int, str]:
        status, audience = int(terms.status), PUBLIC
        if terms.audience or terms.imposed:
            audience = self._intern(self._audience(terms, setting, lines))
        qualifiers = tuple((TOLD if is_told_key(name) else name, text) for name, text in terms.qualifiers)
        genders = genders or terms.genders
        detail = Detail(
            terms.confidence,
            qualifiers,
            terms.listed,
            terms.structured,
            inverted,
            terms.verbatim,
            genders,
            terms.layout,
        )
        return status, status, audience, audience, detail.as_text()

    def _windows(
        self,
        starts: Sequence[str],
        ends: Sequence[str],
        lines: Sequence[int],
        setting: Setting,
        kind: Kind,
        predicate: str,
    ) -> dict[str, Sequence[Any]]:
        last = self._column(ends, lines, setting, as_end=kind is not Kind.EXISTENCE or predicate in DEATHS)
        if kind is Kind.EXISTENCE:
            # `died: alive` is no death, so it stays a value with no date.
            first = [_OPEN_START if date is _OPEN_END else date for date in last]
        else:
            first = self._column(starts, lines, setting, as_end=False)
        if kind is Kind.IMAGE:
            first = list(map(_from_its_start, first))
        columns = _date_columns(first, last)
        if self.moments:
            sure = {
                text for text in {*starts, *ends} & self.moments if self._batch.strict or has_address(text)
            }
            flags = (
                IS_MOMENT * (start in sure or end in sure) for start, end in zip(starts, ends, strict=True)
            )
            columns["approximate"] = list(map(add, columns["approximate"], flags))
        return columns

    def _setting(self, terms: Terms) -> Setting:
        try:
            return self._config.setting(terms.setting)
        except UnknownNameError as error:
            self._problems.error(terms.setting_line, str(error))
            return self._config.setting()

    def _audience(self, terms: Terms, setting: Setting, lines: Sequence[int]) -> Audience:
        def checked(grant: Grant) -> Grant:
            since = grant.since and self._column([grant.since] * len(lines), lines, setting, False)[0].label
            return Grant(grant.who, grant.tier and self._tier(grant.tier, lines), since)

        secrets = (frozenset(map(checked, secret)) for secret in (*terms.audience, *terms.imposed))
        return Audience(secret for secret in secrets if Grant(tier=PUBLIC_TIER) not in secret)

    def _tier(self, written: str, lines: Sequence[int]) -> str:
        try:
            tier = self._config.tiers.named(written)
        except TierError as error:
            self._error([self._batch.line_of(written, line) for line in lines], str(error))
            return written
        return PUBLIC_TIER if tier in self._config.tiers.reach([]) else tier

    def _column(
        self, texts: Sequence[str], lines: Sequence[int], setting: Setting, as_end: bool
    ) -> list[Date]:
        # A plain dict, since this runs for every date: a million hits take 0.06 s, and 0.25 s in an LRUCache.
        # `lru_cache` will not do, as a bad date must be reported on each line that has it.
        known = self._dates.setdefault((setting.id, as_end), {})
        if len(known) > _MOST_CACHED_DATES:
            known.clear()
        try:
            return list(map(known.__getitem__, texts))
        except KeyError:
            return [
                known.get(text) or self._date(text, line, setting, as_end)
                for text, line in zip(texts, lines, strict=True)
            ]

    def _date(self, text: str, line: int, setting: Setting, as_end: bool) -> Date:
        if own := self._own_dates.get((setting.id, as_end, text)):
            return own
        try:
            date = setting.parse(text, as_end) if text else None
        except DateError as error:
            if is_like_a_name(text) and may_be_moment(
                text, setting.calendar, self._config.now_may_move(setting)
            ):
                self.moments.add(text)
                self.date_kinds |= MOMENTS
                if self._batch.strict or has_address(text):
                    self.relative |= setting.calendar.is_relative(text)
                    date = self._own_dates[setting.id, as_end, text] = UNKNOWN._replace(label=text)
                    return date
            message = str(error) if f'"{text}"' in str(error) else f'cannot read the date "{text}": {error}'
            if self._batch.strict:
                self._problems.error(self._batch.line_of(text, line), message)
            else:
                self._problems.warn(line, f"{self._batch.part_with(text, line)}{message} {KEPT_AS_TEXT}")
                self.relative = True  # It may be unreadable only for want of a `now`.
            return UNKNOWN._replace(label=text)
        if date and date.plain is not None:
            self.date_kinds |= PLAIN_DATES if date.plain else ERA_DATES
        if date and date.label != text and setting.calendar.is_relative(text):
            self.relative, self._own_dates[setting.id, as_end, text] = True, date
            return date
        date = self._dates[setting.id, as_end][text] = date or (_OPEN_END if as_end else _OPEN_START)
        return date

    def _error(self, lines: Sequence[int], message: str) -> None:
        for line in lines:
            self._problems.error(line, message)


def _kind(predicate: str, terms: Terms) -> Kind:
    if terms.relation:
        return Kind.RELATION
    if predicate.startswith(LOG_PREFIX):
        return Kind.LOG_ENTRY
    if predicate in IDENTITY:
        return Kind.IDENTITY
    if predicate in EXISTENCE:
        return Kind.EXISTENCE
    if predicate == IMAGE:
        return Kind.IMAGE
    if predicate in OF_SCENES:
        return Kind.SCENE
    if predicate == PASSAGE:
        return Kind.PASSAGE
    return Kind.OBSERVATION if predicate == OBSERVATION else Kind.PROPERTY


def _distinct_terms(terms: Sequence[Terms], lines: Sequence[int]) -> Iterable[tuple[Terms, Sequence[int]]]:
    """Returns each `Terms` object with its lines. They go by identity, as comparing two would be slow."""
    distinct = dict(zip(map(id, terms), terms, strict=True))
    if len(distinct) == 1:
        return [(terms[0], lines)]
    lines_of = defaultdict(list)
    for address, line in zip(map(id, terms), lines, strict=True):
        lines_of[address].append(line)
    return zip(distinct.values(), lines_of.values(), strict=True)


def _from_its_start(date: Date) -> Date:
    """Makes an image of an era hold from the era's first day. A fact so dated begins on some unknown day."""
    is_an_era = "year_" not in date.label and " " not in date.label and date.latest != END
    return date._replace(latest=date.earliest) if is_an_era else date


def _date_columns(starts: Sequence[Date], ends: Sequence[Date]) -> dict[str, Sequence[Any]]:
    *first, rough_starts, _ = zip(*starts, strict=True)
    *last, rough_ends, _ = zip(*ends, strict=True)
    approximate = [0] * len(starts)
    if any(rough_starts) or any(rough_ends):
        approximate = [start + 2 * end for start, end in zip(rough_starts, rough_ends, strict=True)]
    return dict(zip(_BOUNDS, (*first, *last), strict=True)) | {"approximate": approximate}
