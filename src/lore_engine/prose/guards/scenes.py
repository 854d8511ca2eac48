"""Checks what an extractor says of a scene against that scene's text."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from lore_engine.prose.excerpts import text_of_scene
from lore_engine.prose.extractor import DroppedError, Reason, Staging
from lore_engine.prose.guards.dates import stated_when
from lore_engine.prose.guards.parties import Party, PartyFinder
from lore_engine.prose.quotes import QuoteMatcher
from lore_engine.prose.roster import Roster
from lore_engine.story.address import CHAPTER
from lore_engine.story.scene import Scene
from lore_engine.story.telling.records import NO, PRESENT, WHEN, YES
from lore_engine.time.date import DateError
from lore_engine.view.view import View


class SceneKey(NamedTuple):
    """One key of a scene that its text bears out. One that names someone has their `party`."""

    key: str
    text: str
    party: Party | None = None


def scene_meant(view: View, staging: Staging, read: Collection[int | None]) -> tuple[Scene, str]:
    """Returns the scene that an item is about, and its `starts` as the text has it, unless that opens the scene."""
    address = f"{CHAPTER} {staging.scene}" if staging.scene.isdecimal() else staging.scene
    scenes: list[Scene] = []
    with suppress(DateError):
        scenes = [one for one in view.story.outline.find(address) if one.index in read]
    if not scenes or (scenes[1:] and not staging.starts):
        raise DroppedError(Reason.UNKNOWN_SCENE, "give one scene's address, as it was given to you")
    if not staging.starts:
        return scenes[0], ""
    for scene in scenes:
        text = text_of_scene(view, scene)
        for start, end in text.places_of(staging.starts):
            return scene, "" if start == text.spans[0][0] else " ".join(text.text[start:end].split())
    raise DroppedError(Reason.QUOTE_NOT_FOUND, "`starts`")


def keys_borne_out(
    roster: Roster,
    scene: Scene,
    staging: Staging,
    is_cut: bool,
    refuse: Callable[[DroppedError], None],
    drafted: QuoteMatcher | None = None,
) -> Iterator[SceneKey]:
    """Yields an item's keys. One that fails is refused alone. `is_cut` if the item begins a scene within this one."""
    view, text = roster.view, drafted or text_of_scene(roster.view, scene)
    finder = PartyFinder(roster, text, scene)
    named = [("narrator", staging.narrator), ("pov", staging.pov), ("where", staging.where)]
    for key, name in (pair for pair in (*named, *((PRESENT, one) for one in staging.present)) if pair[1]):
        try:
            party = finder.meant(name, "Location" if key == "where" else "Person")
            yield SceneKey(key, party.reference, party)
        except DroppedError as dropped:
            refuse(dropped)
    try:
        if when := stated_when(view, staging.when, text, scene if is_cut else _before(view, scene)):
            yield SceneKey(WHEN, when)
    except DroppedError as dropped:
        refuse(dropped)
    for key, flag in (("flashback", staging.flashback), ("dream", staging.dream)):
        if flag or (is_cut and flag is not None):
            yield SceneKey(key, YES if flag else NO)


def is_settled(roster: Roster, scene: Scene, one: SceneKey) -> bool:
    """Whether canon already gives a scene this key. What the author has stated is never overruled."""
    if one.key != PRESENT:
        return bool(getattr(scene, one.key))
    listed = [member for said in scene.present for member in roster.called(said.text)]
    return bool(one.party and one.party.member in listed) or one.text in (said.text for said in scene.present)


def _before(view: View, scene: Scene) -> Scene | None:
    previous = view.story.outline.at(scene.index - 1)
    return previous if previous and previous.campaign == scene.campaign else None
