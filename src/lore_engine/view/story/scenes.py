"""The scenes that one viewer is told of, and who appears in them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from lore_engine.model.name_finder import NameFinder, identifying_parts
from lore_engine.model.names import slug
from lore_engine.model.words import WORD
from lore_engine.story.outline import Outline
from lore_engine.story.scene import Said, Scene
from lore_engine.view import passages
from lore_engine.view.cache import SharedCache
from lore_engine.view.entity import Entity
from lore_engine.view.secrecy.access import present_in
from lore_engine.view.view import View

_MOST_TRACES = 500
_MOST_NAMESAKES = 20


class Appearance(NamedTuple):
    """A scene that has an entity in it."""

    scene: Scene
    is_present: bool
    """The scene lists it, as one who is there or as its place."""
    passage: int | None
    """The first that names it."""


def witnessed(view: View) -> Outline:
    """Returns the scenes to tell a viewer of, with only the text that they may read.

    A character may date things by any scene that has begun, but is told only of those that they were in.
    """
    if not view.story.exists:
        return Outline()
    outline, attended = view.story.outline, view.story.attended
    if not view.visibility.mode.restricted:
        return outline
    return view.cached_index(
        "witnessed",
        lambda: outline.known(
            view.visible(outline.claims), lambda scene: attended is None or scene.index in attended
        ),
    )


def address_of(view: View, scene: Scene) -> str:
    return view.story.outline.address([scene])


def name_in_scene(view: View, said: Said | None) -> str | None:
    """Returns the name that a scene's key stands for. One that means nobody is shown only to the author."""
    if entity := view.story.entity(said):
        return entity.name()
    return said.text if said and not view.visibility.mode.restricted else None


def when_of(view: View, scene: Scene) -> str | None:
    """Returns a scene's `when` as written, unless it names something that is hidden."""
    if not scene.when:
        return None
    story = view.story
    # The scenes that share their chapter's `when` have it read once, for the first of them.
    sharing = (story.outline.at(index) for index in range(scene.index, scene.chapter - 1, -1))
    for one in sharing:
        if one and one.when == scene.when and (phrase := story.chronology.whens.get(one.index)):
            return story.solved.dated(scene.when.text, phrase).label
    return None if view.visibility.mode.restricted else story.outline.unpinned(scene.when.text)


def listed_in(view: View, scene: Scene) -> set[int]:
    """Returns who was in a scene, and its place."""
    place = view.story.entity(scene.where)
    return present_in(view, scene) | ({place.key} if place else set())


def appearances(view: View, entity: Entity) -> Iterator[Appearance]:
    """Yields, in telling order, the scenes that list an entity or name it. Unplayed sessions are only plans."""
    outline, scene_of = witnessed(view), scenes_of_passages(view)
    listing = scenes_listing(view, entity.key)
    kept = view.cached_index("traces", lambda: SharedCache(_MOST_TRACES))
    whole, perhaps, parts, finder = kept.get_or_compute(entity.key, lambda: _traces(view, entity))

    def names_it(claim: int) -> bool:
        if claim in whole or claim not in perhaps:
            return claim in whole
        return not parts.isdisjoint(finder.names_in(passages.passages_by_id(view, [claim])[0].value))

    for index in sorted(listing | {scene_of[claim] for claim in whole | perhaps if claim in scene_of}):
        scene = outline.at(index)
        if scene and not scene.is_unplayed:
            passage = next(filter(names_it, text_of(scene)), None)
            if passage is not None or index in listing:
                yield Appearance(scene, index in listing, passage)


def _traces(view: View, entity: Entity) -> tuple[set[int], set[int], set[str], NameFinder]:
    """Returns the passages that name an entity whole, those that may by a part of its name, and its `_own_parts`."""
    parts, finder = _own_parts(view, entity)
    perhaps = {int(claim) for part in parts for claim in view.prose.uses(slug(part)).split()}
    return {row.id for row in view.prose.mentioning(entity.key)}, perhaps, parts, finder


def scenes_listing(view: View, key: int) -> set[int]:
    """Returns the indexes of the scenes that list an entity."""

    def build() -> dict[int, set[int]]:
        listing = defaultdict(set)
        for scene in witnessed(view).scenes:
            for listed in listed_in(view, scene):
                listing[listed].add(scene.index)
        return listing

    return view.cached_index("scenes listing", build).get(key, set())


def perhaps_in(view: View, scenes: Sequence[Scene]) -> list[Entity]:
    """Returns every entity that appears in some scenes, and perhaps some namesakes."""
    texts = passages.passages_by_id(view, [claim for scene in scenes for claim in text_of(scene)])
    keys = {key for scene in scenes for key in listed_in(view, scene)}
    keys.update(entity.key for named in passages.mentioned_in(view, texts) for entity in named)
    for word in {word for text in texts for word in _capitalised(text.value)}:
        bearers = partial(view.entities.with_words, [word], _MOST_NAMESAKES)
        keys.update(view.remembered(("named with", word), bearers))
    known = view.entities.load(keys)
    return sorted((known[key] for key in keys if key in known), key=lambda entity: entity.known_as.ids)


@lru_cache(maxsize=4096)
def _capitalised(text: str) -> frozenset[str]:
    """Returns the slugs of the words that may be names. A site by chapter asks again at every later chapter."""
    return frozenset(slug(word) or word for word in set(WORD.findall(text)) if not word.islower())


def text_of(scene: Scene) -> tuple[int, ...]:
    return *scene.shared, *scene.passages


def scenes_of_passages(view: View) -> dict[int, int]:
    """Returns the index of each passage's scene, by the passage's claim."""
    return view.cached_index(
        "scene of passage",
        lambda: {claim: scene.index for scene in witnessed(view).scenes for claim in text_of(scene)},
    )


def _own_parts(view: View, entity: Entity) -> tuple[set[str], NameFinder]:
    """Returns the parts of a name that mean this person alone, and a finder that tells them from longer names."""
    own, longer = set[str](), set[str]()
    for part in _parts(entity):
        keys = set(view.entities.with_words([slug(part)], _MOST_NAMESAKES)) - {entity.key}
        known = view.entities.load(keys)
        others = [known[key] for key in keys if key in known]
        if not any(part in (*_parts(other), *other.known_as.names) for other in others):
            own.add(part)
            longer.update(name for other in others for name in other.known_as.names)
    return own, NameFinder(own | longer)


def _parts(entity: Entity) -> set[str]:
    return {part for name in entity.known_as.names for part in identifying_parts(name, entity.known_as.types)}
