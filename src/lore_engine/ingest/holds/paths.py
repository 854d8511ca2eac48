"""Keeps a file as secret as its path made it, when it is renamed, moved, copied or linked to."""

import heapq
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath

from xxhash import xxh32_intdigest

from lore_engine.formats.conflict_copies import count_marks
from lore_engine.formats.file_secrecy import is_partly_hidden, path_audience
from lore_engine.formats.notes.secrecy import strictest, undeclared_tier
from lore_engine.ingest.file_names import composed, path_of
from lore_engine.ingest.folder import name_within
from lore_engine.ingest.holds.register import Register
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.load import digest
from lore_engine.model.config import Config
from lore_engine.model.hold import Hold
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience
from lore_engine.store.holds import Remembered, Trace
from lore_engine.store.session import Session

_WORD = re.compile(rb"[\w\x80-\xff]{4,12}")
_SAMPLED_BYTES, _SAMPLED_WORDS = 65_536, 32
_FEWEST_WORDS, _LEAST_SHARED = 3, 0.75
_EMPTY = digest(b"")


class PathHolds:
    """Lasts for one ingest. It must see each new or changed file before that file is read."""

    def __init__(
        self, session: Session, root: Path, config: Config, listing: Listing, register: Register
    ) -> None:
        self._root, self._config, self._listing, self._register = root, config, listing, register
        self._store = Remembered(session)
        self._traces = self._store.traces()
        self._present = set(listing.formats)
        self._aliases = _other_paths(root, self._present)
        self._read_holds()

    def kept_for(self, name: str) -> Audience:
        """Returns the secrecy that a file has from holds and from its other paths."""
        if not (self._holds or self._aliases):
            return EVERYBODY
        return strictest(self._held(name), *map(self._by_path, self._aliases.get(name, ())))

    def follow_moves(self, new: Collection[str], known: Collection[str]) -> None:
        """Holds those of the `new` files that were secret under another path."""
        old_folders = {folder for name in known for folder in _folders(name)}
        gone = [trace for trace in self._traces.values() if trace.name not in self._present]
        just_gone, moved = set(known) - self._present, set()
        for name in sorted(new) if self._traces and known else ():
            data = self._listing.peek(name)
            origins = _origins(name, data, gone, just_gone)
            for trace in origins:
                self._hold_moved(trace.name, name, old_folders)
                moved.add(trace.name)
            if not origins:
                self.follow_copy(name, data)
        self._store.drop_traces(moved - self._present)
        for hold in self._holds.values():
            has_left = any(name.startswith(hold.path) for name in moved) and not self._has_files(hold.path)
            if has_left or path_audience(hold.path, self._config).covers(hold.kept_for):
                self._register.lift(hold)
        self._read_holds()

    def follow_copy(self, name: str, data: bytes) -> None:
        """Holds a file that has taken the content of a secret one."""
        content, words = digest(data), None
        for trace in self._traces.values() if content != _EMPTY else ():
            is_named_after = PurePosixPath(trace.name).stem in PurePosixPath(name).stem
            if trace.name == name or not (is_named_after or trace.digest == content):
                continue
            words = _words(data) if words is None else words
            if trace.digest == content or _is_alike(trace, words):
                if trace.name in self._present:
                    self._hold(name, self._lacking(trace.name, name), f"{name} is a copy of {trace.name}")
                elif trace.digest == content:
                    self._hold_moved(trace.name, name, set(_folders(name)))

    def follow_conflict(self, name: str, data: bytes, former: str) -> None:
        """Holds a file if a sync has put its `former` content aside for a version with fewer marks."""
        for copy in (copy for copy, original in self._listing.conflict_copies.items() if original == name):
            aside = self._listing.peek(copy)
            old, new = (count_marks(one.decode(errors="ignore")) for one in (aside, data))
            if digest(aside) == former and new < old:
                self._hold(
                    name, AUTHOR_ONLY, f"a sync replaced {name} with a version that lacks a mark of {copy}"
                )

    def trace(self, name: str, data: bytes) -> None:
        """Remembers a file that has been read, if it is secret by its path."""
        if self._by_path(name) or is_partly_hidden(name, self._config):
            sample = heapq.nsmallest(_SAMPLED_WORDS, _words(data))
            trace = Trace(name, digest(data), " ".join(map(str, sample)))
            if self._traces.get(name) != trace:
                self._store.put_traces([trace])
        elif name in self._traces:
            self._store.drop_traces([name])

    def is_traced(self, name: str) -> bool:
        return name in self._traces

    def _hold_moved(self, old: str, new: str, old_folders: Collection[str]) -> None:
        """Moving a file out of a secret folder that is still there is the author's way to open it."""
        remaining = next(
            folder
            for folder in _folders(old)
            if not folder
            or self._has_files(folder)
            # A sync program that renames a folder may leave the old one behind, empty.
            or (path_of(self._root, folder).is_dir() and _folders(new)[0] in old_folders)
        )
        left = EVERYBODY if new.startswith(remaining) else self._by_path(remaining)
        lacking = EVERYBODY if left and left.covers(self._by_path(old)) else self._lacking(old, new)
        for folder in reversed(_folders(old)[:-1]):
            renamed = new.removesuffix(old.removeprefix(folder))
            is_renamed = renamed.endswith("/") and renamed not in old_folders and not self._has_files(folder)
            if is_renamed and lacking and self._by_path(folder).covers(lacking):
                self._hold(renamed, lacking, f"the secret folder {folder} is now {renamed}")
                return
        self._hold(new, lacking, f"{old}, which was secret by its path, is now {new}")

    def _lacking(self, old: str, new: str) -> Audience:
        """Returns the secrecy that one path gives, if another gives less."""
        before = self._by_path(old)
        if is_partly_hidden(old, self._config) and not is_partly_hidden(new, self._config):
            before = AUTHOR_ONLY
        return EVERYBODY if strictest(self._by_path(new), self.kept_for(new)).covers(before) else before

    def _hold(self, path: str, audience: Audience, why: str) -> None:
        if audience:
            self._register.add(Hold(why=why, audience=audience.as_json(), path=path))
            self._read_holds()

    def _read_holds(self) -> None:
        self._holds = {hold.path: hold for hold in self._register.in_force.values() if hold.path}

    def _held(self, path: str) -> Audience:
        holds = (self._holds.get(one) for one in {path, *_folders(path)}) if self._holds else ()
        audience = strictest(*(hold.kept_for for hold in holds if hold))
        return AUTHOR_ONLY if undeclared_tier(audience, self._config) else audience

    def _by_path(self, path: str) -> Audience:
        return strictest(path_audience(path, self._config), self._held(path))

    def _has_files(self, path: str) -> bool:
        return any(name.startswith(path) for name in self._present)


