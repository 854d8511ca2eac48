"""Which tiers and groups a character has at a time, and so which secrets they may know."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from lore_engine.model.binding import match
from lore_engine.model.claim import ID, TIER
from lore_engine.model.names import snake
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant
from lore_engine.model.template import PATH_STEP
from lore_engine.store.moments import DOUBTFUL
from lore_engine.store.visibility import Visibility, VisibilityMode
from lore_engine.story.scene import Said, Scene
from lore_engine.time.date import BEGINNING, END, Date, LooseDate
from lore_engine.time.instant import Instant, Limit, Side, later_of, precedes
from lore_engine.time.solver import CALENDAR
from lore_engine.time.window import Verdict, Window
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.kin_facts import stated_links
from lore_engine.view.secrecy.clearance import Clearance
from lore_engine.view.secrecy.clock import Clock, counts_from, last_whole_day
from lore_engine.view.view import View

MEMBER_OF = "MEMBER_OF"
_BEFORE_ALL_DATES = BEGINNING + 10_000
_GROUPS = ("Faction", "Lineage", "Culture")


class Membership(NamedTuple):
    """A tier that someone has held, or a group that they have belonged to."""

    fact: Fact | None
    """The fact that records this; None for a tier viewer, and for a character as their own group."""
    group: Entity | None
    tiers: list[str]
    last_day: int
    """Someone who has left keeps what had begun by this day."""
    ending: Limit | None = None
    """The same, for what is dated by a moment. None if they have not left."""


class AccessReason(NamedTuple):
    """Why a secret is open to someone: the grant, and the memberships that satisfy it."""

    last_day: int
    grant: Grant
    memberships: tuple[Membership, ...]


@dataclass(frozen=True)
class CharacterAccess:
    """A character's tiers and groups at one time. Built only from `view`, so it tells the caller no secret."""

    view: View
    clock: Clock
    memberships: list[Membership]
    character: Entity | None = None

    def visibility(self, audiences: Mapping[int, Audience]) -> Visibility:
        """Returns what they may read, as far as the calendar decides it. `PlaceInStory` does the rest."""
        reasons = {key: self.reasons_for(audience) for key, audience in audiences.items()}
        known = {key: min(reason.last_day for reason in found) for key, found in reasons.items() if found}
        familiar = {one.group.key: one.group for one in self.memberships if one.group}
        undefined = {key: entity.known_as.ids[0] for key, entity in familiar.items() if not entity.defined}
        facts = [fact for fact in self.view.values(familiar) if fact.predicate == ID]
        facts += [one.fact for one in self.memberships if one.group and one.fact]
        own = frozenset(claim.id for fact in facts for claim in fact.claims)
        ontology, (at, lenient) = self.view.ontology, self.clock
        subjects, objects = ontology.needing_existence
        deeds = {name for name, relation in ontology.relations.items() if relation.spec.deed}
        mode = VisibilityMode(
            True,
            True,
            at is not None,
            lenient,
            needing_existence=(subjects | deeds, objects),
            tierless=ontology.characters,
        )
        return Visibility(mode, known, self.clock.today, frozenset(familiar), own, undefined)

    @cached_property
    def ended(self) -> list[Membership]:
        """A membership for each time at which some have ended, the earliest first."""
        by_day = {one.last_day: one for one in self.memberships if one.ending and one.last_day != BEGINNING}
        return [by_day[day] for day in sorted(by_day)][: DOUBTFUL - 1]

    def was_in(self, scene: Scene) -> bool:
        """Whether they were in a scene: by name, or as a member then of a group that was."""
        if not self.character:
            return False
        present = present_in(self.view, scene)
        groups = (one for one in self.memberships if one.group and one.group.key in present)
        then = self.view.story.period(scene)
        return any(not one.fact or self.view.verdict(one.fact, then) is Verdict.YES for one in groups)

    def has_read(self, scene: Scene) -> bool:
        """Whether a scene's text is theirs. Prose holds thoughts, so a book's is its viewpoint character's alone."""
        if scene.campaign is not None:
            return self.was_in(replace(scene, present=()) if scene.party else scene)
        pov = self.view.story.entity(scene.pov)
        return bool(pov and self.character and pov.key == self.character.key)

    def clearance(self) -> Clearance:
        reach = self.view.config.tiers.reach
        held = [tier for one in self.memberships if not one.group for tier in one.tiers]
        within: dict[int, frozenset[str]] = {}
        for one in self.memberships:
            if one.group:
                within[one.group.key] = within.get(one.group.key, frozenset()) | reach([*held, *one.tiers])
        highest = max(sorted(held), key=lambda tier: len(reach([tier])), default=PUBLIC_TIER)
        until = min((one.last_day for one in self.memberships), default=END)
        lasting = [one for one in self.memberships if one.last_day == END]
        since_then = replace(self, memberships=lasting).clearance() if until != END else None
        return Clearance(reach(held), within, highest, until, since_then)

    def reasons_for(self, audience: Audience) -> list[AccessReason]:
        """Returns the best reason for each of an audience's secrets, or nothing if any of them is closed."""
        reasons = []
        for secret in sorted(audience, key=sorted):
            found = (reason for grant in sorted(secret) for reason in self._reasons(grant))
            if (best := max(found, key=lambda reason: reason.last_day, default=None)) is None:
                return []
            reasons.append(best)
        return reasons

    def has_waited_for(self, audience: Audience) -> bool:
        """Whether one of an audience's secrets is open to them only by a `since` or a `learned_in`."""
        opened = ([grant for grant in secret if any(self._reasons(grant))] for secret in audience)
        return any(grants and all(one.since or one.is_learned for one in grants) for grants in opened)

    def _reasons(self, grant: Grant) -> Iterator[AccessReason]:
        if grant.is_learned:
            yield from [AccessReason(END, grant, ())] if self._has_learned(grant) else ()
            return
        belonging = [
            (one,) for one in self.memberships if one.group and _names(self.view, grant.who, one.group)
        ]
        for memberships in belonging if grant.who else [()]:
            for needed in self._with_tier(grant.tier, memberships):
                last_day = min((one.last_day for one in needed), default=END)
                if not grant.since or self._was_told(grant.since, needed):
                    yield AccessReason(last_day, grant, needed)

    def _with_tier(self, tier: str, memberships: tuple[Membership, ...]) -> Iterator[tuple[Membership, ...]]:
        reach = self.view.config.tiers.reach
        if not tier or tier in reach(held for one in memberships for held in one.tiers):
            yield memberships
        else:
            yield from (
                (*memberships, one) for one in self.memberships if not one.group and tier in reach(one.tiers)
            )

    def _was_told(self, since: str, memberships: Iterable[Membership]) -> bool:
        date = self.view.story.stated(since)
        if not (
            date and has_come(self.view, self.clock, date)
        ):  # It may belong to another setting's calendar.
            return False
        if date.moment:
            return all(precedes(counts_from(date), one.ending) for one in memberships if one.ending)
        day = date.earliest if self.clock.lenient or date.latest == END else date.latest
        return all(day <= one.last_day for one in memberships)

    def _has_learned(self, grant: Grant) -> bool:
        if not self.character or any(_names(self.view, name, self.character) for name in grant.excepted):
            return False
        story = self.view.story
        attended = filter(self.was_in, scenes_learned_in(self.view, grant))
        return any(has_come(self.view, self.clock, story.period(scene)) for scene in attended)


