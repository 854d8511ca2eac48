"""Cuts prose into what one call reads, and tells the model what it needs of the story so far."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple

from lore_engine.ingest.history import waiting_claims
from lore_engine.model.names import slug
from lore_engine.prose.excerpts import Excerpt, joined
from lore_engine.prose.extractor import DroppedError, Introduction, Staging, filled, sort_of
from lore_engine.prose.guards.introductions import member_meant
from lore_engine.prose.roster import Member, Roster
from lore_engine.queries.paging import Json
from lore_engine.story.scene import Scene
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

MOST_PASSAGES = 5
"""About 2,300 tokens, which with the instructions and the reply fits a small model's 8,000."""


class Portion(NamedTuple):
    """Passages that are read together: a stretch of one scene, or one passage of a note."""

    passages: Sequence[Excerpt]
    shown: str
    """Their headings and text. A reply is cached by this alone, so it outlasts the growth of the cast."""
    address: str
    opens_scene: bool

    @property
    def place(self) -> str:
        return self.passages[0].place

    def may_stage(self, item: Json) -> bool:
        """Whether this may say how a scene is set: it has the scene's opening, or the start of a new one."""
        return bool(self.address) and (self.opens_scene or "starts" in item)


def portions(view: View, passages: Sequence[Excerpt]) -> Iterator[Portion]:
    for index, group in groupby(passages, key=lambda one: one.scene):
        run, scene = list(group), None if index is None else view.story.outline.at(index)
        size, address = (MOST_PASSAGES, view.story.outline.address([scene])) if scene else (1, "")
        for start in range(0, len(run), size):
            context, text = run[start].context, joined(run[start : start + size])
            yield Portion(
                run[start : start + size], f"[{context}]\n\n{text}" if context else text, address, not start
            )


def scene_so_far(roster: Roster, scene: Scene) -> Json:
    """Returns a scene's address, and the keys that canon or a waiting proposal gives it."""
    said: Json = {"scene": roster.view.story.outline.address([scene])}
    for key, name in roster.keys_of(scene):
        said[key] = (
            list(dict.fromkeys([*said.get(key, ()), name])) if key == "present" else said.get(key, name)
        )
    flags = {"flashback": scene.flashback, "dream": scene.dream}
    when = {"when": roster.view.story.outline.unpinned(scene.when.text)} if scene.when else {}
    return said | when | {key: True for key, flag in flags.items() if flag}


class Briefing:
    """The cast and the narrators that a run has met so far. They are only shown to the model, so need no guard."""

    def __init__(self, snapshot: Snapshot, view: View) -> None:
        self._waiting = list(waiting_claims(snapshot.revisions, view.config, view.setting.id))
        self._introduced: list[Introduction] = []
        self._narrators: dict[int, str] = {}

    def note(self, portion: Portion, found: Sequence[Any]) -> None:
        scene = portion.passages[0].scene
        for item in (filled(one) for one in found if isinstance(one, dict)):
            with suppress(DroppedError):
                if sort_of(item) is Staging and scene is not None and "narrator" in item:
                    self._narrators[scene] = Staging.read(item).narrator
                typed = (end for end in ("subject", "object") if end in item and f"{end}_type" in item)
                named = (
                    [item]
                    if "name" in item
                    else [{"name": item[e], "type": item[f"{e}_type"]} for e in typed]
                )
                self._introduced += (
                    one for one in map(Introduction.read, named) if one.name in portion.shown
                )

    def requests(self, view: View, wave: Sequence[Portion]) -> list[str]:
        roster = Roster.of_proposals(view, self._waiting)
        for given in dict.fromkeys(self._introduced):
            with suppress(DroppedError):
                member = member_meant(roster, given) or Member(slug(given.name), [], [given.type])
                roster.add(member, [given.name, *given.aliases])
        return ["\n".join([*self._lines(roster, portion), portion.shown]) for portion in wave]

    def _lines(self, roster: Roster, portion: Portion) -> Iterator[str]:
        index = portion.passages[0].scene
        if index is not None and (scene := roster.view.story.outline.at(index)):
            part = (
                "" if portion.opens_scene else ", continued (give a scene item only where a new one `starts`)"
            )
            yield f"The scene{part}: {json.dumps(scene_so_far(roster, scene), ensure_ascii=False)}"
            earlier = [one for one in self._narrators if one <= index]
            if earlier and not roster.voice_of(scene):
                yield f"The last narrator: {self._narrators[max(earlier)]}"
        if cast := [one.as_json() for one in roster.bearing_on(portion.shown)]:
            yield f"The cast so far: {json.dumps(cast, ensure_ascii=False)}"