def _origins(name: str, data: bytes, gone: Iterable[Trace], just_gone: Collection[str]) -> list[Trace]:
    """Returns the vanished files that a new one may be, by the surest sign that any of them has."""
    content, words, file = digest(data), _words(data), PurePosixPath(name).name

    def likeness(trace: Trace) -> tuple[bool, bool, bool]:
        is_same = trace.digest == content
        has_its_name = PurePosixPath(trace.name).name == file
        if trace.name in just_gone:
            return is_same, has_its_name, _is_alike(trace, words)
        is_alike = has_its_name and (is_same or _is_alike(trace, words))
        return is_same and content != _EMPTY, is_alike, is_alike

    signs = {trace: likeness(trace) for trace in gone}
    best = max(signs.values(), default=())
    return [trace for trace, sign in signs.items() if sign == best and any(sign)]


def _words(data: bytes) -> set[int]:
    return set(map(xxh32_intdigest, set(_WORD.findall(data[:_SAMPLED_BYTES]))))


def _is_alike(trace: Trace, words: set[int]) -> bool:
    sample = set(map(int, trace.words.split()))
    return len(sample) >= _FEWEST_WORDS and len(sample & words) >= _LEAST_SHARED * len(sample)


def _folders(path: str) -> list[str]:
    """Returns the folders that a path lies in, deepest first and each with its slash. The last is empty."""
    return [path[: place + 1] for place in range(len(path) - 1, -1, -1) if path[place] == "/"] + [""]


def _other_paths(root: Path, names: Iterable[str]) -> dict[str, set[str]]:
    """Returns all the paths of each file that has several, by symbolic or hard links."""
    linked: dict[tuple[int, int], set[str]] = defaultdict(set)
    for name in names:
        path = path_of(root, name)
        try:
            is_link, status = path.is_symlink(), path.stat()
        except OSError:  # Reading it will say why.
            continue
        if is_link or status.st_nlink > 1:
            linked[status.st_dev, status.st_ino] |= {name, composed(name_within(root, path) or name)}
    return {name: group for group in linked.values() if len(group) > 1 for name in group}
