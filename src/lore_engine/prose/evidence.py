"""Checks a candidate claim against its passage: the quote, the names and the dates must all be there."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from lore_engine.model.problem import BadValueError
from lore_engine.prose.drafts.text import Span
from lore_engine.prose.extractor import LIFE_EVENTS, Candidate, DroppedError, Reason, read_candidate
from lore_engine.prose.parties import Party, party
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.queries.paging import Json
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import Date, DateError
from lore_engine.time.labels import dates_in
from lore_engine.time.window import Window
from lore_engine.view.view import View

_NO_DATE = ("", "unknown", "none", "n/a", "unspecified", "present", "ongoing")
_ENGLISH = re.compile(r"\b(?:the|and|for|with|chapter)\b", re.IGNORECASE)
_NUMBER = re.compile(r"\d+")
_COUNTED = re.compile(r" (?!(?:was|has|as|his|is|this|its)\b)(?:[a-z]+s|men|women|people|strong)\b")
_LEADS_TO_A_YEAR = re.compile(
    r"(?:\b(?:in|of|year|since|until|till|from|to|by|between|and|or|before|after|around|about|circa|c|ca|b|d|"
    r"during|through|born|died|was|is|early|late|spring|summer|autumn|winter)[.:,]?|[(\n;:.,\"“–—-]|^)[\s*_]*\Z",
    re.IGNORECASE,
)
_REACH = 7
"""How many words a date may run to, on either side of its year."""
_LONGEST_QUOTE = 600


def _stated_date(view: View, written: str, passage: QuoteMatcher, scene: int | None) -> Date | None:
    """Parses a claim's date, which may be vaguer than the passage's but never more precise. Its `scene` is one."""
    if written.lower() in _NO_DATE:
        return None
    try:
        date = view.date(written)
    except BadValueError:
        raise DroppedError(Reason.UNREADABLE_DATE) from None
    if date.moment:
        is_stated = scene in date.moment.scenes or any(passage.places_of(written))
    else:
        is_stated = _is_stated(view.calendar, date, written, passage)
    # The passage's present is not the world's.
    if view.calendar.is_relative(written) or not is_stated:
        raise DroppedError(Reason.DATE_NOT_STATED)
    return date


def _is_stated(calendar: Calendar, date: Date, written: str, passage: QuoteMatcher) -> bool:
    points = [parts.text for parts in dates_in(date.label)]
    if not points:  # An era, or a period.
        return any(passage.places_of(written)) or date.label in _eras_named(calendar, passage)
    numbers = {int(number) for number in _NUMBER.findall(f"{written} {date.label}")}
    stated = set(_points_near(calendar, numbers, passage))
    return all(any(f"{one}.".startswith(f"{point}.") for one in stated) for point in points)


def _points_near(calendar: Calendar, numbers: set[int], passage: QuoteMatcher) -> Iterator[str]:
    """Yields the passage's dates that have these numbers. A missing era is one that it names, or the present."""
    now = calendar.now.label.partition(".")[0] if calendar.now else ""
    eras = _eras_named(calendar, passage) or [now]
    for place, word in enumerate(passage.words):
        number = _NUMBER.search(word[:20])
        if number and int(number[0]) in numbers:
            for parts in dates_in(_date_around(calendar, place, passage)):
                yield parts.text
                yield from (f"{era}.{parts.text}" for era in eras if not parts.era)


def _date_around(calendar: Calendar, place: int, passage: QuoteMatcher) -> str:
    """Returns the label of the longest date around a word, so that `340 SA` is not also read as `340`."""
    text, spans = passage.text, passage.spans
    starts = [start for start, _ in spans[max(0, place - _REACH) : place + 1]]
    starts += [start - 1 for start in starts if re.search(r"(^|\s)[-−]$", text[max(0, start - 2) : start])]
    runs = [(start, end) for start in starts for _, end in spans[place : place + _REACH]]
    for start, end in sorted(runs, key=lambda run: run[0] - run[1]):
        phrase = " ".join(text[start:end].replace("*", "").split())
        with suppress(DateError):
            label = calendar.parse(phrase).label
            is_no_year = _is_bare(phrase, label) and _is_another_number(text, start, end)
            return "" if is_no_year or calendar.is_relative(phrase) else label
    return ""


def _is_bare(phrase: str, label: str) -> bool:
    is_plainly_a_date = "month" in label or re.search(r"\b(in|year)\b", phrase, re.IGNORECASE)
    return phrase[-1].isdigit() and not is_plainly_a_date


def _is_another_number(text: str, start: int, end: int) -> bool:
    """Whether a number is not a year, as in `300 soldiers` or `Chapter 12`. Only English gives such clues."""
    if _COUNTED.match(text, end):
        return True
    is_announced = _LEADS_TO_A_YEAR.search(text, max(0, start - 20), start)
    return bool(text[start:end].isdigit() and _ENGLISH.search(text) and not is_announced)


