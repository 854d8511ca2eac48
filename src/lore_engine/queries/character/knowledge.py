"""Whether a character has reason to know a fact. Their view has all that is not kept from them, which is far more."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from lore_engine.model.secrecy import PUBLIC, Audience
from lore_engine.queries.character.renown import home_shared, is_widely_known
from lore_engine.queries.character.ties import ties_of
from lore_engine.view.fact import Fact
from lore_engine.view.passages import is_of_chapter
from lore_engine.view.secrecy import access
from lore_engine.view.secrecy.common_knowledge import CommonKnowledge
from lore_engine.view.story.scenes import witnessed
from lore_engine.view.view import View


class Knowledge:
    """One character's reasons for knowing things. `view` is theirs, and `caller` that of whoever asks."""

    def __init__(self, view: View, caller: View, key: int, audiences: Mapping[int, Audience]) -> None:
        self.view, self.caller, self.key = view, caller, key
        self.ties = view.cached_index("ties", lambda: ties_of(view, key))
        self._audiences, self._common = audiences, CommonKnowledge(view)
        self._reasons: dict[tuple[int, ...], str] = {}

    def why(self, fact: Fact) -> str:
        """Returns the first of their reasons to know a fact, as a sentence, or nothing if they have none."""
        ids = (fact.subject, *(claim.id for claim in fact.claims))
        if ids not in self._reasons:
            self._reasons[ids] = next(self._all_reasons(fact), "")
        return self._reasons[ids]

    def why_of_entity(self, key: int) -> str:
        if tie := self.ties.get(key):
            return tie.why
        return next(filter(None, map(self.why, self.view.definitions([key]))), "")

    def _all_reasons(self, fact: Fact) -> Iterator[str]:
        view = self.view
        if fact.is_passage and is_of_chapter(view, fact):  # Their view has no other scene's text.
            yield "It is from a scene of their own."
            return
        parties = {fact.subject, fact.object} if fact.is_relation else {fact.subject}
        # That a session was set in their town is the game's record, and no news of the town.
        is_of_play = any(
            view.entities[key].is_a("Session", view.ontology) for key in parties - self.ties.keys()
        )
        ties = (tie for key, tie in self.ties.items() if key in parties and not is_of_play)
        yield from (tie.why for tie in ties if tie.has_note or not fact.is_passage)
        yield from self._as_secret(fact, parties)
        start, attended = fact.window.start, view.story.attended if view.story.exists else None
        if start and attended and any(one.index in attended for one in view.story.scenes_of(start)):
            yield "They were there."
        mark = self._common.mark_on(fact)
        if mark:
            yield "It is common knowledge."
        elif mark is None and view.config.spec.common_knowledge.assumed:
            yield from self._assumed(fact) if self._common.is_written_as_data(fact) else ()

    def _assumed(self, fact: Fact) -> Iterator[str]:
        """Yields why a fact that is written as data would reach them. What notes say needs a mark."""
        view, standing = self.view, [key for key, tie in self.ties.items() if tie.is_standing]
        towns = [key for key in standing if view.entities[key].is_a("Settlement", view.ontology)]
        if is_widely_known(view, fact):
            yield "It is widely known."
        elif not standing:
            yield "It is no secret, and nothing says where they live or belong."
        elif met := sorted(self._met.intersection((fact.subject, fact.object))):
            yield f"They have met {view.entities[met[0]].name(view.calendar.now)}."
        elif (town := home_shared(view, fact, towns)) is not None:
            yield f"It is the talk of {view.entities[town].name(view.calendar.now)}."

    def _as_secret(self, fact: Fact, parties: set[int]) -> Iterator[str]:
        """Yields the ways in which they were let in. A belief reads as a secret does, or it would seem false."""
        view = self.view
        masks = {name for names in view.secret_names(fact).values() for name in names}
        names = (one for one in view.values(parties) if one.is_name and one.value in masks) if masks else ()
        marked = [fact, *view.definitions(parties), *names]
        keys = {claim.audience for one in marked for claim in one.claims} - {PUBLIC}
        anyone = view.config.tiers.reach([])
        for secret in sorted((secret for key in keys for secret in self._audiences[key]), key=sorted):
            # That a secret has been opened to all makes it no more theirs than any public fact.
            named = frozenset(grant for grant in secret if grant.who or grant.tier not in anyone)
            for reason in self._access.reasons_for(Audience([named])):
                groups = [one.group for one in reason.memberships if one.group and one.fact]
                if reason.grant.is_learned:
                    yield "They were there when it came out."
                elif groups:
                    yield f"It is known within {groups[0].name()}."
                else:
                    yield "They have been told of it." if reason.grant.who else "It is known to their rank."

    @cached_property
    def _met(self) -> set[int]:
        """Those who were in a scene with them."""
        return {key for scene in witnessed(self.view).scenes for key in access.present_in(self.view, scene)}

    @cached_property
    def _access(self) -> access.CharacterAccess:
        return access.of_character(self.caller, self.caller.entities[self.key], self.view.calendar.now)
