"""The passages that one viewer can read."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from lore_engine.model.binding import entity_key
from lore_engine.model.claim import PASSAGE
from lore_engine.model.passage import NOBODY, Passage
from lore_engine.store.rows import ClaimRow, read_detail
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact, fold
from lore_engine.view.view import View


def passage(fact: Fact) -> Passage:
    return Passage.stored(fact.value, read_detail(fact.claims[0].detail).qualifiers)


def nobody(view: View) -> int:
    """The key that stands for the owner of a chapter's passages."""
    return entity_key(view.setting.id, NOBODY)


def is_of_chapter(view: View, passage: Fact) -> bool:
    return passage.subject == nobody(view)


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


def every_passage(view: View) -> list[int]:
    """The claim ids of those that are visible."""
    return [text.id for text in view.prose.texts([PASSAGE])]
