"""Keeps a file as secret as its path made it, when it is renamed, moved, copied or linked to."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from itertools import filterfalse
from pathlib import Path

from lore_engine.formats.books.reader import is_book
from lore_engine.formats.chapters import audiences_under, is_chapter, rules_for
from lore_engine.formats.notes.meanings import folded, is_draft
from lore_engine.formats.notes.secrecy import secrecy_under, strictest, undeclared_tier
from lore_engine.formats.registry import NOTE, format_of
from lore_engine.formats.scenes.labels import stem_of
from lore_engine.formats.scenes.listed import audiences_listed
from lore_engine.formats.secrecy.conflict_copies import count_marks
from lore_engine.formats.secrecy.files import is_partly_hidden, path_audience
from lore_engine.ingest.books import book_text
from lore_engine.ingest.disk import names_in
from lore_engine.ingest.folder import composed, name_within, path_of
from lore_engine.ingest.holds.register import HoldRegister
from lore_engine.ingest.holds.traces import Traces, same_names, trace_of
from lore_engine.ingest.listing import Listing, home_of
from lore_engine.ingest.source import digest
from lore_engine.model.config import Config
from lore_engine.model.hold import Hold
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience
from lore_engine.store.session import Session
from lore_engine.store.write.holds import Remembered, Trace


def held_audience(path: str, holds: Mapping[str, Hold], config: Config) -> Audience:
    """Returns the secrecy that a path has from the holds on it and on its folders, given by path."""
    found = (holds.get(one) for one in {path, *_folders(path)}) if holds else ()
    audience = strictest(*(hold.kept_for for hold in found if hold))
    return AUTHOR_ONLY if undeclared_tier(audience, config) else audience


class PathSecrecyKeeper:
    """Makes and lifts holds on paths, for one ingest. It must see each changed file before that is read."""

    def __init__(
        self,
        session: Session,
        config: Config,
        listing: Listing,
        register: HoldRegister,
        linked: Iterable[str],
    ) -> None:
        """`linked` are the files that may have other paths."""
        root = listing.folder.root
        self._root, self._config, self._listing, self._register = root, config, listing, register
        self._store, self.holds = Remembered(session), register.by_path
        self._traces = self._store.traces()
        homes = listing.names if listing.projects.parts else listing.grouped(home_of)
        self._present = {*listing.names, *listing.ignored, *_folders_of(homes)}
        self._present -= listing.conflict_copies.keys()
        self._known: Collection[str] = ()
        files = [one for one in self._traces.values() if not one.name.endswith("/")]
        self._live = Traces(one for one in files if one.name in self._present)
        self._gone = Traces(one for one in files if one.name not in self._present)
        self._aliases = _other_paths(root, linked)

    def kept_for(self, name: str) -> Audience:
        """Returns the secrecy that a file has from holds and from its other paths."""
        if not (self.holds or self._aliases):
            return EVERYBODY
        return strictest(
            held_audience(name, self.holds, self._config), *map(self._by_path, self._aliases.get(name, ()))
        )

    def kept(self) -> list[str]:
        """Returns at least the files for which `kept_for` gives any secrecy."""
        held = tuple(self.holds)
        return [
            *self._aliases,
            *(name for name in (self._listing.formats if held else ()) if name.startswith(held)),
        ]

    def follow_moves(self, new: Collection[str], known: Collection[str]) -> None:
        """Holds those of the `new` files that were secret under another path."""
        self._known = known
        just_gone, moved = set(filterfalse(self._present.__contains__, known)), set[str]()
        self._follow_ignored(new)
        # A store of format 0001 has no traces until its files are read again.
        self._traces |= {
            name: Trace(name, "", "") for name in just_gone - self._traces.keys() if self._by_path(name)
        }
        self._follow_indexes(just_gone)
        fresh = sorted(new) if self._traces and known else []
        former = same_names(fresh, just_gone)
        # A file that is known by its name is no candidate for any other, however alike their templates make them.
        claimed = set(former.values())
        unclaimed = Traces(one for one in self._gone.all if one.name not in claimed)
        for name in fresh:
            if name in former and former[name] not in self._traces:
                continue
            data = _content(name, self._listing.peek(name))
            origins = (
                [self._traces[former[name]]] if name in former else unclaimed.moved_to(name, data, just_gone)
            )
            for trace in origins:
                self._hold_moved(trace.name, name, is_sure=trace.digest == digest(data))
                moved.add(trace.name)
            if not origins:
                self._hold_copy(name, data)
        self._store.drop_traces(moved)
        left = {path for name in moved for path in (name, *_folders(name))} - self._present
        for hold in self.holds.values():
            if hold.path in left or self._is_covered(hold):
                self._register.lift(hold)
        self.holds = self._register.by_path

    def follow_copy(self, name: str, data: bytes) -> None:
        """Holds a file that has taken the content of a secret one."""
        if any(one.name != name for one in self._traces.values()):
            self._hold_copy(name, _content(name, data))

    def _hold_copy(self, name: str, data: bytes) -> None:
        for trace in self._live.copied_to(name, data):
            self._hold_as(trace.name, name, f"{name} is a copy of {trace.name}")
        for trace in self._gone.copied_to(name, data):
            if trace.digest == digest(data):
                self._hold_moved(trace.name, name)

    def follow_pictures(self, blobs: Mapping[str, str], known: Collection[str]) -> None:
        """Holds the pictures that were secret under another path. Takes the blob of each file that is in use."""
        gone = {one.digest: one.name for one in self._traces.values() if one.name not in self._present}
        moves = {gone[blob]: name for name, blob in blobs.items() if blob in gone and name not in known}
        for old, new in moves.items():
            self._hold_moved(old, new)
        self._store.drop_traces(
            [*moves, *(name for name in blobs.keys() & self._traces if not self._by_path(name))]
        )
        secret = (Trace(name, blob, "") for name, blob in blobs.items() if self._by_path(name))
        self._store.put_traces([one for one in secret if self._traces.get(one.name) != one])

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
        """Remembers a file that has been read, if it is secret by its path or would say more as a note."""
        is_told = self._is_chapter(name) and format_of(name) is NOTE
        if is_told or self._by_path(name) or is_partly_hidden(name, self._config):
            trace = trace_of(name, _content(name, data))
            if listed := self._listing.listed.get(name):
                trace = trace._replace(index_note=listed.index_note, lent=self._by_index(name).as_json())
            if self._traces.get(name) != trace:
                self._store.put_traces([trace])
        elif name in self._traces:
            self._store.drop_traces([name])

    def is_traced(self, name: str) -> bool:
        return name in self._traces

    @cached_property
    def _old_folders(self) -> set[str]:
        return _folders_of(self._known)

    def _follow_indexes(self, just_gone: Collection[str]) -> None:
        """Holds the notes that a Longform index has lost, unless lore.yaml has made it an ordinary note.

        Those that were indented under a note that has gone, or been emptied, would likewise lose its marks.
        """
        lost = [one for one in self._gone.all if one.name in just_gone]
        lost += filter(self._is_emptied_head, self._live.all)
        heads = {(one.index_note, folded(stem_of(one.name))) for one in lost}
        for trace in (one for one in self._live.all if one.index_note):
            name, index, listed = trace.name, trace.index_note, self._listing.listed.get(trace.name)
            is_dropped = index in self._present and not is_chapter(index, self._config)
            if not (is_dropped or (listed and listed.index_note == index)):
                why = f"{name} has lost its index, {index}"
                self._keep(name, Audience.from_json(trace.lent), why, was_chapter=True)
            elif listed and any(
                (index, folded(one)) in heads for one in (*listed.parts, listed.chapter_name)
            ):
                why = f"{name} has lost the note that it is indented under"
                self._keep(name, Audience.from_json(trace.lent), why, was_chapter=True)

    def _is_emptied_head(self, trace: Trace) -> bool:
        if not ((listed := self._listing.listed.get(trace.name)) and listed.is_head):
            return False
        data = self._listing.peek(trace.name)
        return not data.strip() and digest(data) != trace.digest

    def _follow_ignored(self, new: Collection[str]) -> None:
        """Holds an ignored folder that was renamed. It is recognised by its file names, as its files are not read."""
        gone = {name for name in self._traces if name.endswith("/") and name not in self._present}
        vanished = Traces(map(self._traces.__getitem__, gone))
        for folder in sorted(_folders_of(new) - self._old_folders) if gone else ():
            for trace in vanished.copied_to(folder, self._names_in(folder)):
                if self._listing.ignores(trace.name):
                    self._hold(folder, AUTHOR_ONLY, f"the ignored folder {trace.name} is now {folder}")
        traces = (trace_of(folder, self._names_in(folder)) for folder in self._listing.ignored)
        self._store.put_traces([one for one in traces if self._traces.get(one.name) != one])
        self._store.drop_traces(gone)

    def _names_in(self, folder: str) -> bytes:
        try:
            return b" ".join(map(os.fsencode, names_in(path_of(self._root, folder))))
        except OSError:
            return b""

    def _hold_moved(self, old: str, new: str, is_sure: bool = True) -> None:
        """Holds a moved file, unless it left a secret folder that still exists: that is how an author opens it."""
        remaining = next(
            folder
            for folder in _folders(old)
            if not folder
            or folder in self._present
            # A sync program that renames a folder may leave the old one behind, empty.
            or (path_of(self._root, folder).is_dir() and _folders(new)[0] in self._old_folders)
        )
        left = EVERYBODY if new.startswith(remaining) else self._by_path(remaining)
        for folder in reversed(_folders(old)[:-1]) if is_sure else ():
            renamed = new.removesuffix(old.removeprefix(folder))
            is_renamed = (
                renamed.endswith("/") and renamed not in self._old_folders and folder not in self._present
            )
            if is_renamed and not (left and left.covers(self._by_path(folder))):
                self._hold(
                    renamed, self._lacking(folder, renamed), f"the secret folder {folder} is now {renamed}"
                )
        is_released = not self._register.released.isdisjoint(Hold(path=folder).id for folder in _folders(new))
        if not (is_released or (left and left.covers(self._by_path(old)))):
            was = "secret by its path" if self._by_path(old) or not self._is_chapter(old) else "a chapter"
            self._hold_as(old, new, f"{old}, which was {was}, is now {new}")

    def _hold_as(self, old: str, new: str, why: str) -> None:
        """Holds a file that came from another path, if its own would show it to more viewers."""
        hold = self.holds.get(old)
        if hold and hold.as_chapter:
            self._keep(new, Audience.from_json(hold.as_chapter), why, was_chapter=True)
        else:
            self._keep(new, self._before(old, new), why, self._is_chapter(old))

    def _keep(self, name: str, before: Audience, why: str, was_chapter: bool) -> None:
        """Holds a file at its old secrecy. As a note, a chapter would be open to characters and early readers."""
        if was_chapter and not self._is_chapter(name):
            if not (self._by_rule(name) == AUTHOR_ONLY or self.kept_for(name) == AUTHOR_ONLY):
                self._hold(name, AUTHOR_ONLY, why, as_chapter=before.as_json())
        elif not strictest(self._by_path(name), self.kept_for(name)).covers(before):
            self._hold(name, before, why)

    def _is_covered(self, hold: Hold) -> bool:
        """Whether the rules now do all that a hold does."""
        is_restored = hold.as_chapter and self._is_chapter(hold.path)
        needed = Audience.from_json(hold.as_chapter) if is_restored else hold.kept_for
        return self._by_rule(hold.path).covers(needed)

    def _lacking(self, old: str, new: str) -> Audience:
        """Returns the secrecy that one path gives, if another gives less."""
        before = self._before(old, new)
        return EVERYBODY if strictest(self._by_path(new), self.kept_for(new)).covers(before) else before

    def _before(self, old: str, new: str) -> Audience:
        """Returns the secrecy that a new path needs, to hide all that an old one did."""
        is_laid_bare = is_partly_hidden(old, self._config) and not is_partly_hidden(new, self._config)
        return AUTHOR_ONLY if is_laid_bare else self._by_path(old)

    def _hold(self, path: str, audience: Audience, why: str, as_chapter: str = "") -> None:
        if audience:
            self._register.add(Hold(why=why, audience=audience.as_json(), path=path, as_chapter=as_chapter))
            self.holds = self._register.by_path

    def _by_path(self, path: str) -> Audience:
        held = held_audience(path, self.holds, self._config)
        return strictest(path_audience(path, self._config), held, self._by_index(path))

    def _by_index(self, path: str) -> Audience:
        """Returns the secrecy that a note has from its Longform index, or had when it was last there."""
        config = self._config
        if listed := self._listing.listed.get(path):
            by_rules = audiences_under(rules_for(path, config, listed.index_note), config)
            return strictest(*by_rules, *audiences_listed(listed, secrecy_under(config)))
        return Audience.from_json(self._traces[path].lent) if self._was_listed(path) else EVERYBODY

    def _was_listed(self, path: str) -> bool:
        return path not in self._present and path in self._traces and bool(self._traces[path].index_note)

    def _is_chapter(self, path: str) -> bool:
        return path in self._listing.listed or self._was_listed(path) or is_chapter(path, self._config)

    def _by_rule(self, path: str) -> Audience:
        """Returns the secrecy that lore.yaml gives a path, counting what it does not read at all."""
        is_unread = self._listing.ignores(path) or is_draft(path, self._config)
        return (
            AUTHOR_ONLY if is_unread else strictest(path_audience(path, self._config), self._by_index(path))
        )


def _content(name: str, data: bytes) -> bytes:
    """Returns what a file is recognised by. For a book that is its text, as every save changes all of its bytes."""
    return (is_book(name) and book_text(name, lambda: data)) or data


def _folders(path: str) -> list[str]:
    """Returns the folders that a path lies in, deepest first and each with its slash. The last is empty."""
    return [path[: place + 1] for place in range(len(path) - 1, -1, -1) if path[place] == "/"] + [""]


def _folders_of(paths: Iterable[str]) -> set[str]:
    homes = {path[: path.rfind("/") + 1] for path in paths}
    return {folder for home in homes for folder in _folders(home)}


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
