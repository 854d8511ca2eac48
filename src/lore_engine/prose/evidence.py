"""Checks a candidate claim against its passage: the quote, the names, the value and the dates must all be there."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any

from lore_engine.prose.drafts.text import Span
from lore_engine.prose.extractor import LIFE_EVENTS, Candidate, DroppedError, Reason
from lore_engine.prose.guards.dates import stated_date
from lore_engine.prose.guards.parties import PartyFinder
from lore_engine.prose.guards.values import property_key, stated_value
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.prose.roster import Roster
from lore_engine.prose.statements import Knowers, Statement, dated_by_scene
from lore_engine.time.window import Window
from lore_engine.view.view import View

_LONGEST_QUOTE = 600


class EvidenceChecker:
    """Checks candidate claims against one passage. A failed check raises `DroppedError`."""

    def __init__(
        self, view: View, text: str, context: str = "", scene: int | None = None, roster: Roster | None = None
    ) -> None:
        """`context`, such as the passage's headings, may supply a date but not a quote. So may its `scene`."""
        self._view, self._context = view, context
        self._scene = None if scene is None else view.story.outline.at(scene)
        self.passage = QuoteMatcher(text)
        self._parties = PartyFinder(roster or Roster(view), self.passage, self._scene)

    def valid(self, given: Any) -> Statement:
        """Returns the statement if the passage supports it, and its types and dates fit this world."""
        statement, ontology = self.supported(given), self._view.ontology
        spec = ontology.relation(statement.relation)[0].spec
        wanted = (spec.subjects, spec.objects) if statement.object else (("Person", "Creature"),)
        for one, types in zip(statement.parties, [()] if statement.value else wanted, strict=True):
            is_made_up = not one.entity and not all(map(ontology.declares, one.types))
            if is_made_up or not ontology.fits(one.types, types):
                raise DroppedError(
                    Reason.WRONG_TYPE, f'"{one.reference}" is of the type {", ".join(one.types)}'
                )
        start, end = statement.window
        if statement.is_life_event and not start:
            raise DroppedError(Reason.DATE_NOT_STATED)
        if start and end and end.certainly_before(start):
            raise DroppedError(Reason.UNREADABLE_DATE)
        return statement

    def supported(self, given: Any) -> Statement:
        """Returns the statement if its quote, names, value and dates are all in the passage."""
        candidate = Candidate.read(given)
        start, end = self._place_of(candidate.quote)
        quote = QuoteMatcher(self.passage.text[start:end])
        name, ends = self._triple(candidate)
        subject, *others = (self._parties.quoted(*one, quote) for one in ends)
        if others and others[0].reference == subject.reference:
            raise DroppedError(Reason.PARTY_NOT_NAMED, "they are one and the same")
        window = self._window(candidate)
        statement = Statement(
            subject,
            name,
            others[0] if others else None,
            "" if candidate.relation else stated_value(name, candidate.value, quote),
            window,
            " ".join(quote.text.split()),
            start,
            candidate.confidence,
            self._knowers(candidate),
            self._view.story.outline.address([self._scene]) if self._scene else "",
            None if any(window) else candidate.timing,
        )
        return dated_by_scene(self._view, statement) if statement.scene and statement.timing else statement

    def _place_of(self, quote: str) -> Span:
        place = next(self.passage.places_of(quote), None)
        if place is None:
            raise DroppedError(Reason.QUOTE_NOT_FOUND)
        if place[1] - place[0] > _LONGEST_QUOTE:
            raise DroppedError(Reason.QUOTE_TOO_LONG)
        return place

    def _triple(self, candidate: Candidate) -> tuple[str, list[tuple[str, str]]]:
        """Returns the relation's canonical name, and each party's name and type in that relation's order."""
        ends = [(candidate.subject, candidate.subject_type), (candidate.object, candidate.object_type)]
        if not candidate.relation:
            if not (candidate.property and candidate.value):
                raise DroppedError(Reason.MALFORMED)
            return property_key(candidate.property), ends[:1]
        relation, inverted = self._view.ontology.relation(candidate.relation)
        if relation.kinship and relation.name not in self._view.ontology.relations:
            return candidate.relation, ends
        if relation.declared:
            word = self._view.ontology.kin_word(relation.name, False, relation.genders or ())
            return word or relation.name, ends[::-1] if inverted else ends
        if candidate.relation in LIFE_EVENTS:
            return candidate.relation, ends[:1]
        raise DroppedError(Reason.UNKNOWN_RELATION)

    def _window(self, candidate: Candidate) -> Window:
        given = (candidate.at, candidate.valid_from, candidate.valid_until)
        scene = self._scene.index if self._scene else None
        at, start, end = (stated_date(self._view, one, self._dated, scene) if one else None for one in given)
        if candidate.relation in LIFE_EVENTS:
            at = at or start or end
            return Window(at, at)
        return Window(start, end) if start or end else Window(at, at)

    def _knowers(self, candidate: Candidate) -> Knowers:
        def named(names: Iterable[str]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(self._parties.meant(name, "Person").reference for name in names))

        for address in candidate.learned_in:
            stated_date(self._view, address, self._dated, self._scene.index if self._scene else None)
        groups = (candidate.said_by, candidate.believed_by, candidate.learned_by, candidate.known_by)
        speakers, believers, learners, knowers = map(named, groups)
        return Knowers(speakers, believers, learners, knowers, bool(candidate.learned_in))

    @cached_property
    def _dated(self) -> QuoteMatcher:
        return QuoteMatcher(f"{self._context};\n{self.passage.text}")
