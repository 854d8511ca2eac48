"""Reading no more of a hub than a picture has use for."""

from collections.abc import Iterable
from itertools import islice

from lore_engine.model.ontology import Relation
from lore_engine.time.date import END, Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View, moment

MOST_READ = 1000


def first(facts: Iterable[Fact]) -> list[Fact]:
    return list(islice(facts, MOST_READ))


def links(
    view: View, subject: int | None, relation: Relation | None, target: int | None, at: Date | None
) -> list[Fact]:
    """All of them if they are few. Of many, the first that had not ended by the time asked about."""
    facts = first(view.links(subject, relation, target))
    if at and len(facts) == MOST_READ:
        return first(view.links(subject, relation, target, at._replace(latest=END))) or facts
    return facts


def ties(view: View, entity: Entity, *relations: str, at: Date | None = None) -> list[Fact]:
    """An entity's facts of some relations, each of which may be given by its inverse name."""
    if view.cast.is_ambiguous(entity.key):  # It stands for several, whose ties must not be mixed.
        return []
    found = []
    for relation, inverse in map(view.ontology.relation, relations):
        subject, target = (None, entity.key) if inverse else (entity.key, None)
        found += links(view, subject, relation, target, at)
    return [fact for fact in found if fact.subject != fact.object]


def related(view: View, entity: Entity, *relations: str, at: Date | None = None) -> list[Entity]:
    keys = list(dict.fromkeys(fact.other(entity.key) for fact in ties(view, entity, *relations, at=at)))
    known = view.cast.load(keys)
    return [known[key] for key in keys]


def eldest_first(entities: Iterable[Entity]) -> list[Entity]:
    distinct = {entity.key: entity for entity in entities}.values()
    return sorted(distinct, key=lambda one: (moment(one.born) if one.born else END, one.name(), one.key))


def more(count: int, cut_short: bool) -> str:
    return f"and {count:,}{'+' if cut_short else ''} more"
