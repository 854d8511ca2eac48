"""Works out which files a revision's `source` means."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from lore_engine.formats.registry import FORMATS
from lore_engine.ingest.secrecy.lookup import Lookup, name_key
from lore_engine.model.binding import Link
from lore_engine.model.claim import ID, PATH
from lore_engine.model.config_sections import PROSE_ENDINGS
from lore_engine.model.names import key_of, slug
from lore_engine.model.revision import UPLOAD_PREFIX, CitedFile
from lore_engine.store.rows import Kind
from lore_engine.story.address import PIN

_EXTENSION = "|".join(map(re.escape, {*FORMATS, *PROSE_ENDINGS}))
_ENDING = re.compile(rf"(?:{_EXTENSION})$", re.IGNORECASE)
_LINE = re.compile(r"(?::|#L|,? \(?lines? )(\d{1,9})(?:[-–]L?\d+)?\)?$", re.IGNORECASE)
_LINK = re.compile(r"\[\[([^\]|#^]+)")
_PATH = re.compile(rf"([^,;()\[\]\"`<>]+?(?:{_EXTENSION}))(?![\w.]\w)", re.IGNORECASE)
_ASCII_RUN = re.compile(r"[a-z0-9]+")
_MOST_NAMES = 12


class Place(NamedTuple):
    """The file and line that a revision's `source` gives."""

    name: str
    line: int
    """0 if the source gives none."""
    pin: str = ""
    """If the source is the address of a scene."""

    @classmethod
    def of(cls, source: str) -> "Place":
        source = source.strip().replace("\\", "/")
        if pin := PIN.search(source):
            return cls(source[: pin.start()], 0, pin[0])
        line = _LINE.search(source)
        return cls(source[: line.start()], int(line[1])) if line else cls(source, 0)

    @property
    def is_a_path(self) -> bool:
        return bool(_ENDING.search(self.name))


def source_key(name: str) -> int:
    return key_of("source", name)


def keys_of_file(name: str) -> tuple[int, int]:
    """Returns the dependencies that a change to this file bears on."""
    return source_key(name), name_key(_path_parts(name)[-1])


def files_named(lookup: Lookup, place: Place) -> dict[int, str]:
    """Returns the files, by key, that a source gives the path or name of, alone or among other words."""
    names = [place.name, re.split(r"[#>§(]|,\s|:\s", place.name, maxsplit=1)[0]]
    found: dict[int, str] = {}
    for name in dict.fromkeys(map(str.strip, names)):
        found = found or _with_name(lookup, name)
    within = [*_LINK.findall(place.name), *_PATH.findall(place.name)]
    if not found or len(within) > 1:
        for name in within[:_MOST_NAMES]:
            # Where a path begins in `see GM/Old Plot.md` is known only by trying.
            words = name.split(" ")[-_MOST_NAMES:]
            endings = (" ".join(words[first:]) for first in range(len(words)))
            found |= next(filter(None, (_with_name(lookup, ending) for ending in endings)), {})
    return found


def files_recorded(lookup: Lookup, cited: CitedFile) -> dict[int, str]:
    """Returns where a file that was cited is now. A note is followed through its renames."""
    lookup.dependencies.update(keys_of_file(cited.file))
    notes = _notes_of(lookup, lookup.with_id(cited.note)) if cited.note else {}
    if notes and source_key(cited.file) not in notes:
        return notes
    return lookup.store.files([source_key(cited.file)])


def note_id(lookup: Lookup, source: int) -> str:
    """Returns the id of the entity whose note a file is; nothing, for any other file."""
    identity = {claim.predicate: claim for claim in lookup.store.of_kind(source, Kind.IDENTITY)}
    return identity[ID].value if PATH in identity and ID in identity else ""


def _with_name(lookup: Lookup, name: str) -> dict[int, str]:
    parts = _path_parts(name)
    if not parts[-1]:
        return {}
    lookup.dependencies.update(keys_of_file(name))
    if exact := lookup.store.files([source_key(name)]):
        return exact
    runs = _ASCII_RUN.findall(parts[-1])
    files = lookup.store.files_with(max(runs, key=len) if runs and name.isascii() else "")
    files = {key: file for key, file in files.items() if _path_parts(file)[-1] == parts[-1]}
    # An entity answers to its note's title, aliases and former names too.
    files = files or _notes_of(lookup, lookup.meant_by(Link(_ENDING.sub("", name)).reference))
    suffix = PurePosixPath(name).suffix.lower()
    narrower = (
        [key for key, file in files.items() if _path_parts(file) == parts and "/" in name],
        [key for key, file in files.items() if _ends_alike(_path_parts(file), parts) and len(parts) > 1],
    )
    keys = next(filter(None, narrower), list(files))
    keys = [key for key in keys if files[key].lower().endswith(suffix)] or keys
    return {key: files[key] for key in keys}


def _notes_of(lookup: Lookup, entity: int) -> dict[int, str]:
    return lookup.store.files({claim.source for claim in lookup.identity(entity) if claim.predicate == PATH})


def _path_parts(name: str) -> list[str]:
    """Returns a path's folders and the name of its file, without case, punctuation or extension."""
    path = _ENDING.sub("", name.removeprefix(UPLOAD_PREFIX))
    return list(_slugs(path.split("/"))) or [""]


def _slugs(parts: Iterable[str]) -> Iterator[str]:
    return (slug(part) for part in parts if part.strip(". "))


def _ends_alike(one: list[str], other: list[str]) -> bool:
    shortest = min(len(one), len(other))
    return one[-shortest:] == other[-shortest:] and shortest > 1
