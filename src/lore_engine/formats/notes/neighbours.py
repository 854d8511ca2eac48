"""What one note needs to know of the others: which of them a link or a folder means, and its type."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.formats.notes.inline import link_to, without_extension
from lore_engine.formats.notes.meanings import folded
from lore_engine.formats.notes.note import Note, name_of
from lore_engine.formats.notes.structure.folders import bare_name
from lore_engine.formats.notes.timelines.entries import Entry
from lore_engine.model.problem import Problems


class Sort(NamedTuple):
    """A note's type, and whether everybody may know of it."""

    type: str = ""
    is_public: bool = True


class Parsed(NamedTuple):
    """A note as parsed, with its text, and its lines in runs by the date that they tell of."""

    note: Note
    problems: Problems
    text: str
    runs: Sequence[Entry]


Naming = Callable[[str], Collection[str]]
"""Gives the folded names by which the note at a path may be looked for."""
Notes = Callable[[Naming, str], Collection[str]]
"""Finds the paths of the notes that have a name."""


class Neighbours:
    """The notes of a folder. A note is looked at only when another one names it."""

    def __init__(self, notes: Notes, sort_of: Callable[[str], Sort]) -> None:
        self._notes, self._look_at = notes, sort_of
        self.sorts: dict[str, Sort] = {}
        """By path, for the notes that have been read or looked at."""
        self.parsed: dict[tuple[str, bytes], Parsed] = {}
        """The notes that were looked at before their own turn, by path and content, so that none is parsed twice."""

    def type_of(self, target: str, folder: str) -> str | None:
        """Returns the type of the note that a link leads to: empty if that is in doubt, None if there is none."""
        types = {self._sort_of(path).type for path in self._linked(target, folder)}
        return None if not types else types.pop() if len(types) == 1 else ""

    def note_of(self, folder: str) -> tuple[str, bool] | None:
        """Returns a link to the note that a folder is named after, and whether everybody may know that note."""
        above, _, name = folder.rpartition("/")
        named = self._named(_bare_names, bare_name(name))
        for paths in (self._most_open(named, wanted) for wanted in (True, False)):
            near = [path for place in (folder, above) for path in paths if path.rpartition("/")[0] == place]
            if near or len(paths) == 1:
                path = (near or paths)[0]
                return f"/{without_extension(path)}", self._sort_of(path).is_public
        return None

    def _sort_of(self, path: str) -> Sort:
        if path not in self.sorts:
            self.sorts[path] = self._look_at(path)
        return self.sorts[path]

    def _linked(self, target: str, folder: str) -> Sequence[str]:
        link = link_to(target, folder)
        named = self._named(_link_names, link.name)
        beside, whole = (
            folded(f"/{path.strip('/')}") for path in (f"{link.folder}/{link.target}", link.target)
        )
        paths = {folded(f"/{without_extension(path)}"): path for path in named}
        if exact := paths.get(beside) or paths.get(whole):
            return [exact]
        ending = [path for spelled, path in paths.items() if spelled.endswith(whole)] or named
        # As in binding, a secret namesake must change nothing.
        return self._most_open(ending, True) or ending

    def _most_open(self, paths: Sequence[str], is_public: bool) -> list[str]:
        return [path for path in paths if self._sort_of(path).is_public == is_public]

    def _named(self, names_of: Naming, name: str) -> list[str]:
        return sorted(self._notes(names_of, folded(name)), key=lambda path: (len(path), path))


def notes_among(paths: Collection[str]) -> Notes:
    @cache
    def index(names_of: Naming) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for path in paths:
            for name in names_of(path):
                found[name].append(path)
        return found

    return lambda names_of, name: index(names_of).get(name, ())


def no_neighbours() -> Neighbours:
    return Neighbours(lambda _names_of, _name: (), lambda _path: Sort())


def _link_names(path: str) -> set[str]:
    return {folded(name_of(path)), folded(without_extension(path).rpartition("/")[2])}


def _bare_names(path: str) -> set[str]:
    return {folded(bare_name(name_of(path)))}


def traces_of(path: str) -> list[str]:
    """Returns words that any file has, in its text or its path, if it may need to know of this note."""
    name = unicodedata.normalize("NFC", bare_name(name_of(path)))
    return (
        "".join(letter if letter.isascii() and letter.isalnum() else " " for letter in name).lower().split()
    )
