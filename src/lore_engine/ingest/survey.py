"""What a process remembers of its folder from one ingest to the next, so that a save costs what it changes."""

import os
from collections.abc import Callable, Collection, Iterable
from pathlib import Path

from lore_engine.formats.registry import NOTE, format_of
from lore_engine.ingest.folder import Folder, composed, stored_files
from lore_engine.ingest.images import Checked
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.notes.note_ids import Found
from lore_engine.ingest.patterns import PatternWatch
from lore_engine.ingest.source import Source
from lore_engine.ingest.stamps import Stamps
from lore_engine.model.config import Config
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session
from lore_engine.store.write.sources import SourceWriter
from lore_engine.store.written import WrittenRows
from lore_engine.view.snapshot import stored_config


class Survey:
    """A new one knows nothing, and has every file compared. Discard it if an ingest that used it has failed."""

    def __init__(self, root: Path, stamps: Stamps | None = None) -> None:
        """Without `stamps` it can last for only one transaction, as nothing would tell it of changes."""
        self.root, self._stamps = root, stamps
        self._config: Config | None = None
        self._listing: Listing | None = None
        self._stored: dict[str, SourceRow] = {}
        self._stored_under: Config | None = None
        self._generation, self._write = -1, WrittenRows()
        """The generation at which the last ingest began, and what it wrote."""
        self._changed: set[str] = set()
        self._start_again()

    def _start_again(self) -> None:
        self.taken: set[str] = set()
        """The files that have not changed since the store was found to agree with them."""
        self.unfit: set[str] = set()
        """Likewise, since they failed the test of their format."""
        self.clashes: Found = {}
        self.images: Checked | None = None
        self.patterns = PatternWatch()

    def look(self) -> bool:
        """Finds the files that have changed since the last look, and returns whether there are any."""
        paths = self._stamps.look() if self._stamps else set()
        if self._listing:
            self._changed.update(*map(self._names_of, paths))
        return bool(paths)

    def begin(self, session: Session) -> None:
        """Starts an ingest, under the store's lock and before any file is read."""
        if session.generation() != self._generation + self._write.generations:
            # Another writer may have read newer files than the last look saw, which must not be undone.
            self.look()
            self._stored_under = None
        self._generation, self._write = session.generation(), session.written

    def distrust(self, names: Collection[str]) -> None:
        """Has some files read from the disk again, as what kept them from being read may pass without a change."""
        self._changed.update(names)
        self.taken.difference_update(names)

    def listing(self, config: Config, was_an_index: Callable[[str], bool]) -> Listing:
        """Returns the folder's files as they were at the last look."""
        changed, self._changed = self._changed, set()
        if self._listing is None or config is not self._config:
            self._start_again()
            folder = Folder(self.root, config, self._stamps.folders if self._stamps else None)
            self._config, self._listing = config, Listing(folder, config, was_an_index)
            return self._listing
        owners = set(map(self._listing.projects.owner, changed))
        self._listing.refresh(changed, was_an_index)
        if any(format_of(name) is not NOTE for name in changed):
            self.images = None
        changed |= {*owners, *map(self._listing.projects.owner, changed)}
        self.taken -= changed
        self.unfit -= changed
        self.clashes = {find: one for find, one in self.clashes.items() if changed.isdisjoint(one[0])}
        return self._listing

    def linked(self, names: Collection[str]) -> Collection[str]:
        """Returns those of some files that may be links, or have them."""
        if self._stamps is None:
            return names
        return {name for path in self._stamps.linked for name in self._names_of(path) if name in names}

    def stored(self, session: Session) -> dict[str, SourceRow]:
        """Returns the store's files. They are read again only if something else has written since the last ingest."""
        if (config := stored_config(session)) is not self._stored_under:
            before, self._stored = self._stored, stored_files(session)
            self.taken = {name for name in self.taken if before.get(name) == self._stored.get(name)}
            self._stored_under, self.images = config, None
        return self._stored

    def follow(self, session: Session, names: Iterable[str]) -> None:
        """Reads again what the store has of some files that were loaded or removed."""
        self._stored = self._stored.copy()
        for name in names:
            if row := SourceWriter(session).get(Source(name, "").key):
                self._stored[name] = row
            else:
                self._stored.pop(name, None)
                self.taken.discard(name)

    def _names_of(self, path: str) -> set[str]:
        """Returns the names that a file may be listed under, however the disk spells its accents."""
        parts = path.removeprefix(str(self.root)).strip(os.sep).split(os.sep)  # noqa: PTH206
        names = {""}
        for part in parts:
            names = {f"{above}/{one}" for above in names for one in (part, composed(part))}
        return {name[1:] for name in names}
