"""Where a character stands at a time, and so which secrets are open to them."""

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
from lore_engine.view.view import View

MEMBER_OF, TIER = "MEMBER_OF", "tier"
_GROUPS = ("Faction", "Lineage", "Culture")


class Membership(NamedTuple):
    """A tier that someone has held, or a group that they have belonged to."""

    fact: Fact | None
    """None for being oneself."""
    group: Entity | None
    tiers: list[str]
    last_day: int
    """Someone who has left keeps what had begun by this day."""


class AccessReason(NamedTuple):
    """How someone is let into a secret."""

    last_day: int
    grant: Grant
    ties: tuple[Membership, ...]


@dataclass(frozen=True)
class CharacterAccess:
    """It is worked out from what `view` can see, so a viewer who asks as a character learns nothing by it."""

    view: View
    clock: Visibility
    """A sight that knows the time, and no secrets."""
    ties: list[Membership]

    def visibility(self, audiences: Mapping[int, Audience]) -> Visibility:
        ways = {key: self.ways_into(audience) for key, audience in audiences.items()}
        known = {key: min(way.last_day for way in found) for key, found in ways.items() if found}
        familiar = {tie.group.key: tie.group for tie in self.ties if tie.group}
        undefined = {key: entity.known_as.ids[0] for key, entity in familiar.items() if not entity.defined}
        facts = [fact for fact in self.view.values(familiar) if fact.predicate == ID]
        facts += [tie.fact for tie in self.ties if tie.group and tie.fact]
        own = frozenset(claim.id for fact in facts for claim in fact.claims)
        return replace(
            self.clock, audiences=known, familiar=frozenset(familiar), own=own, undefined=undefined
        )

    def clearance(self) -> Clearance:
        reach = self.view.config.tiers.reach
        held = [tier for tie in self.ties if not tie.group for tier in tie.tiers]
        within: dict[int, frozenset[str]] = {}
        for tie in self.ties:
            if tie.group:
                within[tie.group.key] = within.get(tie.group.key, frozenset()) | reach([*held, *tie.tiers])
        highest = max(sorted(held), key=lambda tier: len(reach([tier])), default=PUBLIC_TIER)
        until = min((tie.last_day for tie in self.ties), default=END)
        lasting = [tie for tie in self.ties if tie.last_day == END]
        since_then = replace(self, ties=lasting).clearance() if until != END else None
        return Clearance(reach(held), within, highest, until, since_then)

    def ways_into(self, audience: Audience) -> list[AccessReason]:
        """The best way into each of an audience's secrets; or none at all, if any of them is shut."""
        ways = []
        for secret in sorted(audience, key=sorted):
            found = (way for grant in sorted(secret) for way in self._ways(grant))
            if (best := max(found, key=lambda way: way.last_day, default=None)) is None:
                return []
            ways.append(best)
        return ways

    def _ways(self, grant: Grant) -> Iterator[AccessReason]:
        belonging = [(tie,) for tie in self.ties if tie.group and _names(self.view, grant.who, tie.group)]
        for ties in belonging if grant.who else [()]:
            for needed in self._with_tier(grant.tier, ties):
                last_day = min((tie.last_day for tie in needed), default=END)
                if not grant.since or self._was_told(grant.since, last_day):
                    yield AccessReason(last_day, grant, needed)

    def _with_tier(self, tier: str, ties: tuple[Membership, ...]) -> Iterator[tuple[Membership, ...]]:
        reach = self.view.config.tiers.reach
        if not tier or tier in reach(held for tie in ties for held in tie.tiers):
            yield ties
        else:
            yield from ((*ties, tie) for tie in self.ties if not tie.group and tier in reach(tie.tiers))

    def _was_told(self, since: str, last_day: int) -> bool:
        try:
            date = self.view.calendar.parse(since)
        except DateError:  # It belongs to another setting's calendar.
            return False
        return replace(self.clock, today=min(last_day, self.clock.today)).has_come(date)


def clock_at(view: View, at: Date | None) -> Visibility:
    now = view.calendar.now
    lenient = at is not None and now is not None and at.latest >= now.latest
    subjects, objects = view.ontology.needing_existence
    deeds = {name for name, relation in view.ontology.relations.items() if relation.spec.deed}
    mode = VisibilityMode(True, True, at is not None, lenient, needing_existence=(subjects | deeds, objects))
    return Visibility(mode, today=at.latest if at else END)


def of_tier(view: View, tier: str | None, at: Date | None) -> CharacterAccess:
    return CharacterAccess(view, clock_at(view, at), [Membership(None, None, [tier], END)] if tier else [])


def of_character(view: View, character: Entity, at: Date | None) -> CharacterAccess:
    clock = clock_at(view, at)
    ties = [Membership(None, character, [], END)]
    # A group stands for any member, and its own rank and allegiances are not theirs.
    if not is_group(view, character):
        memberships = view.links(character.key, view.ontology.relations[MEMBER_OF])
        tiers = (fact for fact in view.values([character.key]) if snake(fact.predicate) == TIER)
        ties += _ties(view, clock, [*tiers, *memberships])
    return CharacterAccess(view, clock, ties)


def is_group(view: View, entity: Entity) -> bool:
    return any(entity.is_a(kind, view.ontology) for kind in _GROUPS)


def named(view: View, who: str) -> Entity | None:
    """Whom a secret names. As with any reference, a public entity wins its name from secret namesakes."""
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
            (key, view.links(None, relation, key) if inverse else view.links(key, relation)) for key in keys
        )
        keys = {fact.other(key) for key, facts in found for fact in facts}
    return keys


def _ties(view: View, clock: Visibility, facts: Iterable[Fact]) -> Iterator[Membership]:
    for fact in facts:
        if fact.is_relation and view.entities.is_ambiguous(fact.object):
            continue
        group = view.entities[fact.object] if fact.is_relation else None
        # The member's own birth is left out: a vague one must not keep them from their faction.
        begun = all(clock.has_come(date) for date in (fact.window.start, group and group.born) if date)
        if begun and (pieces := view.pieces(_as_it_looks(fact, clock))):
            so_far = [piece for piece in pieces[1:] if not piece.start or clock.has_come(piece.start)]
            tiers = fact.qualifiers.get(TIER, []) if group else [fact.value]
            yield Membership(fact, group, tiers, _last_day(view, clock, [pieces[0], *so_far][-1]))


def _as_it_looks(fact: Fact, clock: Visibility) -> Fact:
    """An end that is still to come decides nothing, and so does not keep a death from cutting a membership short."""
    start, end = fact.window
    return fact._replace(window=Window(start, None)) if end and end.earliest > clock.today else fact


def _last_day(view: View, clock: Visibility, window: Window) -> int:
    """Where the end is vague, the earliest that it can have been, so that doubt reveals nothing."""
    start, end = window
    if end is None or end.earliest > clock.today:
        return END
    if view.calendar.years_between(end, end) is not None:  # It lies within one year.
        return end.latest
    return max(end.earliest, start.latest if start and start.latest != END else BEGINNING)
