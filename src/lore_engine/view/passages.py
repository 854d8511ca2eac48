"""The passages that one viewer can read, and the entities that a passage or a question names."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from lore_engine.model.binding import entity_key, link_in
from lore_engine.model.claim import ENTRY, NOBODY, PASSAGE, Passage
from lore_engine.model.layout import Layout, read_layout
from lore_engine.model.name_finder import NameFinder
from lore_engine.model.names import slug
from lore_engine.model.words import WORD, forms
from lore_engine.store.rows import Binding, ClaimRow, read_detail
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact, fold
from lore_engine.view.view import View

_LONGEST_NAME = 10
_WORD = re.compile(r"[^\s.,:;!?\"“”()\[\]{}/\\&–—*_-]+")


def passage(fact: Fact) -> Passage:
    return Passage.stored(fact.value, read_detail(fact.claims[0].detail).qualifiers)


def layout_of(fact: Fact) -> Layout | None:
    """Returns how a note set out a passage or a picture. One from anywhere else has no layout."""
    return read_layout(read_detail(fact.claims[0].detail).layout)


def nobody(view: View) -> int:
    """Returns the key that stands in as the owner of a chapter's passages, which belong to no entity."""
    return entity_key(view.setting.id, NOBODY)


def is_of_chapter(view: View, passage: Fact) -> bool:
    return passage.subject == nobody(view)


def passages_of(view: View, owners: Collection[int]) -> list[Fact]:
    """Returns some entities' own passages, in the order of their sources."""
    return view.as_written(fold(list(view.prose.of(owners)), view.ontology))


def passages_mentioning(view: View, entity: int) -> list[Fact]:
    """Returns other owners' passages that link to an entity or name it, in the order of their sources."""
    rows: Iterable[ClaimRow] = (row for row in view.prose.mentioning(entity) if row.subject != entity)
    return view.as_written(fold(list(rows), view.ontology))


def mentioned_in(view: View, passages: Sequence[Fact]) -> list[list[Entity]]:
    """Returns, for each passage, the entities that it links to or names."""
    keys: dict[int, set[int]] = defaultdict(set)
    for claim, entity in view.prose.mentioned([fact.claims[0].id for fact in passages]):
        keys[claim].add(entity)
    known = view.entities.load(set().union(*keys.values()))
    found = ([known[key] for key in keys[fact.claims[0].id] if key in known] for fact in passages)
    return [sorted(entities, key=lambda entity: entity.known_as.ids) for entities in found]


def referents(view: View, passages: Sequence[Fact]) -> list[dict[str, list[Entity]]]:
    """Returns, for each passage, the entities that each of its names and links may mean to this viewer."""
    rows = sorted(view.prose.references([fact.claims[0].id for fact in passages]))
    known, matching = view.entities.load(entity for _, _, entity, _ in rows), cache(view.entities.matching)
    meant: dict[int, dict[str, list[Entity]]] = defaultdict(dict)
    for claim, text, entity, binding in rows:
        # Only the store knows where a link's path leads, as paths are the author's.
        is_settled = binding == Binding.BOUND or (binding == Binding.CONTESTED and link_in(text))
        meant[claim][text] = [known[entity]] if is_settled and entity in known else matching(text)
    return [meant[fact.claims[0].id] for fact in passages]


def passages_by_id(view: View, claim_ids: Sequence[int]) -> list[Fact]:
    facts = {
        claim.id: fact._replace(claims=[claim]) for fact in view.facts_of(claim_ids) for claim in fact.claims
    }
    return [facts[claim] for claim in claim_ids]


def every_passage(view: View) -> list[int]:
    """Returns the claim ids of all visible passages."""
    return [text.id for text in view.prose.texts([PASSAGE])]


class Word(NamedTuple):
    written: str
    slug: str


class Mentioned(NamedTuple):
    """An entity whose name, alias or id is the words from `start` up to `end`."""

    start: int
    end: int
    entity: Entity


def words_in(text: str) -> list[Word]:
    written = (word.strip("'‘\0") for word in _WORD.findall(text))
    return [Word(word, slug(word)) for word in written if word]


def names_in(text: str) -> set[str]:
    """Returns the slug of every run of words that could be a name, by which to look up its bearers."""
    words = list(WORD.finditer(text))
    slugs = set()
    for first, opening in enumerate(words):
        for closing in words[first : first + _LONGEST_NAME]:
            slugs.add(slug(text[opening.start() : closing.end()]))
        slugs.update(forms(opening[0]))
    return slugs | {f"the_{name}" for name in slugs}


def mentions(view: View, words: list[Word]) -> list[Mentioned]:
    """Returns the entities that some words name, from left to right. A question is often typed in lower case."""
    text = " ".join(word.written for word in words)
    starts = list(accumulate((len(word.written) + 1 for word in words), initial=0))
    bearers: dict[str, dict[int, Entity]] = defaultdict(dict)
    for entities in view.entities.bearing(names_in(text)).values():
        for entity in entities:
            for name in (*entity.known_as.names, *entity.known_as.ids):
                bearers[name][entity.key] = bearers[slug(name)][entity.key] = entity
    mentioned = []
    for found in NameFinder(bearers, any_case=True).find(text):
        named = {key: entity for name in found.names for key, entity in bearers[name].items()}
        start, end = bisect_right(starts, found.start) - 1, bisect_left(starts, found.end)
        mentioned += [
            Mentioned(start, end, one) for one in sorted(named.values(), key=lambda one: one.known_as.ids)
        ]
    return mentioned


def every_entry(view: View) -> list[Fact]:
    """Returns the passages that are entries of a timeline, in the order of their sources."""

    def gather() -> list[Fact]:
        texts = (text for text in view.prose.texts([PASSAGE]) if ENTRY in text.detail)
        ids = [text.id for text in texts if ENTRY in dict(read_detail(text.detail).qualifiers)]
        return view.as_written(passages_by_id(view, ids))

    return view.cached_index("entries", gather)
