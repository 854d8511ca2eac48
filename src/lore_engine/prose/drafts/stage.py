"""When and where a draft takes place, and who is there. A draft may stand in for a scene of canon."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from lore_engine.formats.scenes.draft import SCENE, DraftFile
from lore_engine.formats.scenes.keys import names_in
from lore_engine.model.problem import BadValueError
from lore_engine.story.scene import Said, Scene, main_scenes
from lore_engine.story.telling.records import PRESENT, WHEN, YES, Stated
from lore_engine.time.date import Date, DateError
from lore_engine.view.entity import Entity
from lore_engine.view.finding import Finding
from lore_engine.view.view import View
from lore_engine.writes.dry_run import Trial


class DraftInput(NamedTuple):
    """A draft to check, with all that is said of it, as written."""

    text: str
    at: str | None = None
    pov: str | None = None
    claims: Sequence[Any] = ()
    present: Sequence[str] | None = None
    where: str | None = None
    scene: str | None = None
    dream: bool = False

    @property
    def sets_a_scene(self) -> bool:
        """Whether it is said to be one scene, as it is when a time, a cast or the like is given for all of it."""
        return any((self.at, self.pov, self.present, self.where, self.scene))

    def with_keys_of(self, file: DraftFile, view: View) -> "DraftInput":
        """Fills in what is not given from the draft's own front matter and comments."""
        # `Tam, Odile` is two names, unless someone is called that.
        names = ([text] if view.entities.matching(text) else names_in(text) for text in self.present or ())
        # Where there are no scenes, that key is the writer's own affair.
        own = file.get(SCENE) if SCENE in file.said and view.story.outline.scenes else None
        return DraftInput(
            file.text,
            self.at or file.get(WHEN),
            self.pov or file.get("pov"),
            self.claims,
            file.said.get(PRESENT) if self.present is None else list(chain(*names)),
            self.where or file.get("where"),
            self.scene or own,
            self.dream or file.get("dream") == YES,
        )


class Stage(NamedTuple):
    """A draft's place in the world."""

    at: Date | None
    pov: Entity | None
    scenes: Sequence[Scene]
    """Those that it stands in for, as it has them."""
    lists_its_cast: bool
    is_dream: bool
    narrator: Entity | None = None
    findings: Sequence[Finding] = ()
    """What it breaks in canon by changing those scenes."""

    @property
    def may_have_ghosts(self) -> bool:
        """Whether some of it is a dream or of another time, so that those whom it names need not be alive."""
        return bool(self.scenes) and len(_waking(self.scenes)) < len(self.scenes)

    @property
    def label(self) -> str:
        return self.at.label if self.at else ""


def set_stage(trial: Trial, given: DraftInput) -> Stage:
    """Puts a draft in the place of its scene, if it has one. Raises if its time or viewpoint cannot be read."""
    view = trial.view
    pov = view.entities.resolve(given.pov, "Person") if given.pov else None
    if not given.scene:
        return Stage(
            view.date(given.at) if given.at else None, pov, (), given.present is not None, given.dream
        )
    scenes = scenes_at(view, given.scene)
    findings = trial.restate(changes_to(view, scenes, given._replace(pov=pov and pov.id)))
    story = trial.view.story
    scenes = [scene for one in scenes if (scene := story.outline.at(one.index))]
    for stated, error in story.chronology.unread:
        if stated.claim in trial.drafted:
            raise BadValueError(f'cannot read the date "{given.at}": {error}')
    stage = stage_of(trial.view, scenes)
    return stage._replace(
        lists_its_cast=stage.lists_its_cast or given.present is not None,
        is_dream=stage.is_dream or given.dream,
        findings=findings,
    )


def stage_of(view: View, scenes: Sequence[Scene]) -> Stage:
    story = view.story
    povs = [story.entity(scene.pov) for scene in _waking(scenes)]
    return Stage(
        story.date_of(scenes),
        povs[0] if len({one and one.key for one in povs}) == 1 else None,
        scenes,
        all(len(scene.present) > bool(scene.pov) for scene in _waking(scenes)),
        all(scene.dream for scene in scenes),
        story.entity(scenes[0].narrator),
    )


def scenes_at(view: View, address: str) -> Sequence[Scene]:
    outline = view.story.outline
    try:
        if scenes := outline.find(address):
            return scenes
        cause = outline.directory.unknown(address)
    except DateError as error:
        cause = str(error)
    raise BadValueError(f"the draft cannot stand in for that scene: {cause}")


def changes_to(view: View, scenes: Sequence[Scene], given: DraftInput) -> list[Stated]:
    """Returns the statements that make some scenes what a draft says of them."""
    outline = view.story.outline
    changes: list[Stated] = []
    for scene in _waking(scenes):
        said = [("pov", given.pov), ("where", given.where)]
        if given.present is not None:
            here = (name for name in given.present if _is_in(view, name, scene, scenes))
            said += [(PRESENT, name) for name in ("", *here)]
        changes += (Stated(outline.address([scene]), "", key, text) for key, text in said if text is not None)
    if given.at and not _is_their_address(view, given.at, scenes):
        # A scene's own time outranks its chapter's. But `next day` is counted once, and a flashback lies apart.
        runs = [[scene] for scene in main_scenes(scenes)] if view.story.stated(given.at) else [scenes]
        changes += (Stated(outline.address(run), "", WHEN, given.at) for run in runs)
    return changes


def _waking(scenes: Sequence[Scene]) -> Sequence[Scene]:
    """Returns the scenes that a chapter's keys are about, which its dreams and its other times are not."""
    main = main_scenes(scenes)
    return [scene for scene in main if not scene.dream] or main


def _is_in(view: View, name: str, scene: Scene, chapter: Sequence[Scene]) -> bool:
    """Whoever is in a chapter is in those of its scenes where canon has them, or else in all that they can be in."""
    if not (entity := view.story.entity(Said(name, 0))):
        return True
    if listing := [one for one in chapter if entity in map(view.story.entity, one.present)]:
        return scene in listing
    return len(_waking(chapter)) == len(chapter) or entity.exists(view.story.date_of([scene])) is not False


def _is_their_address(view: View, text: str, scenes: Sequence[Scene]) -> bool:
    with suppress(DateError):
        return scenes[0] in view.story.outline.find(text)
    return False
