"""Images in answers: those of an entity, and those that a search finds."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence

from lore_engine.model.names import slug
from lore_engine.queries import render
from lore_engine.queries.paging import Answer, Json, Page
from lore_engine.queries.search import words_of
from lore_engine.view.images import ImageUrls, VisibleImage, every_image, images_of, images_with
from lore_engine.view.view import View


class AnswerWithImages(Answer):
    """A result that also lists the blobs of its images, for a client that can show them."""

    def __init__(self, result: Json, blobs: Sequence[str]) -> None:
        super().__init__(result)
        self.blobs = blobs


def recall(view: View, links: ImageUrls, name: str, page: Page) -> Json:
    entity = view.entities.asked(name)
    return _listed(view, links, images_of(view, entity.key), page, {"entity_id": entity.id})


def by_caption(view: View, links: ImageUrls, query: str, page: Page) -> Json:
    every = every_image(view)
    return _listed(view, links, [every[place] for place in _by_words(view, every, query)], page, {})


def by_meaning(view: View, links: ImageUrls, query: str, page: Page) -> Json:
    """Lists images by semantic search, and then those that only share a word, so it works without a model."""
    every = every_image(view)
    # An image with nothing said of it has no meaning to be near.
    described = [place for place, shown in enumerate(every) if shown.fact.value]
    nearest, coverage, _ = view.meaning.rank(query, [every[place].fact.value for place in described])
    places = dict.fromkeys([*(described[index] for index, _ in nearest), *_by_words(view, every, query)])
    return _listed(view, links, [every[place] for place in places], page, {"meaning": coverage.as_json()})


def among(view: View, links: ImageUrls, claim_ids: Collection[int]) -> list[Json]:
    return rendered(view, links, images_with(view, claim_ids))


def rendered(view: View, links: ImageUrls, images: Sequence[VisibleImage]) -> list[Json]:
    known = view.entities.load(key for shown in images for key in shown.entities)
    return [
        {
            "id": shown.id,
            "caption": shown.caption,
            "era": shown.era,
            "tags": list(shown.tags),
            "url": links.url(view, shown.blob),
            "entities": sorted(filter(None, (known[key].id for key in shown.entities if key in known))),
            "sources": render.cited(citations),
        }
        for shown, citations in zip(images, view.sources([shown.fact for shown in images]), strict=True)
    ]


def _listed(view: View, links: ImageUrls, images: Sequence[VisibleImage], page: Page, rest: Json) -> Json:
    chosen: list[VisibleImage] = []

    def render_chosen(some: Sequence[VisibleImage]) -> list[Json]:
        chosen.extend(some)
        return rendered(view, links, some)

    listed = page.take(images, render_chosen)
    result = page.finish(rest | {"images": listed, "total": len(images)})
    return AnswerWithImages(result, [shown.blob for shown in chosen[: len(listed)]])


def _by_words(view: View, images: Sequence[VisibleImage], query: str) -> list[int]:
    """Returns the positions of the images whose text or entities have any of the words. Rare words count more."""
    place_of = {claim.id: place for place, shown in enumerate(images) for claim in shown.fact.claims}
    scores: dict[int, float] = defaultdict(float)
    for word in filter(None, words_of(query)):
        holders = {place_of[claim] for claim in view.prose.ids_with(word) if claim in place_of}
        holders |= _by_name(view, images).get(word, set())
        for place in holders:
            scores[place] += math.log(1 + len(images) / len(holders))
    phrase = slug(query)
    return sorted(
        scores, key=lambda place: (phrase not in slug(images[place].caption), -scores[place], place)
    )


def _by_name(view: View, images: Sequence[VisibleImage]) -> dict[str, set[int]]:
    """Maps each word in the depicted entities' names to the positions of their images."""

    def compute() -> dict[str, set[int]]:
        known = view.entities.load(key for shown in images for key in shown.entities)
        places = defaultdict(set)
        for place, shown in enumerate(images):
            names = (name for key in shown.entities if key in known for name in known[key].known_as.names)
            for word in (word for name in names for word in slug(name).split("_")):
                places[word].add(place)
        return places

    return view.cached("images by name", compute)
