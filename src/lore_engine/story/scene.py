"""A scene: one stretch of a chapter or a game session, with what its author has said of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Said(NamedTuple):
    """One thing that is stated of a scene, as written, with the id of the claim that states it."""

    text: str
    claim: int


@dataclass(frozen=True)
class Scene:
    """One scene. It has its chapter's keys wherever it states none of its own."""

    index: int
    """Its place in the telling of the whole world. Every viewer's outline gives a scene the same one."""
    chapter: int
    """The index of the first scene of its chapter or session."""
    claims: tuple[int, ...] = ()
    """The claims that make it a scene. A viewer who may read any of them knows of it."""
    campaign: str | None = None
    """None in a book. Books follow each other, and each campaign runs on its own."""
    story: str = ""
    title: str = ""
    """Its own, or else its chapter's."""
    when: Said | None = None
    """Scenes that take this from their chapter all have the same claim."""
    thread: str = ""
    flashback: bool = False
    resumes: bool = False
    """It returns to the story's present, in a chapter that is marked as a flashback."""
    dream: bool = False
    narrator: Said | None = None
    pov: Said | None = None
    present: tuple[Said, ...] = ()
    """Includes the `pov`."""
    where: Said | None = None
    party: str = ""
    passages: tuple[int, ...] = ()
    """The claims that hold its text, in order."""
    shared: tuple[int, ...] = ()
    """Passages that begin in the scene before, as they could not be cut. They are told here, and no `pov` has them."""
    words: int = 0
    planned: bool = False
    """It has no text yet, or it is a session that has not been played."""

    @property
    def is_unplayed(self) -> bool:
        """Whether it is the plan of a session. Unlike a book's outline, that tells of nothing that has happened."""
        return self.planned and self.campaign is not None


def main_scenes(scenes: Sequence[Scene]) -> Sequence[Scene]:
    """Returns the scenes that give a chapter, or a longer run, its time.

    Flashbacks lie outside it, unless all are. In a chapter that is itself one, the returns to the present do.
    """
    if scenes[0].chapter == scenes[-1].chapter and any(scene.resumes for scene in scenes):
        return [scene for scene in scenes if scene.flashback] or scenes
    return [scene for scene in scenes if not scene.flashback] or scenes
