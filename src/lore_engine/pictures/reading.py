"""Reading no more of a hub than a picture has use for."""

from collections.abc import Iterable
from itertools import islice

from lore_engine.time.date import END
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View, moment

MOST_READ = 1000


def first(facts: Iterable[Fact]) -> list[Fact]:
    return list(islice(facts, MOST_READ))


def ties(view: View, entity: Entity, *relations: str) -> list[Fact]:
    """An entity's facts of some relations, each of which may be given by its inverse name."""
    if view.cast.is_ambiguous(entity.key):  # It stands for several, whose ties must not be mixed.
        return []
    found = []
    for relation, inverse in map(view.ontology.relation, relations):
        found += first(
            view.links(None, relation, entity.key) if inverse else view.links(entity.key, relation)
        )
    return [fact for fact in found if fact.subject != fact.object]


def related(view: View, entity: Entity, *relations: str) -> list[Entity]:
    keys = list(dict.fromkeys(fact.other(entity.key) for fact in ties(view, entity, *relations)))
    known = view.cast.load(keys)
    return [known[key] for key in keys]


def eldest_first(entities: Iterable[Entity]) -> list[Entity]:
    distinct = {entity.key: entity for entity in entities}.values()
    return sorted(distinct, key=lambda one: (moment(one.born) if one.born else END, one.name(), one.key))


def more(count: int, cut_short: bool) -> str:
    return f"and {count:,}{'+' if cut_short else ''} more"
