"""Reads who is where from the scenes that list them and the facts that place them."""

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence, Set
from functools import cache
from typing import NamedTuple

from lore_engine.checks.geography import Geography, containing
from lore_engine.checks.itinerary import Appearance, Itinerary, offset_of
from lore_engine.story.scene import Said, Scene
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.view import View


class SceneName(NamedTuple):
    """A name under `present`, `pov` or `where` that does not mean just one entity."""

    view: View
    text: str
    meant: Sequence[Entity]
    claims: Sequence[int]


class Cast:
    """Those whom the scenes of one view list, and where."""

    def __init__(self, view: View) -> None:
        self._view, self._geography = view, Geography(view)
        self.meant = cache(self._find_meant)
        # A person who is part of something is not thereby anywhere.
        self._placing = [relation for relation in containing(view.ontology) if relation.name != "PART_OF"]

    def entity(self, name: str, is_place: bool = False) -> Entity | None:
        found = self.meant(name, is_place)
        return found[0] if len(found) == 1 else None

    def unclear_names(self, scenes: Iterable[Scene]) -> list[SceneName]:
        claims: dict[tuple[str, bool], list[int]] = defaultdict(list)
        for scene in scenes:
            for said in filter(None, (*scene.present, scene.where)):
                claims[said.text, said is scene.where].append(said.claim)
        unclear = (name for name in claims if not self.entity(*name))
        return [SceneName(self._view, name[0], self.meant(*name), claims[name]) for name in sorted(unclear)]

    def appearances(
        self, of: Set[int] | None = None, drafted: Container[int] = ()
    ) -> defaultdict[int, list[Appearance]]:
        """Returns the scenes of some entities, or of all. A draft stands in for those whose indexes are `drafted`."""
        found: defaultdict[int, list[Appearance]] = defaultdict(list)
        story = self._view.story
        for scene in story.outline.scenes if story.exists and of != set() else ():
            listed = {entity.key: said for said in scene.present if (entity := self.entity(said.text))}
            if not scene.dream and (keys := listed.keys() if of is None else listed.keys() & of):
                appearance = self._in_scene(scene)._replace(is_draft=scene.index in drafted)
                for key in keys:
                    found[key].append(appearance._replace(claims=(listed[key].claim, *appearance.claims)))
        return found

    def itinerary(self, key: int, scenes: Sequence[Appearance], drafted: Container[int] = ()) -> Itinerary:
        """Adds the dated facts that place an entity to its scenes. `drafted` are the claims that a draft makes."""
        view = self._view
        entity = view.entities[key]
        fitting = (
            one for one in self._placing if view.ontology.fits(entity.known_as.types, one.spec.subjects)
        )
        stays = [
            Appearance(
                fact.window, fact.object, fact=fact, is_draft=any(one.id in drafted for one in fact.claims)
            )
            for relation in fitting
            for fact in view.links(key, relation)
            if any(fact.window) and not view.entities.is_ambiguous(fact.object)
        ]
        return Itinerary(view, self._geography, entity, [*stays, *scenes])

    def _in_scene(self, scene: Scene) -> Appearance:
        story = self._view.story
        date, offset = (
            story.date_of([scene]),
            offset_of(story.chronology.whens.get(scene.index), self._view.calendar),
        )
        place = self.entity(scene.where.text, is_place=True) if scene.where else None
        claims = tuple(said.claim for said in (scene.where, scene.when) if said)
        return Appearance(Window(date, date), place and place.key, scene, None, claims, offset)

    def _find_meant(self, name: str, is_place: bool) -> list[Entity]:
        if is_place:
            return self._view.entities.matching(name, "Location")
        # It must be whoever learns the scene's secrets.
        entity = self._view.story.entity(Said(name, 0))
        return [entity] if entity else self._view.entities.matching(name)
