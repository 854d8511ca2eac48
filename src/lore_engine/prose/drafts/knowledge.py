"""What a character knows at a draft's time, and the claims that have someone act on more."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from lore_engine.checks.rules.continuity import Ignorance
from lore_engine.checks.runner import findings_of
from lore_engine.prose.drafts.claims import Asserted, Sort, in_canon
from lore_engine.prose.drafts.kin import unknown_step
from lore_engine.prose.drafts.problems import DraftProblem, as_problem
from lore_engine.queries.who_knows import dates_known
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.secrecy.access import of_character
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View


class Knowledge:
    """One character's knowledge at one time, or at the world's `now`."""

    def __init__(self, snapshot: Snapshot, view: View, character: Entity, at: Date | None) -> None:
        self._snapshot, self.author_view, self.character = snapshot, view, character
        self.at = at or view.calendar.now

    @cached_property
    def view(self) -> View:
        return self._snapshot.through(self.author_view, self.character, self.at)

    def unknown_step(self, one: Asserted) -> list[Fact]:
        return unknown_step(self.author_view, lambda: self.view, one)

    def ever_knows(self, facts: Sequence[Fact]) -> bool:
        in_the_end = self._snapshot.uncached_view(of_character(self.author_view, self.character, None))
        return bool(in_the_end.facts_of([claim.id for fact in facts for claim in fact.claims]))

    def ignorance_of(self, facts: Sequence[Fact]) -> Ignorance | None:
        """Returns how the character stands to some facts that say one thing. None if they may know any of them."""
        if self.view.facts_of([claim.id for fact in facts for claim in fact.claims]):
            return None
        # A view leaves out what is not certainly learned, but a finding needs what is certainly not.
        dates = [
            date
            for fact in facts
            for date in dates_known(self._snapshot, self.author_view, self.character, fact)
        ]
        if self.at and not all(map(self.at.certainly_before, dates)):
            return None
        if not dates and self.ever_knows(facts):  # Then when they learn it cannot be told.
            return None
        return Ignorance(self.author_view, self.character.key, facts[0], self.at, dates)


def early_knowledge(
    snapshot: Snapshot, view: View, claims: Sequence[Asserted], at: Date | None
) -> Iterator[DraftProblem]:
    """Yields a problem for each claim that someone knows what they have yet to learn."""

    @cache
    def knowledge(key: int, time: Date | None) -> Knowledge:
        return Knowledge(snapshot, view, view.entities[key], time)

    for one in (one for one in claims if one.sort is Sort.KNOWLEDGE):
        knowers, time = view.entities.matching(one.said("subject")), one.time(view, at)
        if len(knowers) == 1 and knowers[0].is_born_by(time):
            theirs = knowledge(knowers[0].key, time)
            facts = in_canon(view, one.known) or theirs.unknown_step(one.known)
            ignorance = theirs.ignorance_of(facts) if facts else None
            for finding in findings_of(view, ignorance) if ignorance else ():
                yield as_problem(finding)._replace(spans=one.spans, quote=one.quote)