def _eras_named(calendar: Calendar, passage: QuoteMatcher) -> list[str]:
    eras = calendar.describe()["eras"]
    return [era["id"] for era in eras if any(map(passage.spelling_of, [era["name"], *era["short"]]))]


class Statement(NamedTuple):
    """A claim that its passage supports. A birth or a death has no `object`."""

    subject: Party
    relation: str
    object: Party | None
    window: Window
    quote: str
    offset: int
    """Where the quote begins in the passage."""
    confidence: float

    @property
    def parties(self) -> list[Party]:
        return [self.subject, self.object] if self.object else [self.subject]

    def as_fact(self) -> Json:
        """Returns the statement as an item of a file's `facts:`."""
        start, end = (date and date.label for date in self.window)
        dates = {"at": start} if start == end else {"valid_from": start, "valid_until": end}
        other = self.object and self.object.reference
        fact: Json = {"subject": self.subject.reference, "relation": self.relation, "object": other, **dates}
        return {key: said for key, said in fact.items() if said} | {
            "confidence": self.confidence,
            "quote": self.quote,
        }


class EvidenceChecker:
    """Checks candidate claims against one passage. A failed check raises `DroppedError`."""

    def __init__(self, view: View, text: str, context: str = "", scene: int | None = None) -> None:
        """`context`, such as the passage's headings, may supply a date but not a quote. So may its `scene`."""
        self._view, self._text, self._context, self._scene = view, text, context, scene

    def valid(self, given: Any) -> Statement:
        """Returns the statement if the passage supports it, and its types and dates fit this world."""
        statement, ontology = self.supported(given), self._view.ontology
        spec = ontology.relation(statement.relation)[0].spec
        wanted = (spec.subjects, spec.objects) if statement.object else (("Person", "Creature"),)
        for one, types in zip(statement.parties, wanted, strict=True):
            is_made_up = not one.entity and not all(map(ontology.declares, one.types))
            if is_made_up or not ontology.fits(one.types, types):
                raise DroppedError(Reason.WRONG_TYPE)
        start, end = statement.window
        if start and end and end.certainly_before(start):
            raise DroppedError(Reason.UNREADABLE_DATE)
        return statement

    def supported(self, given: Any) -> Statement:
        """Returns the statement if its quote, names and dates are all in the passage."""
        candidate = read_candidate(given)
        start, end = self._place_of(candidate.quote)
        quote = QuoteMatcher(self._text[start:end])
        name, ends = self._triple(candidate)
        subject, *others = (party(self._view, *one, quote, self._passage) for one in ends)
        if others and others[0].reference == subject.reference:
            raise DroppedError(Reason.PARTY_NOT_NAMED)
        window = self._window(candidate)
        if not (others or window.start):
            raise DroppedError(Reason.DATE_NOT_STATED)
        other = others[0] if others else None
        return Statement(
            subject, name, other, window, " ".join(quote.text.split()), start, candidate.confidence
        )

    def _place_of(self, quote: str) -> Span:
        place = next(self._passage.places_of(quote), None)
        if place is None:
            raise DroppedError(Reason.QUOTE_NOT_FOUND)
        if place[1] - place[0] > _LONGEST_QUOTE:
            raise DroppedError(Reason.QUOTE_TOO_LONG)
        return place

    def _triple(self, candidate: Candidate) -> tuple[str, list[tuple[str, str]]]:
        """Returns the relation's canonical name, and each party's name and type in that relation's order."""
        ends = [(candidate.subject, candidate.subject_type), (candidate.object, candidate.object_type)]
        relation, inverted = self._view.ontology.relation(candidate.relation)
        if relation.declared:
            word = self._view.ontology.kin_word(relation.name, False, relation.genders or ())
            return word or relation.name, ends[::-1] if inverted else ends
        if candidate.relation in LIFE_EVENTS:
            return candidate.relation, ends[:1]
        raise DroppedError(Reason.UNKNOWN_RELATION)

    def _window(self, candidate: Candidate) -> Window:
        given = (candidate.at, candidate.valid_from, candidate.valid_until)
        at, start, end = (_stated_date(self._view, written, self._dated, self._scene) for written in given)
        if candidate.relation in LIFE_EVENTS:
            at = at or start or end
            return Window(at, at)
        return Window(start, end) if start or end else Window(at, at)

    @cached_property
    def _passage(self) -> QuoteMatcher:
        return QuoteMatcher(self._text)

    @cached_property
    def _dated(self) -> QuoteMatcher:
        return QuoteMatcher(f"{self._context};\n{self._text}")
