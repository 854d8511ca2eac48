"""The guards between an extractor and canon. A claim passes only on the evidence of its passage."""

from functools import cached_property
from typing import Any, NamedTuple

from lore_engine.prose.candidates import LIFE_EVENTS, Candidate, DroppedError, Reason, read_candidate
from lore_engine.prose.dating import stated_date
from lore_engine.prose.drafts.reading import Span
from lore_engine.prose.parties import Party, party
from lore_engine.prose.wording import Wording
from lore_engine.queries.paging import Json
from lore_engine.time.window import Window
from lore_engine.view.view import View

_LONGEST_QUOTE = 600


class Statement(NamedTuple):
    """A claim that its passage bears out."""

    subject: Party
    relation: str
    object: Party | None
    """None for a birth or a death."""
    window: Window
    quote: str
    offset: int
    """Where the quote begins in the passage."""
    confidence: float

    @property
    def parties(self) -> list[Party]:
        return [self.subject, self.object] if self.object else [self.subject]

    def as_fact(self) -> Json:
        """In the shape that it would have in a file."""
        start, end = (date and date.label for date in self.window)
        dates = {"at": start} if start == end else {"valid_from": start, "valid_until": end}
        other = self.object and self.object.reference
        fact: Json = {"subject": self.subject.reference, "relation": self.relation, "object": other, **dates}
        return {key: said for key, said in fact.items() if said} | {
            "confidence": self.confidence,
            "quote": self.quote,
        }


class Guards:
    """Those of one passage. Each raises `DroppedError`."""

    def __init__(self, view: View, text: str, context: str = "") -> None:
        """`context`, such as the headings above it, may supply a date but not a quote."""
        self._view, self._text, self._context = view, text, context

    def fitting(self, given: Any) -> Statement:
        """Borne out by the passage, and sound in this world."""
        statement, ontology = self.borne_out(given), self._view.ontology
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

    def borne_out(self, given: Any) -> Statement:
        """Its quote, its names and its dates are all in the passage."""
        candidate = read_candidate(given)
        start, end = self._place_of(candidate.quote)
        quote = Wording(self._text[start:end])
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
        """The relation's own name, and the name and type of each party in that name's order."""
        ends = [(candidate.subject, candidate.subject_type), (candidate.object, candidate.object_type)]
        relation, inverted = self._view.ontology.relation(candidate.relation)
        if relation.declared:
            return relation.name, ends[::-1] if inverted else ends
        if candidate.relation in LIFE_EVENTS:
            return candidate.relation, ends[:1]
        raise DroppedError(Reason.UNKNOWN_RELATION)

    def _window(self, candidate: Candidate) -> Window:
        given = (candidate.at, candidate.valid_from, candidate.valid_until)
        at, start, end = (stated_date(self._view, written, self._dated) for written in given)
        if candidate.relation in LIFE_EVENTS:
            at = at or start or end
            return Window(at, at)
        return Window(start, end) if start or end else Window(at, at)

    @cached_property
    def _passage(self) -> Wording:
        return Wording(self._text)

    @cached_property
    def _dated(self) -> Wording:
        return Wording(f"{self._context};\n{self._text}")
