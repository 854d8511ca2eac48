"""Ancestors, descendants and bloodlines."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple

from lore_engine.model.kin import BUILT_IN, PARENT, term
from lore_engine.model.problem import UnknownNameError
from lore_engine.queries import render
from lore_engine.queries.entities import of_type
from lore_engine.queries.paging import Json, Page
from lore_engine.time.date import END
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.family import Family
from lore_engine.view.kin_facts import has_siblings
from lore_engine.view.view import View, moment

Direction = Literal["ancestors", "descendants"]

_LINEAGE = "Lineage"


class Relative(NamedTuple):
    """How an ancestor or a descendant is related to a person."""

    generation: int
    link: Fact
    """The fact that leads to them."""


def relatives(view: View, name: str, direction: Direction, generations: int | None, page: Page) -> Json:
    person = view.entities.asked(name)
    kin = walk(view, person.key, direction, generations)
    ordered = sorted(_eldest_first(view, kin), key=lambda entity: kin[entity.key].generation)
    kinship = "parent_of" if direction == "ancestors" else "child_of"

    def rendered(chosen: Sequence[Entity]) -> list[Json]:
        links = [kin[entity.key].link for entity in chosen]
        return [
            _member(entity)
            | {
                "generation": kin[entity.key].generation,
                kinship: view.entities[link.other(entity.key)].name(),
                "sources": render.cited(citations),
            }
            | ({"derived": True} if link.derived else {})
            for entity, link, citations in zip(chosen, links, view.sources(links), strict=True)
        ]

    return page.finish(
        {"person": _member(person), direction: page.take(ordered, rendered), "total": len(kin)}
    )


def walk(
    view: View, person: int, direction: Direction, generations: int | None = None
) -> dict[int, Relative]:
    """Returns a person's ancestors or descendants. One who is related twice counts at the nearer generation."""
    parent_of = view.ontology.relations["PARENT_OF"]
    family = Family(view) if has_siblings(view) else None
    kin: dict[int, Relative] = {}
    front, generation = [person], 0
    while front and generation != generations:
        generation += 1
        previous, front = front, []
        if family:
            family.tree.load(previous)
        for key in previous:
            subject, target = (None, key) if direction == "ancestors" else (key, None)
            for link in chain(view.links(subject, parent_of, target), _by_siblings(family, key, direction)):
                if (other := link.other(key)) != person and other not in kin:
                    kin[other] = Relative(generation, link)
                    front += [] if view.entities.is_ambiguous(other) else [other]
    return kin


def _by_siblings(family: Family | None, person: int, direction: Direction) -> Iterator[Fact]:
    """Yields the links to a person's parents, or children, that come of siblings' sharing their parents."""
    if family:
        is_upward = direction == "ancestors"
        for other, steps in (family.tree.parents if is_upward else family.tree.children)(person).items():
            parent, child = (other, person) if is_upward else (person, other)
            if len(steps) > 1:
                yield family.derive(parent, BUILT_IN[PARENT], child, steps, term(PARENT))


def lineage_of(view: View, name: str, page: Page) -> Json:
    person = view.entities.asked(name)
    lineages = _lineages_of(view, person.key)
    if not lineages:
        blood = {person.key, *walk(view, person.key, "ancestors"), *walk(view, person.key, "descendants")}
        note = "No lineage is recorded for them; these are their ancestors and descendants."
        return _listing(view, {"lineage": None, "lineage_id": None, "note": note}, blood, page)
    # Someone who married into one line was born into another, and the one of their parents comes first.
    inherited = {
        line.key for parent in walk(view, person.key, "ancestors", 1) for line in _lineages_of(view, parent)
    }
    first, *others = sorted(lineages, key=lambda line: (line.key not in inherited, line.known_as.ids))
    head: Json = {"lineage": first.name(), "lineage_id": first.id}
    head |= {"other_lineages": [render.brief(line) for line in others[:20]]} if others else {}
    return _listing(view, head, _members(view, first.key), page)


def list_lineage(view: View, name: str | None, page: Page) -> Json:
    if name:
        return _one_lineage(view, view.entities.asked(name, prefer=_LINEAGE), page)

    def rendered(chosen: Sequence[Entity]) -> list[Json]:
        return [
            {"id": line.id, "name": line.name(), "member_count": len(_members(view, line.key))}
            for line in chosen
        ]

    keys = of_type(view, _LINEAGE, None)
    known = view.entities.load(keys)
    lineages = sorted((known[key] for key in keys), key=lambda line: line.known_as.ids)
    return page.finish({"lineages": page.take(lineages, rendered), "total": len(lineages)})


def _one_lineage(view: View, lineage: Entity, page: Page) -> Json:
    head: Json = {"lineage": lineage.name(), "lineage_id": lineage.id}
    members = _members(view, lineage.key)
    if not lineage.is_a(_LINEAGE, view.ontology):
        advice = "`lineage_of` gives a person's, and leaving out `lineage` lists them all"
        if not members:
            raise UnknownNameError(f'"{lineage.name()}" is not a lineage; {advice}')
        head["note"] = f"It is not a lineage, so its members need not be kin; {advice}."
    return _listing(view, head, members, page)


def _lineages_of(view: View, person: int) -> list[Entity]:
    groups = {fact.object for fact in view.links(person, view.ontology.relations["MEMBER_OF"])}
    return [view.entities[key] for key in groups if view.entities[key].is_a(_LINEAGE, view.ontology)]


def _members(view: View, lineage: int) -> set[int]:
    return {fact.subject for fact in view.links(None, view.ontology.relations["MEMBER_OF"], lineage)}


def _listing(view: View, head: Json, members: set[int], page: Page) -> Json:
    shown = page.take(_eldest_first(view, members), lambda chosen: [_member(entity) for entity in chosen])
    return page.finish(head | {"members": shown, "total": len(members)})


def _eldest_first(view: View, keys: Collection[int]) -> list[Entity]:
    known = view.entities.load(keys)
    people = (known[key] for key in keys)
    return sorted(
        people,
        key=lambda entity: (moment(entity.born) if entity.born else END, entity.known_as.ids, entity.key),
    )


def _member(entity: Entity) -> Json:
    return {
        "id": entity.id,
        "name": entity.name(),
        "born": render.label(entity.born),
        "died": render.label(entity.died),
    }
