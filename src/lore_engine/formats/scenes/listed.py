"""What a file takes from the index note that lists it, and from the notes that it is indented under."""

from collections.abc import Iterator

from lore_engine.formats.context import Listed
from lore_engine.formats.notes.note import Field, read_note
from lore_engine.formats.notes.secrecy import Secrecy
from lore_engine.formats.scenes.labels import Label, Sort, label_of_name
from lore_engine.formats.secrecy.marks import marks_in_title
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience


def audiences_listed(listed: Listed, secrecy: Secrecy) -> Iterator[Audience]:
    """Yields the secrecy of all that is above a file. Their own reading reports any mistake in them."""
    found, names = Problems(listed.index_note), (*listed.parts, listed.chapter_name)
    audiences = [secrecy.of_note(read_note(text, found), found, [EVERYBODY]) for text in listed.above]
    audiences += (secrecy.of_heading(mark) for name in names for mark in marks_in_title(name))
    yield from filter(None, audiences if listed.place else [AUTHOR_ONLY])


def labels_above(listed: Listed) -> list[Label]:
    """Returns the labels of a file's parts and chapter, as folders of those names would have."""
    labels = [label for label in map(label_of_name, listed.parts) if label.sort is Sort.PART]
    chapter = [label_of_name(listed.chapter_name)._replace(sort=Sort.CHAPTER)]
    return labels + chapter if listed.chapter_name else labels


def chapter_fields(listed: Listed) -> list[Field]:
    """Returns the front matter of a chapter's note, for the first file indented under it to state."""
    is_first = listed.chapter_name and listed.place == listed.chapter + 1
    return read_note(listed.of_chapter, Problems(listed.index_note)).fields if is_first else []
