"""The entities that a character has reason to know all about: their places, groups, kin, events and things."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import mentioned_in, passages_of
from lore_engine.view.secrecy.access import is_group
from lore_engine.view.view import View

_PLACES = ("Location", "Plane", "Nation")
LIVING = ("LIVES_IN", "LOCATED_IN", "HEADQUARTERED_IN")

_MOST_LINKS = 200
_MOST_HOLDERS = 40
_STAYING = ("BORN_IN", "VISITED", "EXILED_FROM", "RULED", "EXISTS_IN", "OPERATES_IN", "DISCOVERED")
_BELONGING = ("MEMBER_OF", "OF_CULTURE", "OF_SPECIES")
_SERVING = ("LEADS", "SERVES", "FOUNDED", "COMMANDED", "CONTROLS", "WORSHIPS", "PRACTICES", "HOLDS_TITLE")
_TAKING_PART = ("PARTICIPATED_IN", "FOUGHT_IN", "WITNESSED", "WON", "SIGNED")
_OWNING = ("POSSESSES", "OWNS", "CREATED", "WROTE", "STOLE", "CASTS")
_CLOSE = ("FRIEND_OF", "LOVER_OF", "BETROTHED_TO", "MENTOR_OF", "GUARDIAN_OF", "RELATED_TO")
_HOLDING = (*LIVING[1:], "PART_OF", "CAPITAL_OF", "LAYER_OF", "BRANCH_OF")


class Tie(NamedTuple):
    """Why a character knows about an entity."""

    why: str
    has_note: bool = True
    """Whether they know its prose too. A friend's note holds much that a friend is never told."""
    is_standing: bool = False
    """Whether it says where they live or belong."""


def ties_of(view: View, key: int) -> dict[int, Tie]:
    """Returns a character's ties, by entity. Of several to one entity, the nearest counts."""
    links = list(islice(view.links_of(key), _MOST_LINKS))
    view.entities.load(fact.other(key) for fact in links)
    direct = [(fact.other(key), tie) for fact in links if (tie := _tie(view, key, fact))]
    if not any(fact.predicate in LIVING and fact.subject == key for fact in links):
        direct += _homes_in_prose(view, key)
    ties = {key: Tie("It is about them.")}
    nearest_first = sorted(direct, key=lambda pair: (not pair[1].is_standing, not pair[1].has_note))
    for other, tie in (*_kin(view, key), *nearest_first):
        ties.setdefault(other, tie)
    for other, tie in _holders(view, [other for other, tie in nearest_first if tie.is_standing]):
        ties.setdefault(other, tie)
    return ties


def is_place(view: View, entity: Entity) -> bool:
    return any(entity.is_a(kind, view.ontology) for kind in _PLACES)


def _tie(view: View, key: int, fact: Fact) -> Tie | None:
    other, relation, now = view.entities[fact.other(key)], fact.predicate, view.calendar.now
    name, is_theirs = other.name(now), fact.subject == key
    is_over = not fact.may_hold(now)
    if is_theirs and relation in LIVING:
        return Tie(f"They {'have lived' if is_over else 'live'} in {name}.", is_standing=True)
    if is_theirs and relation in _BELONGING:
        return Tie(
            f"They {'belonged' if is_over else 'belong'} to {name}.", is_standing=relation == _BELONGING[0]
        )
    if is_theirs and (relation in _TAKING_PART or other.is_a("Event", view.ontology)):
        return Tie(f"They took part in {name}.")
    if is_theirs and relation in _OWNING:
        return Tie(f"{name} is or was theirs.", is_standing=is_place(view, other))
    if is_theirs and relation in _STAYING:
        return Tie(f"They have been in {name}.", is_standing=relation in ("BORN_IN", "RULED"))
    if relation in _CLOSE:
        return Tie(f"They are close to {name}.", has_note=False)
    if relation in (_SERVING if is_theirs else ("EMPLOYS",)):
        is_body = is_group(view, other) or is_place(view, other)
        return Tie(f"They have dealings with {name}.", has_note=is_body, is_standing=is_body)
    return None


def _homes_in_prose(view: View, key: int) -> Iterator[tuple[int, Tie]]:
    """Yields the place in a note's opening words, as in `A ferryman in Eelby`, for one who has no home on record."""
    opening = passages_of(view, [key])[:1]
    for fact, named in zip(opening, mentioned_in(view, opening), strict=True):
        sentence = re.split(r"(?<=[.!?])\s", fact.value, maxsplit=1)[0]
        for place in (one for one in named if is_place(view, one) or not one.types):
            names = "|".join(map(re.escape, place.known_as.names))
            if re.search(rf"\b(?:in|at|of|from) (?:the )?(?:{names})\b", sentence, re.IGNORECASE):
                yield place.key, Tie(f"Their own note places them in {place.name()}.", is_standing=True)


def _kin(view: View, key: int) -> Iterator[tuple[int, Tie]]:
    """Yields kin within two steps, such as a grandmother or a brother-in-law. Only the nearest share their notes."""
    seen, front = {key}, {key}
    for is_nearest in (True, False):
        links = view.kin_links(front) if front else []
        front = {end for fact in links for end in (fact.subject, fact.object)} - seen
        seen |= front
        known = view.entities.load(front)
        for other in sorted(front):
            yield other, Tie(f"{known[other].name(view.calendar.now)} is their kin.", has_note=is_nearest)


def _holders(view: View, own: list[int]) -> Iterator[tuple[int, Tie]]:
    """Yields the places and groups that hold a character's own, from the nearest outward."""
    now, reached = view.calendar.now, list(dict.fromkeys(own))
    for inner in islice(reached, _MOST_HOLDERS):
        for fact in islice(view.links(inner, at=now), _MOST_LINKS):
            if fact.predicate in _HOLDING and fact.object not in reached:
                reached.append(fact.object)
                outer, held = (view.entities[one].name(now) for one in (fact.object, inner))
                yield fact.object, Tie(f"They know {held}, which is in {outer}.")
