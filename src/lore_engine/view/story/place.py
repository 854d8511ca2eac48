"""Narrows a restricted viewer to their place in the story: the moments reached, and the scenes to read."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from lore_engine.model.binding import entity_key
from lore_engine.model.claim import BIRTHS, ID, NOBODY
from lore_engine.model.secrecy import Audience, Grant
from lore_engine.store.moments import DOUBTFUL, TO_COME, UNREAD, StoryLimits
from lore_engine.store.visibility import Visibility
from lore_engine.story.chronology import scene_moment
from lore_engine.story.moments import Anchor, Phrase, has_address
from lore_engine.story.outline import Outline
from lore_engine.time.date import END, Date
from lore_engine.time.instant import Instant, Moment, precedes
from lore_engine.time.network import Network
from lore_engine.view.secrecy.access import CharacterAccess, present_in
from lore_engine.view.secrecy.clock import Clock, counts_from
from lore_engine.view.story.chronology import Written, read_written
from lore_engine.view.story.story import Solved, is_known


class PlaceInStory:
    """Works out one viewer's own network, and what lies ahead of them on it.

    Which secrets they hold is settled in the outer view, as for dates. All else uses only what they may know.
    """

    def __init__(
        self, access: CharacterAccess, visibility: Visibility, audiences: Mapping[int, Audience]
    ) -> None:
        self._access, self._outer, self._audiences = access, access.view, audiences
        self._given = visibility
        self._last_days = [one.last_day for one in access.ended]
        self._outer_solved = self._outer.story.solved

    @cached_property
    def solved(self) -> Solved:
        begun = self._begun
        unread = {
            *begun.outside,
            *(one for scene in begun.scenes for one in (*scene.passages, *scene.shared)),
        }
        unread -= self._readable
        outline = begun.known(begun.claims - unread) if unread else begun
        network, clock = self._network, self.clock

        def may_name(anchor: Anchor) -> bool:
            return is_known(outline, anchor) and clock.has_come(_start_of(anchor.moment, network))

        return Solved(self._written, network, outline, may_name, self._grants())

    def attended(self) -> frozenset[int] | None:
        access, outline, outer = self._access, self.solved.outline, self._outer.story.attended
        if not access.character:
            return outer
        own = frozenset(one.index for one in outline.scenes if access.was_in(one) or access.has_read(one))
        return own if outer is None else own & outer

    def _grants(self) -> frozenset[Grant]:
        secrets = {secret for key in self._given.audiences for secret in self._audiences[key]}
        grants = {grant for secret in secrets if any(one.since for one in secret) for grant in secret}
        return frozenset(one for one in grants if self._access.reasons_for(Audience([frozenset([one])])))

    @cached_property
    def clock(self) -> Clock:
        return self._clock_on(self._network)

    def visibility(self) -> Visibility:
        stages = {number: self._stage(text) for text, number in self._written.numbers.items()}
        met = (
            {key for scene in self.solved.outline.scenes for key in present_in(self._outer, scene)}
            if self.clock.at
            else set()
        )
        limits = StoryLimits(
            stages,
            self._last_days,
            [key for key in self._given.audiences if self._is_heard(self._audiences[key])],
            self.clock.at.latest if self.clock.at else END,
            set(self._unborn(stages, met)),
            met,
            self._readable,
            entity_key(self._outer.setting.id, NOBODY),
            self._lived(),
        )
        mode = self._given.mode._replace(
            storied=True, in_scenes=bool(self.clock.at or self._access.character)
        )
        return replace(self._given, mode=mode, today=self.clock.today, story=limits)

    def _lived(self) -> set[int]:
        """Returns the text of the sessions that are over for one who is at a scene, though their last day is not."""
        clock = self.clock
        if clock.lenient or not (clock.at and clock.at.moment):
            return set()
        sessions = (one for one in self.solved.outline.scenes if one.campaign is not None)
        over = (
            one for one in sessions if precedes(scene_moment(one.index).on(self._network).last, clock.at.last)
        )
        return {claim for scene in over for claim in (*scene.claims, *scene.passages)}

    def _is_heard(self, audience: Audience) -> bool:
        if not any(grant.is_learned for secret in audience for grant in secret):
            return False
        return any(reason.grant.is_learned for reason in self._access.reasons_for(audience))

    @cached_property
    def _written(self) -> Written:
        """What the viewer's secrets let them read, at whatever time, but for a session's days to come."""
        outer, solved = self._outer, self._outer_solved
        limits = StoryLimits(dict.fromkeys(solved.written.numbers.values(), 0), [])
        if self._last_days:
            stages = {number: self._endings_before(text) for text, number in solved.written.numbers.items()}
            limits = StoryLimits(stages, self._last_days)
        timeless = replace(
            self._given, today=END, mode=self._given.mode._replace(timed=False, storied=True), story=limits
        )
        timeless = timeless.within(outer.visibility)
        whole = solved.written.whole
        to_come = self._not_reached(whole.extensions)
        key = "written", to_come, timeless.mode, tuple(timeless.parameters.values())
        return outer.cached(
            key,
            lambda: read_written(outer.reader_for(timeless), outer.config, outer.setting.id, whole, to_come),
        )

    def _not_reached(self, claims: frozenset[int]) -> frozenset[int]:
        """Returns those of some claims that begin after the viewer's time. One who is at a session has all its days."""
        clock = self._access.clock
        if not (claims and clock.at):
            return frozenset()
        today = clock.today if clock.lenient else clock.at.latest
        by_then = replace(self._given, today=today).within(self._outer.visibility)
        return claims.difference(self._outer.reader_for(by_then).as_stored().visible(claims))

    @cached_property
    def _network(self) -> Network:
        return self._written.chronology.network(self._has_begun if self._access.clock.at else None)

    def _clock_on(self, network: Network) -> Clock:
        clock = self._access.clock
        if not (clock.at and clock.at.moment):
            return clock
        at = Date.of(clock.at.label, clock.at.moment.on(network))
        counts_back = isinstance(at.last, Instant) and at.last.days < 0
        # They know what day it is, even if the scene or event that it is named after is hidden from them.
        if counts_back or not is_known(self._written.outline, Anchor("", clock.at.moment)):
            at = at._replace(earliest=clock.at.earliest, latest=clock.at.latest)
        return clock._replace(at=at)

    def _has_begun(self, moment: Moment, network: Network) -> bool:
        clock = self._clock_on(network)
        return clock.has_come(_start_of(moment, network)) and not clock.is_ahead(
            moment.on(network), self._written.whole
        )

    def _stage(self, text: str) -> int:
        phrase, clock = self._written.phrases[text], self.clock
        if not isinstance(phrase, Phrase):
            # It may name a hidden event. At the present, what is not still to come is shown undated.
            outer = self._outer_solved.place(text, is_moment=False)
            if outer and outer.moment and clock.lenient:
                return self._endings_before(text) if self._access.clock.has_come(outer) else TO_COME
            return TO_COME if has_address(text) else UNREAD
        date = Date.of(text, phrase.moment.on(self._network))
        anchors = (one.moment.on(self._network) for one in phrase.anchors)
        if (
            clock.lenient
            and not date.first.is_open
            and any(clock.is_ahead(one, self._written.whole) for one in anchors)
        ):
            return TO_COME
        if clock.has_come(date):
            return self._endings_before(text)
        return TO_COME if clock.at and clock.at.certainly_before(date) else DOUBTFUL

    def _endings_before(self, text: str) -> int:
        """Counts the viewer's memberships up to the last that may have ended before a moment."""
        endings = [one.ending for one in self._access.ended if one.ending]
        date = self._outer_solved.place(text, is_moment=False) if endings else None
        if not (date and date.moment):
            return len(endings)
        missed = (place for place, end in enumerate(endings, 1) if not precedes(counts_from(date), end))
        return max(missed, default=0)

    def _unborn(self, stages: Mapping[int, int], met: set[int]) -> Iterator[int]:
        """Yields the entities that begin at a moment, and that this viewer is too early or has left too soon for."""
        outer, numbers, last_days = self._outer, self._written.numbers, self._last_days
        # Only public births count for a viewer who asks as a character, or they could date a secret one.
        rows = outer.reader_for(outer.visibility).as_stored().identities(outer.story.chronology.entities)
        born: dict[int, int] = {}
        kept_until: dict[int, int] = {}
        for row in rows:
            if row.predicate in BIRTHS and row.from_latest == END and row.from_label in numbers:
                stage = stages[numbers[row.from_label]]
                stage = (TO_COME if row.is_moment else 0) if stage == UNREAD else stage
                born[row.subject] = min(stage, born.get(row.subject, stage))
            elif row.predicate == ID:
                last_day = self._given.audiences.get(row.audience, END)
                kept_until[row.subject] = min(last_day, kept_until.get(row.subject, END))
        for key, stage in born.items():
            day = last_days[stage] if stage < len(last_days) else END
            if (self.clock.at and stage >= DOUBTFUL and key not in met) or day > kept_until.get(key, END):
                yield key

    @cached_property
    def _begun(self) -> Outline:
        outline = self._written.outline
        if not self.clock.at:
            return outline
        return outline.known(
            outline.claims, lambda one: self._has_begun(scene_moment(one.index), self._network)
        )

    @cached_property
    def _readable(self) -> set[int]:
        """The passages of scenes that are open to the viewer. One that straddles two is no character's."""
        outline, access = self._begun, self._access
        if access.character:
            # Where a scene's own `pov` is hidden from them, their outline has the chapter's in its place.
            truly = self._outer_solved.outline.at
            read = (scene for scene in outline.scenes if access.has_read(truly(scene.index) or scene))
            return {one for scene in read for one in scene.passages}
        return {
            *outline.outside,
            *(one for scene in outline.scenes for one in (*scene.passages, *scene.shared)),
        }


def _start_of(moment: Moment, network: Network) -> Date:
    first = (moment.last if moment.first.is_open else moment.first).on(network)
    return Date.of("", Moment(first, first))
