"""Which characters appear in which scenes, worked out once for each view."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lore_engine.view.entity import Entity
from lore_engine.view.secrecy.access import present_in
from lore_engine.view.story.scenes import Appearance, appearances, perhaps_in, witnessed
from lore_engine.view.view import View

NAMED, PRESENT, VIEWPOINT = ROLES = ("named", "present", "viewpoint")
"""How much of a scene someone has, from least to most."""


class Character(NamedTuple):
    """Someone who is in a story, with their scenes in telling order."""

    entity: Entity
    appearances: Sequence[Appearance]


def characters(view: View) -> Sequence[Character]:
    """The people and creatures that any scene names, and whoever else one lists. The most often seen come first."""

    def gather() -> list[Character]:
        scenes = witnessed(view).scenes
        listed = {key for scene in scenes for key in present_in(view, scene)}
        found = (
            Character(entity, list(appearances(view, entity)))
            for entity in perhaps_in(view, scenes)
            if entity.key in listed
            or any(entity.is_a(kind, view.ontology) for kind in ("Person", "Creature"))
        )
        seen = (one for one in found if one.appearances)
        return sorted(seen, key=lambda one: (-len(one.appearances), one.entity.name()))

    return view.cached_index("characters", gather)


def cast_by_scene(view: View) -> Mapping[int, Sequence[Entity]]:
    """Each scene's characters, the most often seen so far first. So no later chapter changes its page."""

    def gather() -> dict[int, list[Entity]]:
        ranked = [
            (one.scene.index, earlier, character.entity)
            for character in characters(view)
            for earlier, one in enumerate(character.appearances)
        ]
        cast = defaultdict(list)
        for index, _, entity in sorted(ranked, key=lambda one: (-one[1], one[2].name())):
            cast[index].append(entity)
        return dict(cast)

    return view.cached_index("cast by scene", gather)


def role_in(view: View, entity: Entity, appearance: Appearance) -> str:
    pov = view.story.entity(appearance.scene.pov)
    return VIEWPOINT if pov and pov.key == entity.key else PRESENT if appearance.is_present else NAMED
