"""Turns an outline back into claims that need no file or lore.yaml, for an export or a reader's copy."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.story.outline import Outline
from lore_engine.story.telling.chapter import Found
from lore_engine.story.telling.records import LISTED, STARTS, Stated, Statement, Stretch


class CopiedScene(NamedTuple):
    """A scene with its numbers fixed, and the ids of the claims that it is copied from."""

    address: str
    stretch: Stretch
    claims: Sequence[int]
    passages: Sequence[int]


def copied_scenes(outline: Outline, with_marks: bool = True) -> Iterator[CopiedScene]:
    """Yields each scene. Its marks let pins find it, but are made from all its words, hidden or not."""
    ordinal = 0
    for group, chapter in enumerate(outline.chapters):
        story = chapter.story
        whole = Stretch(
            "", 0, str(group), *story, chapter.party, (), chapter.parts, chapter.word, chapter.number
        )
        for slot in chapter.slots:
            passages = slot.shared | slot.passages
            stretch = whole._replace(
                ordinal=(ordinal := ordinal + 1),
                words=tuple(passages.values()),
                marks=slot.marks if with_marks else "",
                planned=slot.planned,
                scene=slot.number,
                shared=len(slot.shared),
            )
            address = outline.directory.name(Found(chapter, slot))
            yield CopiedScene(address, stretch, slot.claims[: 1 if passages else None], list(passages))


def copied_statements(outline: Outline) -> Iterator[tuple[int, Stated]]:
    """Yields each statement with its claim's id, by today's address, and after any that it overrules."""
    for chapter in outline.chapters:
        said: list[tuple[Statement, Found]] = [(one, Found(chapter)) for one in chapter.statements]
        said += [(one, Found(chapter, slot)) for slot in chapter.slots for one in slot.statements]
        for one, found in sorted(said, key=lambda pair: pair[0]):
            if one.key not in (LISTED, STARTS):
                yield one.claim, Stated(outline.directory.name(found), "", one.key, one.text)