def scenes_learned_in(view: View, grant: Grant) -> list[Scene]:
    date = view.story.stated(grant.since)
    return view.story.scenes_of(date) if date else []


def present_in(view: View, scene: Scene) -> set[int]:
    """Returns who was in a scene. A session that lists nobody has its party."""
    listed = scene.present or ([Said(scene.party, 0)] if scene.party else ())
    return {entity.key for entity in map(view.story.entity, listed) if entity}


def has_come(view: View, clock: Clock, date: Date) -> bool:
    """Whether a date has come, and does not lie in a scene that is still to be told or played."""
    return clock.has_come(date) and not (
        date.moment and clock.is_ahead(date.moment, view.story.solved.written.whole)
    )


def _clock_at(view: View, at: Date | None) -> Clock:
    now = view.calendar.now
    at = at.first_day if isinstance(at, LooseDate) else at  # No later one has certainly come.
    return Clock(at, lenient=at is not None and now is not None and now.ends_by(at))


def of_tier(view: View, tier: str | None, at: Date | None) -> CharacterAccess:
    return CharacterAccess(view, _clock_at(view, at), [Membership(None, None, [tier], END)] if tier else [])


def of_character(view: View, character: Entity, at: Date | None) -> CharacterAccess:
    clock = _clock_at(view, at)
    memberships = [Membership(None, character, [], END)]
    # A group stands for any member, and its own rank and allegiances are not theirs.
    if not is_group(view, character):
        ranked = view.with_tiers()
        groups = ranked.links(character.key, view.ontology.relations[MEMBER_OF])
        tiers = (fact for fact in ranked.values([character.key]) if snake(fact.predicate) == TIER)
        memberships += _memberships(view, clock, [*tiers, *groups])
    return CharacterAccess(view, clock, _told_apart(memberships), character)


