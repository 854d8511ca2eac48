"""The scenes and notes that mention an entity."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.queries.search import snippet
from lore_engine.story.scene import Scene
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import nobody, passage, passages_by_id
from lore_engine.view.story.scenes import address_of, appearances
from lore_engine.view.view import View

_LONGEST_TEXT = 160
_MOST_SOURCES = 3


class Backlink(NamedTuple):
    """A scene, or the key of a note's entity, with the claims of its passages that have the mention."""

    place: Scene | int
    passages: Sequence[int]


def backlinks(view: View, entity: Entity, at: Date | None) -> list[Backlink]:
    """Returns the scenes, the latest first, and then the notes, those with the most mentions first."""
    if not view.prose.any():
        return []
    return view.cached(
        ("backlinks", entity.key, at), lambda: [*_in_scenes(view, entity, at), *_in_notes(view, entity, at)]
    )


def _in_scenes(view: View, entity: Entity, at: Date | None) -> list[Backlink]:
    found = list(appearances(view, entity)) if view.story.exists else []
    return [
        Backlink(one.scene, [] if one.passage is None else [one.passage])
        for one in reversed(found)
        if not (at and at.certainly_before(view.story.period(one.scene)))
    ]


def _in_notes(view: View, entity: Entity, at: Date | None) -> list[Backlink]:
    by_owner: dict[int, list[int]] = defaultdict(list)
    others = (entity.key, nobody(view))
    for fact in view.singly(view.prose.mentioning(entity.key)):
        if fact.subject not in others and fact.may_hold(at):
            by_owner[fact.subject].append(fact.claims[0].id)
    return [Backlink(*pair) for pair in sorted(by_owner.items(), key=lambda pair: (-len(pair[1]), pair[0]))]


def rendered(view: View, entity: Entity, links: Sequence[Backlink], at: Date | None) -> list[Json]:
    """Renders each backlink with the words around its first mention."""
    found = passages_by_id(view, [claim for link in links for claim in link.passages])
    texts = view.as_written(sorted(found, key=lambda fact: fact.value))
    order = {fact.claims[0].id: place for place, fact in enumerate(texts)}
    sources = view.sources(texts)
    view.entities.load(link.place for link in links if isinstance(link.place, int))
    rows = []
    for place, claims in links:
        if isinstance(place, Scene):
            row: Json = {"scene": address_of(view, place), "title": place.title or None}
        else:
            row = render.brief(view.entities[place], at) | {"mentions": len(claims)}
        if own := sorted(order[claim] for claim in claims):
            cited = render.cited(citation for one in own[:_MOST_SOURCES] for citation in sources[one])
            row |= _excerpt(texts[own[0]], entity) | {"sources": cited}
        rows.append(row)
    return rows


def _excerpt(fact: Fact, entity: Entity) -> Json:
    text = snippet(fact.value, " ".join(entity.known_as.names), _LONGEST_TEXT)
    return {"heading": " > ".join(passage(fact).headings), "text": text}
