"""The files of a world's folder, each with its format. A server keeps one listing, and mends it at each save."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Set
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from lore_engine.formats.books.projects import Projects, is_index
from lore_engine.formats.context import Listed
from lore_engine.formats.notes.meanings import is_draft
from lore_engine.formats.registry import CHAPTER, NOTE, Format, Siblings, format_of
from lore_engine.formats.secrecy.conflict_copies import may_be_a_copy, original_of
from lore_engine.ingest.books import exports_among, longform_among
from lore_engine.ingest.folder import Folder, content_digest, path_of, read_source
from lore_engine.ingest.source import digest
from lore_engine.model.config import Config
from lore_engine.model.problem import BadSourceError, Problems
from lore_engine.store.rows import SourceRow

K = TypeVar("K", bound=Hashable)

_NO_NOTE = object()


class Listing:
    """The files that an ingest finds. It keeps the bytes of notes, so that each is read once until it changes."""

    def __init__(
        self, folder: Folder, config: Config, was_an_index: Callable[[str], bool] = lambda _name: False
    ) -> None:
        self.folder, self._root, self._config = folder, folder.root, config
        self.ignores = folder.ignores
        self._found: set[str] = set()
        self._by_name: dict[str, Format] = {}
        """The format that each file has by its name alone."""
        self._groups: dict[Callable[[str], Iterable[Any]], dict[Any, set[str]]] = {}
        self._contents: dict[str, bytes] = {}
        self._lowered: dict[str, str] = {}
        self.refresh((), was_an_index)

    def refresh(self, changed: Collection[str], was_an_index: Callable[[str], bool]) -> None:
        """Takes in the files that have come or gone, and forgets what it has read of those that have `changed`."""
        config = self._config
        calendars = (one.file for one in config.event_calendars if path_of(self._root, one.file).is_file())
        before, self._found = self._found, {*self.folder.files(), *calendars}
        self._regroup(self._found - before, gone := before - self._found)
        for name in (*changed, *gone):
            self._contents.pop(name, None)
            self._lowered.pop(name, None)

        self.ignored, marked = self.folder.ignored, self.grouped(self._marks)
        self.projects = Projects(self._found if is_index in marked else ())
        self.names: Set[str] = self._found - self.projects.parts if self.projects.parts else self._found
        self.formats = self._by_name.copy()
        self._leave_out(self.projects.parts)
        suspects = sorted(marked.get(may_be_a_copy, set()) & self.formats.keys())
        originals = {name: original_of(name, self.formats, self.peek) for name in suspects}
        self.conflict_copies = {name: original for name, original in originals.items() if original}
        """Each sync conflict copy, with its original. A copy may lack a secret mark, so it is not read."""
        self._leave_out(self.conflict_copies)
        self._others = marked.get(_NO_NOTE, set())
        self.exports = sorted(exports_among(self.others, config))
        self._leave_out(self.exports)
        self.drafts: Set[str] = marked.get(is_draft, set())
        self.listed: Mapping[str, Listed] = (
            longform_among(self.formats, self.of(CHAPTER, self._others), config, self.peek, was_an_index)
            if config.spec.chapters
            else {}
        )

    @property
    def others(self) -> dict[str, Format]:
        """The formats of the files that are not notes by their names. A large vault has few."""
        return {name: self.formats[name] for name in self._others if name in self.formats}

    def grouped(self, keys_of: Callable[[str], Iterable[K]]) -> Mapping[K, set[str]]:
        """Returns all files under the keys that a function gives their names. It is asked once for each name."""
        if keys_of not in self._groups:
            groups = defaultdict(set)
            for name in self._found:
                for key in keys_of(name):
                    groups[key].add(name)
            self._groups[keys_of] = dict(groups)
        return self._groups[keys_of]

    def of(self, file_format: Format, among: Iterable[str] | None = None) -> Siblings:
        names = self.formats if among is None else among
        return {name: partial(self.peek, name) for name in names if self.formats.get(name) is file_format}

    def read(self, name: str, problems: Problems) -> bytes:
        if name in self._contents:
            return self._contents[name]
        data = read_source(self._root, name, self.projects, self._by_name[name].largest, problems)
        if self._by_name[name].has_neighbours:
            self._contents[name] = data
        return data

    def peek(self, name: str) -> bytes:
        """Returns a file's bytes, or none if it cannot be read. `read` reports the error later."""
        try:
            return self.read(name, Problems(name))
        except BadSourceError:
            return b""

    def holding(self, wanted: Collection[Collection[str]]) -> Iterator[str]:
        """Yields the notes whose path or text has every word of one of some lists, which are in lower-case ASCII."""
        for name in self.formats.keys() - self._lowered.keys() if wanted else ():
            is_prose = self._by_name[name].has_neighbours
            data = name.encode(errors="replace") + self.peek(name) if is_prose else b""
            self._lowered[name] = data.replace(b"\0", b"").lower().decode("latin-1")
        for words in wanted:
            longest = max(words, key=len, default="")
            for name in [name for name, text in self._lowered.items() if longest in text]:
                if (
                    (text := self._lowered[name])
                    and name in self.formats
                    and all(word in text for word in words)
                ):
                    yield name

    def _marks(self, name: str) -> Iterator[object]:
        """Yields those that a name passes, of the tests that few do."""
        yield from (test for test in (is_index, may_be_a_copy) if test(name))
        if is_draft(name, self._config):
            yield is_draft
        if format_of(name, self._config) not in (NOTE, None):
            yield _NO_NOTE

    def _leave_out(self, names: Iterable[str]) -> None:
        for name in names:
            self.formats.pop(name, None)

    def _regroup(self, came: Collection[str], gone: Collection[str]) -> None:
        self._by_name |= {name: found for name in sorted(came) if (found := format_of(name, self._config))}
        for name in gone:
            self._by_name.pop(name, None)
        for keys_of, groups in self._groups.items():
            for name in came:
                for key in keys_of(name):
                    groups.setdefault(key, set()).add(name)
            for name in gone:
                for key in set(keys_of(name)):
                    groups[key].remove(name)
                    if not groups[key]:
                        del groups[key]


def home_of(name: str) -> tuple[str]:
    """Groups files by their folder, which ends in its slash."""
    return (name[: name.rfind("/") + 1],)


def changed_files(root: Path, config: Config, stored: dict[str, SourceRow], since: float) -> list[str]:
    """Returns the sources that differ from their files, and the possible sources newer than `since`."""
    listing = Listing(Folder(root, config), config)
    paths = {name: path for name in listing.formats if (path := path_of(root, name)).is_file()}

    def has_changed(name: str) -> bool:
        if name in stored:
            return digest(listing.peek(name)) != content_digest(stored[name])
        return paths[name].stat().st_mtime >= since and listing.formats[name].fits(paths[name])

    return sorted({*filter(has_changed, paths), *(stored.keys() - paths.keys())})
