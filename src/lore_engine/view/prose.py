"""The passages that one viewer can read."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from lore_engine.model.passage import Passage
from lore_engine.store.prose import Outline
from lore_engine.store.rows import ClaimRow, read_detail
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact, fold
from lore_engine.view.view import View


def passage(fact: Fact) -> Passage:
    return Passage.stored(fact.value, read_detail(fact.claims[0].detail).qualifiers)


def passages_of(view: View, owners: Collection[int]) -> list[Fact]:
    """In the order of their sources."""
    return view.as_written(fold(list(view.prose.of(owners)), view.ontology))


def passages_mentioning(view: View, entity: int) -> list[Fact]:
    """Those of others that link to an entity or name it, in the order of their sources."""
    rows: Iterable[ClaimRow] = (row for row in view.prose.mentioning(entity) if row.subject != entity)
    return view.as_written(fold(list(rows), view.ontology))


def mentioned_in(view: View, passages: Sequence[Fact]) -> list[list[Entity]]:
    """For each passage, the entities that it links to or names."""
    keys: dict[int, set[int]] = defaultdict(set)
    for claim, entity in view.prose.mentioned([fact.claims[0].id for fact in passages]):
        keys[claim].add(entity)
    known = view.cast.load(set().union(*keys.values()))
    found = ([known[key] for key in keys[fact.claims[0].id] if key in known] for fact in passages)
    return [sorted(entities, key=lambda entity: entity.card.ids) for entities in found]


def passages_by_id(view: View, claim_ids: Sequence[int]) -> list[Fact]:
    facts = {
        claim.id: fact._replace(claims=[claim]) for fact in view.facts_of(claim_ids) for claim in fact.claims
    }
    return [facts[claim] for claim in claim_ids]


def outlines(view: View) -> Mapping[int, Outline]:
    """Every visible passage, by its claim's id."""
    return view.remembered("outlines", lambda: {outline.id: outline for outline in view.prose.outlines()})


def passages_with(view: View, word: str) -> set[int]:
    visible = outlines(view)
    return visible.keys() & view.prose.ids_with(word) if visible else set()