def _told_apart(memberships: list[Membership]) -> list[Membership]:
    """Gives endings at different moments different last days, in their order. The store compares only days."""
    ended = {one.ending: one.last_day for one in memberships if one.ending and one.last_day != BEGINNING}
    day = END
    for ending in sorted(ended, key=lambda limit: limit.position, reverse=True):
        day = ended[ending] = min(ended[ending], day - 1)
    return [one._replace(last_day=ended[one.ending]) if one.ending in ended else one for one in memberships]


def is_group(view: View, entity: Entity) -> bool:
    return any(entity.is_a(kind, view.ontology) for kind in _GROUPS)


def named(view: View, who: str) -> Entity | None:
    """Returns the entity that a secret's audience names. A public entity wins over secret namesakes."""
    found = view.entities.matching(who)
    if len(found) > 1:
        found = [entity for entity in found if view.entities.is_public(entity, who)]
    return found[0] if len(found) == 1 else None


def _names(view: View, who: str, entity: Entity) -> bool:
    if PATH_STEP in who:
        return entity.key in view.cached(("along", who), lambda: _along(view, *who.split(PATH_STEP)))
    if not who or not match(who, [entity.known_as]):
        return False
    meant = view.cached(("named", who), lambda: named(view, who))
    return meant is not None and meant.key == entity.key


def _along(view: View, name: str, *steps: str) -> set[int]:
    keys = {start.key for start in [named(view, name)] if start}
    for relation, inverse in map(view.ontology.relation, steps):
        found = (
            (
                key,
                stated_links(view, None, relation, key)
                if inverse
                else stated_links(view, key, relation, None),
            )
            for key in keys
        )
        keys = {fact.other(key) for key, facts in found for fact in facts}
    return keys


def _memberships(view: View, clock: Clock, facts: Iterable[Fact]) -> Iterator[Membership]:
    for fact in facts:
        if fact.is_relation and view.entities.is_ambiguous(fact.object):
            continue
        group = view.entities[fact.object] if fact.is_relation else None
        # The member's own birth is left out: a vague one must not keep them from their faction.
        begun = all(has_come(view, clock, date) for date in (fact.window.start, group and group.born) if date)
        if begun and (pieces := view.pieces(_without_future_end(fact, clock))):
            so_far = [piece for piece in pieces[1:] if not piece.start or clock.has_come(piece.start)]
            tiers = fact.qualifiers.get(TIER, []) if group else [fact.value]
            yield Membership(fact, group, tiers, *_ending(view, clock, [pieces[0], *so_far][-1]))


def _without_future_end(fact: Fact, clock: Clock) -> Fact:
    """Drops an end that is still to come, so that an earlier death can cut the membership short."""
    start, end = fact.window
    return fact._replace(window=Window(start, None)) if end and not clock.is_past(end) else fact


def _ending(view: View, clock: Clock, window: Window) -> tuple[int, Limit | None]:
    """Returns a membership's last day and instant. A vague end counts as its earliest, to reveal nothing."""
    start, end = window
    if end is None or not clock.is_past(end):
        return END, None
    if end.moment or (start and start.moment and end.is_unknown):
        is_exact = end.moment and (end.moment.scenes or (not end.first.is_open and end.last.is_within_day))
        ending = end.last if is_exact else later_of(end.first, counts_from(start)) if start else end.first
        return max(last_whole_day(ending), _BEFORE_ALL_DATES), ending
    if view.calendar.years_between(end, end) is not None:  # It lies within one year.
        day = end.latest
    else:
        day = max(end.earliest, start.latest if start and start.latest != END else BEGINNING)
    return day, Instant(CALENDAR, Side.DUSK, day)
