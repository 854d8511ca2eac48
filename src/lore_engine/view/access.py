"""Which tiers and groups a character has at a time, and so which secrets they may know."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from lore_engine.model.binding import match
from lore_engine.model.claim import ID
from lore_engine.model.names import snake
from lore_engine.model.secrecy import PUBLIC_TIER, Audience, Grant
from lore_engine.model.template import PATH_STEP
from lore_engine.store.visibility import Visibility, VisibilityMode
from lore_engine.time.date import BEGINNING, END, Date, DateError
from lore_engine.time.window import Window
from lore_engine.view.clearance import Clearance
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.kin_facts import stated_links
from lore_engine.view.view import View

MEMBER_OF, TIER = "MEMBER_OF", "tier"
_GROUPS = ("Faction", "Lineage", "Culture")


class Membership(NamedTuple):
    """A tier that someone has held, or a group that they have belonged to."""

    fact: Fact | None
    """The fact that records this; None for a tier viewer, and for a character as their own group."""
    group: Entity | None
    tiers: list[str]
    last_day: int
    """Someone who has left keeps what had begun by this day."""


class AccessReason(NamedTuple):
    """Why a secret is open to someone: the grant, and the memberships that satisfy it."""

    last_day: int
    grant: Grant
    memberships: tuple[Membership, ...]


@dataclass(frozen=True)
class CharacterAccess:
    """A character's tiers and groups at one time. Built only from `view`, so it tells the caller no secret."""

    view: View
    clock: Visibility
    """A visibility that hides the future and every secret."""
    memberships: list[Membership]

    def visibility(self, audiences: Mapping[int, Audience]) -> Visibility:
        reasons = {key: self.reasons_for(audience) for key, audience in audiences.items()}
        known = {key: min(reason.last_day for reason in found) for key, found in reasons.items() if found}
        familiar = {one.group.key: one.group for one in self.memberships if one.group}
        undefined = {key: entity.known_as.ids[0] for key, entity in familiar.items() if not entity.defined}
        facts = [fact for fact in self.view.values(familiar) if fact.predicate == ID]
        facts += [one.fact for one in self.memberships if one.group and one.fact]
        own = frozenset(claim.id for fact in facts for claim in fact.claims)
        return replace(
            self.clock, audiences=known, familiar=frozenset(familiar), own=own, undefined=undefined
        )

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

    def _reasons(self, grant: Grant) -> Iterator[AccessReason]:
        belonging = [
            (one,) for one in self.memberships if one.group and _names(self.view, grant.who, one.group)
        ]
        for memberships in belonging if grant.who else [()]:
            for needed in self._with_tier(grant.tier, memberships):
                last_day = min((one.last_day for one in needed), default=END)
                if not grant.since or self._was_told(grant.since, last_day):
                    yield AccessReason(last_day, grant, needed)

    def _with_tier(self, tier: str, memberships: tuple[Membership, ...]) -> Iterator[tuple[Membership, ...]]:
        reach = self.view.config.tiers.reach
        if not tier or tier in reach(held for one in memberships for held in one.tiers):
            yield memberships
        else:
            yield from (
                (*memberships, one) for one in self.memberships if not one.group and tier in reach(one.tiers)
            )

    def _was_told(self, since: str, last_day: int) -> bool:
        try:
            date = self.view.calendar.parse(since)
        except DateError:  # It belongs to another setting's calendar.
            return False
        return replace(self.clock, today=min(last_day, self.clock.today)).has_come(date)


def _clock_at(view: View, at: Date | None) -> Visibility:
    """Returns a visibility that hides all secrets, and all that comes after a time."""
    now = view.calendar.now
    lenient = at is not None and now is not None and at.latest >= now.latest
    subjects, objects = view.ontology.needing_existence
    deeds = {name for name, relation in view.ontology.relations.items() if relation.spec.deed}
    mode = VisibilityMode(True, True, at is not None, lenient, needing_existence=(subjects | deeds, objects))
    return Visibility(mode, today=at.latest if at else END)


def of_tier(view: View, tier: str | None, at: Date | None) -> CharacterAccess:
    return CharacterAccess(view, _clock_at(view, at), [Membership(None, None, [tier], END)] if tier else [])


def of_character(view: View, character: Entity, at: Date | None) -> CharacterAccess:
    clock = _clock_at(view, at)
    memberships = [Membership(None, character, [], END)]
    # A group stands for any member, and its own rank and allegiances are not theirs.
    if not _is_group(view, character):
        groups = view.links(character.key, view.ontology.relations[MEMBER_OF])
        tiers = (fact for fact in view.values([character.key]) if snake(fact.predicate) == TIER)
        memberships += _memberships(view, clock, [*tiers, *groups])
    return CharacterAccess(view, clock, memberships)


def _is_group(view: View, entity: Entity) -> bool:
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


def _memberships(view: View, clock: Visibility, facts: Iterable[Fact]) -> Iterator[Membership]:
    for fact in facts:
        if fact.is_relation and view.entities.is_ambiguous(fact.object):
            continue
        group = view.entities[fact.object] if fact.is_relation else None
        # The member's own birth is left out: a vague one must not keep them from their faction.
        begun = all(clock.has_come(date) for date in (fact.window.start, group and group.born) if date)
        if begun and (pieces := view.pieces(_without_future_end(fact, clock))):
            so_far = [piece for piece in pieces[1:] if not piece.start or clock.has_come(piece.start)]
            tiers = fact.qualifiers.get(TIER, []) if group else [fact.value]
            yield Membership(fact, group, tiers, _last_day(view, clock, [pieces[0], *so_far][-1]))


def _without_future_end(fact: Fact, clock: Visibility) -> Fact:
    """Drops an end that is still to come, so that an earlier death can cut the membership short."""
    start, end = fact.window
    return fact._replace(window=Window(start, None)) if end and end.earliest > clock.today else fact


def _last_day(view: View, clock: Visibility, window: Window) -> int:
    """Returns a membership's last day. A vague end counts as its earliest, so that doubt reveals nothing."""
    start, end = window
    if end is None or end.earliest > clock.today:
        return END
    if view.calendar.years_between(end, end) is not None:  # It lies within one year.
        return end.latest
    return max(end.earliest, start.latest if start and start.latest != END else BEGINNING)
