"""A viewer's entities and facts, as the points of a Cognee dataset."""

from collections.abc import Iterator
from typing import NamedTuple
from uuid import NAMESPACE_OID, uuid5

from lore_engine.bridges.copy import Copy
from lore_engine.export.extract import Extract, Profile
from lore_engine.export.sentences import relation_sentence, value_sentence
from lore_engine.model.claim import ID, NAME, RESERVED_PREFIX
from lore_engine.queries import render
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.view import View


class Point(NamedTuple):
    """A fact is one too: Cognee keeps one edge for a pair and a relation, and a pair may have many windows."""

    id: str
    name: str
    """What Cognee embeds."""
    description: str
    ends: dict[str, str]
    """For a fact, the ids of its `subject` and `object`."""
    details: dict[str, str]
    """The properties of the edges to those."""


def points(extract: Extract, copy: Copy) -> Iterator[Point]:
    """An entity comes before its facts."""
    for view in extract.views():
        for profile in extract.profiles(view, prose=False):
            yield _entity(copy, view, profile)
        undefined: set[int] = set()
        for facts in extract.links(view):
            for fact, citations in zip(facts, view.sources(facts), strict=True):
                for party in (view.cast[fact.subject], view.cast[fact.object]):
                    if not party.defined and party.key not in undefined:
                        undefined.add(party.key)
                        yield _entity(copy, view, Profile(party, [], []))
                yield _fact(copy, view, fact, render.cited(citations))


def _entity(copy: Copy, view: View, profile: Profile) -> Point:
    name = profile.entity.name(view.calendar.now)
    told = (
        value_sentence(view, fact)
        for fact in profile.values
        if fact.predicate != ID
        and not fact.predicate.startswith(RESERVED_PREFIX)
        and (fact.predicate, fact.value) != (NAME, name)
    )
    return Point(_entity_id(copy, view, profile.entity), name, " ".join([f"{name}.", *told]), {}, {})


def _fact(copy: Copy, view: View, fact: Fact, sources: list[str]) -> Point:
    sentence = relation_sentence(view, fact)
    parties = {"subject": fact.subject, "object": fact.object}
    ends = {role: _entity_id(copy, view, view.cast[key]) for role, key in parties.items()}
    window = zip(("valid_from", "valid_until"), fact.window, strict=True)
    details = {"relation": fact.predicate} | {f"lore_{end}": date.label for end, date in window if date}
    description = f"{sentence} Sources: {', '.join(sources)}" if sources else sentence
    return Point(_id(copy, view, id_of(view, fact), *ends.values()), sentence, description, ends, details)


def _entity_id(copy: Copy, view: View, entity: Entity) -> str:
    return _id(copy, view, entity.id or f"?{entity.name()}")


def _id(copy: Copy, view: View, *parts: str) -> str:
    return str(uuid5(NAMESPACE_OID, copy.key(view.setting.id, *parts)))
