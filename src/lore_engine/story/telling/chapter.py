"""A chapter or session with its scenes, as they stand before their keys are worked out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from lore_engine.story.address import CHAPTER, SESSION, Part
from lore_engine.story.telling.records import TITLE, Statement, Story


@dataclass(eq=False, slots=True)
class Slot:
    """The place of one scene, with its text and what is stated of it alone."""

    number: int
    claims: list[int]
    passages: dict[int, int] = field(default_factory=dict)
    """The number of words in each, by its claim."""
    shared: dict[int, int] = field(default_factory=dict)
    """The same for those that begin in the scene before."""
    statements: list[Statement] = field(default_factory=list)
    planned: bool = False
    file: str = ""
    marks: str = ""
    cut_from: int = 0
    """For a scene that `starts` made, the claim of the text that it was cut from."""
    index: int = 0


@dataclass(eq=False, slots=True)
class Chapter:
    """A chapter or session. Its `statements` hold for each of its scenes that has none of the same key."""

    story: Story
    parts: tuple[Part, ...]
    word: str
    number: str
    slots: list[Slot]
    party: str = ""
    statements: list[Statement] = field(default_factory=list)
    index: int = 0

    @property
    def is_counted(self) -> bool:
        """Whether it takes a number, as a prologue does not."""
        return self.word in (CHAPTER, SESSION)

    @property
    def title(self) -> str:
        return title_among(self.statements)


class Found(NamedTuple):
    """A whole chapter, or one of its scenes."""

    chapter: Chapter
    slot: Slot | None = None

    @property
    def slots(self) -> list[Slot]:
        return [self.slot] if self.slot else self.chapter.slots


def title_among(statements: Iterable[Statement]) -> str:
    titles = [one for one in statements if one.key == TITLE]
    return max(titles).text if titles else ""
