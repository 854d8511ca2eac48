"""Claims as written, read under a world's calendar, ontology and tiers, become rows."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from lore_engine.model.binding import entity_key
from lore_engine.model.claim import DEATHS, EXISTENCE, IDENTITY, OBSERVATION, TYPE, Batch, Claim, Terms
from lore_engine.model.config import Config, Setting
from lore_engine.model.problem import UnknownNameError
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant, TierError
from lore_engine.store.rows import Detail, Kind
from lore_engine.time.date import BEGINNING, END, UNKNOWN, Date, DateError

Row = tuple[Any, ...]
Ends = Mapping[str, tuple[int, int]]
"""For each reference as written, the key of its entity and its own key."""

_OPEN_START = ("", BEGINNING, BEGINNING, False)
_OPEN_END = ("", END, END, False)
_MOST_REMEMBERED = 200_000


class Reading(NamedTuple):
    """What is the same for every claim with one predicate and one set of terms."""

    setting: Setting
    kind: Kind
    inverted: bool
    columns: Row
    starts: dict[str, Row]
    ends: dict[str, Row]


class Interpreter:
    def __init__(
        self, config: Config, batch: Batch, intern: Callable[[Audience], int], revision: int
    ) -> None:
        self._config = config
        self._problems = batch.problems
        self._strict = batch.strict
        self._intern = intern
        self._revision = revision
        self._readings: dict[tuple[str, str], Reading] = {}
        self._dates: dict[str, tuple[dict[str, Row], dict[str, Row]]] = {}
        self._settings: dict[str, Setting] = {}
        self._mistakes = 0
        self.relative = False
        """Whether any date so far depends on `now`."""

    def reading(self, claim: Claim) -> Reading:
        key = claim.predicate, claim.terms.signature
        if reading := self._readings.get(key):
            return reading
        mistakes = self._mistakes
        reading = self._read(claim)
        # A reading with a mistake is made again for each claim, so that every line of it is reported.
        if self._mistakes == mistakes and len(self._readings) < _MOST_REMEMBERED:
            self._readings[key] = reading
        return reading

    def link(self, claim_id: int, claim: Claim, reading: Reading, ends: Ends) -> Row:
        subject, target = ends[claim.subject], ends[claim.object]
        if reading.inverted:
            subject, target = target, subject
        return (claim_id, *reading.columns, *subject, *self._window(claim, reading), *target)

    def value(self, claim_id: int, claim: Claim, reading: Reading) -> tuple[int, Row]:
        """The key of its subject, and its row."""
        value, columns = claim.object, reading.columns
        if reading.kind is Kind.EXISTENCE:
            if claim.valid_from or claim.valid_until:
                self._error(claim, f"`{claim.predicate}` is a date itself, so it takes no window; drop that")
            if claim.predicate in DEATHS and self._end(claim, value, reading) is _OPEN_END:
                columns = (columns[0], Kind.PROPERTY.value, *columns[2:])  # `died: alive` is no death.
            else:
                claim = claim._replace(valid_from=value, valid_until=value)
        elif claim.predicate == TYPE:
            value = self._config.ontology.type(value)
        subject = entity_key(reading.setting.id, claim.subject)
        return subject, (claim_id, *columns, subject, subject, *self._window(claim, reading), value)

    def _read(self, claim: Claim) -> Reading:
        terms = claim.terms
        setting = self._setting(claim)
        predicate, kind, inverted = claim.predicate, _kind(claim), False
        if terms.relation:
            relation, inverted = self._config.ontology.relation(predicate)
            predicate = relation.name
            if relation.name == "MEMBER_OF" and (tier := dict(terms.qualifiers).get("tier")):
                self._tier(claim, tier)
        detail = Detail(terms.confidence, terms.qualifiers, terms.listed, terms.structured, inverted)
        audience = self._intern(self._audience(claim, terms, setting))
        columns = (
            setting.id,
            kind.value,
            audience,
            terms.status.value,
            detail.as_text(),
            self._revision,
            0,
            predicate,
        )
        return Reading(setting, kind, inverted, columns, *self._dates.setdefault(setting.id, ({}, {})))

    def _setting(self, claim: Claim) -> Setting:
        written = claim.terms.setting
        if written not in self._settings:
            try:
                self._settings[written] = self._config.setting(written)
            except UnknownNameError as error:
                self._error(claim._replace(line=claim.terms.setting_line), str(error))
                self._settings[written] = self._config.setting()
        return self._settings[written]

    def _audience(self, claim: Claim, terms: Terms, setting: Setting) -> Audience:
        secrets = (
            frozenset(self._grant(claim, grant, setting) for grant in secret) for secret in terms.audience
        )
        return Audience(secret for secret in secrets if Grant(tier=PUBLIC_TIER) not in secret)

    def _grant(self, claim: Claim, grant: Grant, setting: Setting) -> Grant:
        since = grant.since and self._date(claim, grant.since, setting)
        return Grant(grant.who, grant.tier and self._tier(claim, grant.tier), since.label if since else "")

    def _tier(self, claim: Claim, written: str) -> str:
        try:
            tier = self._config.tiers.named(written)
        except TierError as error:
            self._error(claim, str(error))
            return written
        return PUBLIC_TIER if tier in self._config.tiers.reach([]) else tier

    def _window(self, claim: Claim, reading: Reading) -> Row:
        start = reading.starts.get(claim.valid_from) or self._start(claim, claim.valid_from, reading)
        end = reading.ends.get(claim.valid_until) or self._end(claim, claim.valid_until, reading)
        return start[0], start[1], start[2], end[0], end[1], end[2], start[3] + 2 * end[3]

    def _start(self, claim: Claim, text: str, reading: Reading) -> Row:
        mistakes = self._mistakes
        start = self._date(claim, text, reading.setting) if text else None
        return self._remember(reading.starts, text, start or _OPEN_START, mistakes)

    def _end(self, claim: Claim, text: str, reading: Reading) -> Row:
        mistakes = self._mistakes
        end = self._date(claim, text, reading.setting, as_end=True) if text else None
        return self._remember(reading.ends, text, end or _OPEN_END, mistakes)

    def _remember(self, known: dict[str, Row], text: str, date: Row, mistakes_before: int) -> Row:
        if self._mistakes == mistakes_before and len(known) < _MOST_REMEMBERED:
            known[text] = date
        return date

    def _date(self, claim: Claim, text: str, setting: Setting, as_end: bool = False) -> Date | None:
        self.relative = self.relative or setting.calendar.is_relative(text)
        try:
            return setting.parse(text, as_end)
        except DateError as error:
            message = f'cannot read the date "{text}": {error}'
            if self._strict:
                self._error(claim, message)
            else:
                self._mistakes += 1
                self._problems.warn(claim.line, f"{message} (it is kept as text)")
            return UNKNOWN._replace(label=text)

    def _error(self, claim: Claim, message: str) -> None:
        self._mistakes += 1
        self._problems.error(claim.line, message)


def _kind(claim: Claim) -> Kind:
    if claim.terms.relation:
        return Kind.RELATION
    if claim.predicate in IDENTITY:
        return Kind.IDENTITY
    if claim.predicate in EXISTENCE:
        return Kind.EXISTENCE
    return Kind.OBSERVATION if claim.predicate == OBSERVATION else Kind.PROPERTY
