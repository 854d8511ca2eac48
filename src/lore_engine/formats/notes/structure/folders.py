"""The places that a note lies within, going by the folders that it is in."""

import re
from collections.abc import Callable, Iterator

from lore_engine.formats.notes.note import NOTION_ID, name_of
from lore_engine.formats.notes.structure.relations import RelationReader, Statement
from lore_engine.formats.notes.structure.words import WORDS, has_any, has_only, is_doubtful, words_of

FOLDER_KEY = "containing folder"
"""The key under `notes.keys` that says what a note is to the note that one of its folders is named after."""

_SORTING = re.compile(r"^(?:[\W_]+|\d+[a-z]?(?:[\W_]+|$))+")
_GENERAL = WORDS.kinds | WORDS.sections | WORDS.overviews

FolderNote = Callable[[str], tuple[str, bool] | None]
"""Returns the link to a folder's note, if it has one, and whether everybody may know that note."""


def bare_name(name: str) -> str:
    """Returns the name of a folder or its note without what only sorts or marks it: `01 Carrow Overview`."""
    name = _SORTING.sub("", NOTION_ID.sub("", name))
    head, _, last = name.rpartition(" ")
    return head.rstrip(" -–—") if head and WORDS.overviews.issuperset(words_of(last) or [""]) else name


def folder_statements(path: str, reader: RelationReader, note_of: FolderNote) -> Iterator[Statement]:
    """Yields a statement for the nearest folder that is a place, and for those above if that one is secret."""
    if not (reader.note_type and reader.sense(FOLDER_KEY, reader.note_type, "")):
        return
    own, folder = bare_name(name_of(path)).casefold(), path.rpartition("/")[0]
    while folder and not has_only(own, _GENERAL):
        name = bare_name(folder.rpartition("/")[2])
        if has_any(name, WORDS.outside) or is_doubtful(name):
            return
        found = None if name.casefold() == own or has_only(name, _GENERAL) else note_of(folder)
        target_type = found and reader.type_of(found[0])
        if found and target_type and (sense := reader.sense(FOLDER_KEY, reader.note_type, target_type)):
            yield Statement(sense, "", found[0], 1)
            if found[1]:
                return
        folder = folder.rpartition("/")[0]
