"""lore-journal.yaml, and keeping it and the store in agreement.

An entry is appended inside the transaction that enacts it, so the store's lock orders all writers.
Whichever of the two is then behind, after a crash or a `git pull`, catches up from the other.
"""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from lore_engine.formats import journal
from lore_engine.formats.journal import Entry, Reading, read_entry
from lore_engine.formats.text import open_text
from lore_engine.ingest.effects import Effects, row_for
from lore_engine.ingest.loader import Loader
from lore_engine.model.problem import BadSourceError, Problem, Problems, StoreError
from lore_engine.model.revision import JOURNAL_FILE, REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.store.revisions import RevisionRow, Revisions


class Place(NamedTuple):
    """Where the file ended when it was last seen."""

    stamp: str = ""
    lines: int = 0
    last_number: int = 0


class Journal:
    def __init__(self, root: Path, loader: Loader) -> None:
        self._path = root / JOURNAL_FILE
        self._loader = loader
        self._revisions = Revisions(loader.session)
        self._problems = Problems(JOURNAL_FILE)
        self._failures: list[Problem] = []
        self._place = Place(*json.loads(loader.session.state().journal or "[]"))
        self.effects = Effects(loader)

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys([*self._problems.all(), *self._failures, *self.effects.warnings]))

    @property
    def next_number(self) -> int:
        return self._place.last_number + 1

    def entry_for(self, text: str) -> Entry:
        """The entry that this text will be, once it is appended."""
        return Entry((self._place.lines or journal.HEADER.count("\n")) + 1, text)

    def has_changed(self) -> bool:
        return self._stamp() != self._place.stamp

    def catch_up(self) -> None:
        if self.has_changed():
            self.reconcile()

    def reconcile(self) -> None:
        text = open_text(self._path.read_bytes(), self._problems).read() if self._path.exists() else ""
        rows = self._revisions.all()
        entries = list(journal.split(text))
        if rest := _unwritten_rest(text, entries, rows):
            self._problems.warn(
                entries[-1].line, "this entry was cut short, and has been completed from the store"
            )
            self._write(rest)
            entries = list(journal.split(text := text + rest))
        elif text and not text.endswith("\n"):
            self._write("\n")
            text += "\n"
        numbers = [entry.number or 0 for entry in entries]
        self._place = Place("", text.count("\n"), max([0, *rows, *numbers]))

        fresh = self._fresh(entries, rows)
        for number in sorted(rows.keys() - set(numbers)):
            entry = self.entry_for(rows[number].text)
            self.append(entry)
            fresh[number] = entry, read_entry(entry)
            self._problems.warn(
                entry.line, f"revision {number} was missing, and has been put back from the store"
            )
        self.apply(fresh)
        self._remember()

    def append(self, entry: Entry) -> None:
        self._write(entry.text if self._place.lines else journal.HEADER + entry.text)
        last = max(self._place.last_number, entry.number or 0)
        self._place = Place("", entry.line - 1 + entry.text.count("\n"), last)
        self._remember()

    def apply(self, fresh: dict[int, tuple[Entry, Reading]]) -> None:
        """Takes in new or changed entries, and puts in force just those revisions that are not undone."""
        rows = self._revisions.all()
        undoes = {number: row.undoes for number, row in rows.items()}
        undoes |= {number: reading.revision.undo or 0 for number, (_, reading) in fresh.items()}
        undone = _undone(undoes)
        for number in sorted(undoes):
            try:
                self._apply(rows.get(number), fresh.get(number), wanted=number not in undone)
            except BadSourceError as error:
                self._failures += error.problems

    def _apply(self, row: RevisionRow | None, fresh: tuple[Entry, Reading] | None, wanted: bool) -> None:
        if row and row.in_force and not wanted:
            self.effects.withdraw(row)
        if fresh and not wanted:
            self._revisions.put(row_for(fresh[0], fresh[1].revision, in_force=False))
        elif fresh:
            self.effects.enact(*fresh)
        elif row and wanted and not row.in_force:
            entry = Entry(row.line, row.text)
            self.effects.enact(entry, read_entry(entry))

    def reload_outdated(self) -> None:
        """Reads again what revisions and uploads said under another calendar or ontology."""
        for name, source in sorted(self._loader.sources.all().items()):
            try:
                if name.startswith(UPLOAD_PREFIX) and self._loader.outdates(source):
                    self.effects.sync_upload(name.removeprefix(UPLOAD_PREFIX))
                elif name.startswith(REVISION_PREFIX) and self._loader.outdates(source):
                    row = self._revisions.get(int(name.removeprefix(REVISION_PREFIX)))
                    assert row is not None
                    self.effects.load(entry := Entry(row.line, row.text), read_entry(entry))
            except BadSourceError as error:
                self._failures += error.problems

    def _fresh(
        self, entries: Iterable[Entry], rows: dict[int, RevisionRow]
    ) -> dict[int, tuple[Entry, Reading]]:
        """The sound entries that the store lacks, or holds with other words or on another line."""
        fresh, seen = {}, dict[int, Entry]()
        for entry in entries:
            number, row = entry.number or 0, rows.get(entry.number or 0)
            if first := seen.get(number):
                if first.text != entry.text:
                    fix = f"give it a number of its own, such as {self.next_number}"
                    self._problems.error(entry.line, f"revision {number} is also on line {first.line}; {fix}")
            elif row and (row.line, row.text) == entry:
                seen[number] = entry
            elif reading := self._read(entry, known=bool(row and row.text == entry.text)):
                seen[number] = entry
                fresh[number] = entry, reading
        return fresh

    def _read(self, entry: Entry, known: bool) -> Reading | None:
        try:
            reading = entry.read(Problems(JOURNAL_FILE))
        except BadSourceError as error:
            self._failures += error.problems
            self._problems.error(
                entry.line, "this entry is damaged, so it is passed over; mend it, or delete it"
            )
            return None
        if not entry.is_finished or entry.number != reading.revision.revision:
            fix = (
                "delete it; or, if it is whole, begin it with `- revision: N` and end it with `check: edited`"
            )
            self._problems.error(entry.line, f"this entry is half-written, so it is passed over; {fix}")
            return None
        if entry.is_edited and not known:
            self._problems.warn(entry.line, "this entry was edited by hand, and is read as it now stands")
        return reading

    def _stamp(self) -> str:
        status = self._path.stat() if self._path.exists() else None
        return f"{status.st_size} {status.st_mtime_ns}" if status else "absent"

    def _remember(self) -> None:
        self._place = self._place._replace(stamp=self._stamp())
        if (text := json.dumps(self._place)) != self._loader.session.state().journal:
            self._loader.session.set_state(journal=text)

    def _write(self, text: str) -> None:
        try:
            with self._path.open("ab", buffering=0) as file:
                size, data = file.tell(), memoryview(text.encode())
                try:
                    while data:
                        data = data[file.write(data) :]
                    os.fsync(file.fileno())
                except OSError:
                    file.truncate(size)
                    raise
        except OSError as error:
            raise StoreError(
                f"{JOURNAL_FILE} cannot be written ({error.strerror}), so nothing was changed"
            ) from None


def _unwritten_rest(text: str, entries: list[Entry], rows: dict[int, RevisionRow]) -> str:
    """What the last entry lacks, if the file stops partway through one that the store holds whole."""
    if not entries:
        return ""
    last = entries[-1]
    written = text.split("\n", last.line - 1)[-1]
    cut = (row.text for row in rows.values() if row.line == last.line and row.text.startswith(written))
    return next(cut, "").removeprefix(written)


def _undone(undoes: dict[int, int]) -> set[int]:
    """An undo that has itself been undone undoes nothing."""
    undone: set[int] = set()
    for number in sorted(undoes, reverse=True):
        if number not in undone and undoes[number] < number:
            undone.add(undoes[number])
    return undone
