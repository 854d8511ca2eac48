"""Keeping lore-journal.yaml and the store in agreement.

An entry is appended inside the transaction that enacts it, so the store's lock orders all writers.
Whichever of the two is then behind, after a crash or a `git pull`, catches up from the other.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lore_engine.formats import journal
from lore_engine.formats.journal import Entry, Reading, read_entry
from lore_engine.ingest.carried import carried
from lore_engine.ingest.effects import Effects
from lore_engine.ingest.journal_file import JournalFile
from lore_engine.ingest.loader import Loader
from lore_engine.model.problem import BadSourceError, Problem, Problems
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.revisions import RevisionRow, Revisions

Rows = Mapping[int, RevisionRow]


class Place(NamedTuple):
    """Where the file ended when it was last seen."""

    stamp: str = ""
    lines: int = 0
    last_number: int = 0


class Journal:
    def __init__(self, root: Path, loader: Loader) -> None:
        self._root = root
        self._file = JournalFile(root)
        self._session = loader.session
        self._problems = Problems(JOURNAL_FILE)
        self._place = self._remembered = Place(*json.loads(loader.state.journal or "[]"))
        self.effects = Effects(loader)

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys([*self._problems.all(), *self.effects.problems]))

    @property
    def next_number(self) -> int:
        return self._place.last_number + 1

    def entry_for(self, text: str) -> Entry:
        """The entry that this text will be, once it is appended."""
        return Entry((self._place.lines or journal.HEADER.count("\n")) + 1, text)

    def has_changed(self) -> bool:
        return self._file.stamp() != self._place.stamp

    def append(self, entry: Entry) -> None:
        self._file.append((entry.text if self._place.lines else journal.HEADER + entry.text).encode())
        last = max(self._place.last_number, entry.number)
        self._place = Place(self._file.stamp(), entry.line - 1 + entry.text.count("\n"), last)

    def remember(self) -> None:
        """Notes how the file stands, so that the next write need not read it."""
        if self._place != self._remembered:
            self._session.set_state(journal=json.dumps(self._place))
            self._remembered = self._place

    def reconcile(self) -> None:
        rows = Revisions(self._session).all()
        if not (rows or self._file.read()) and (brought := carried(self._root).get(JOURNAL_FILE)):
            self._file.append(brought.encode())
        self._mend_end(rows)
        stamp, text = self._file.stamp(), self._file.read()
        entries = journal.split(text)
        numbers = {entry.number for entry in entries}
        self._place = Place(stamp, text.count("\n"), max([0, *rows, *numbers]))
        for line in journal.conflicts(text):
            fix = "keep the entries of both sides, each whole and under a number of its own"
            self._problems.error(line, f"this is a merge conflict; {fix}")
        fresh = self._fresh(entries, rows)
        self._report_gaps(fresh, known=numbers | rows.keys(), rows=rows)
        fresh |= {number: self._put_back(rows[number]) for number in sorted(rows.keys() - numbers)}
        self.effects.apply(fresh)
        self.remember()

    def _mend_end(self, rows: Rows) -> None:
        text = self._file.read()
        torn = journal.torn_end(text)
        if torn and (rest := _rest_of(torn, rows)):
            self._file.append(rest)
            self._problems.warn(torn.line, "this entry was cut short, and has been completed from the store")
        elif (
            torn and self._remembered.stamp and torn.line > self._remembered.lines and torn.number not in rows
        ):
            # It came after all that the store has seen, so no write of this store's was acknowledged with it.
            kept = text.removesuffix(torn.text) + journal.as_remark(torn.text)
            self._file.replace(kept.encode(errors="surrogateescape"))
            fix = "if it is whole, remove each `# ` and end it with `check: edited`"
            self._problems.warn(torn.line, f"this entry was never finished, so it is now a comment; {fix}")
        elif text and not text.endswith("\n"):
            self._file.append(b"\n")

    def _put_back(self, row: RevisionRow) -> Reading:
        self.append(entry := self.entry_for(row.text))
        message = f"revision {row.number} was missing, and has been put back; `lore undo` takes one back"
        self._problems.warn(entry.line, message)
        return read_entry(entry)

    def _report_gaps(self, fresh: Mapping[int, Reading], known: set[int], rows: Rows) -> None:
        """Only when the entry after a gap is first seen, since nothing may be left to fill it with."""
        for number, reading in fresh.items():
            if number > 1 and number not in rows and number - 1 not in known:
                message = f"revision {number - 1} is missing; restore it, unless it was deleted on purpose"
                self._problems.warn(reading.entry.line, message)

    def _fresh(self, entries: Sequence[Entry], rows: Rows) -> dict[int, Reading]:
        """The sound entries that the store lacks, or holds with other words or on another line."""
        fresh, seen = {}, dict[int, Entry]()
        for entry in entries:
            number = entry.number
            row, first = rows.get(number), seen.get(number)
            if row and not first and (row.line, row.text) == entry:
                seen[number] = entry
            elif (reading := self._read(entry)) and not first:
                seen[number], fresh[number] = entry, reading
                self._report_change(entry, row)
            elif reading and first and first.text != entry.text:
                cause = f"revision {number} is also on line {first.line}, so this one is passed over"
                self._problems.error(entry.line, f"{cause}; renumber it, to {self.next_number} or above")
        return fresh

    def _read(self, entry: Entry) -> Reading | None:
        if not entry.number:
            self._problems.error(entry.line, "this is not an entry; delete it, or begin it `- revision: N`")
        elif not entry.is_finished:
            fix = "delete it or, if it is whole, end it with `check: edited`"
            self._problems.error(entry.line, f"this entry is half-written, so it is passed over; {fix}")
        else:
            try:
                return read_entry(entry)
            except BadSourceError as error:
                fix = "mend it, or delete it: the store puts back an entry that it holds"
                self._problems.error(entry.line, f"this entry is damaged, so it is passed over; {fix}")
                for problem in error.problems:
                    self._problems.error(problem.line, problem.message)
        return None

    def _report_change(self, entry: Entry, row: RevisionRow | None) -> None:
        if row and row.text == entry.text:
            return
        if entry.is_edited:
            self._problems.warn(entry.line, "this entry was edited by hand, and is read as it now stands")
        elif row:
            self._problems.warn(entry.line, f"this entry replaces another revision {row.number} in the store")


def _rest_of(torn: Entry, rows: Rows) -> bytes:
    """What an entry lacks, if the store holds it."""
    written = torn.text.encode(errors="surrogateescape")
    wholes = (row.text.encode() for row in rows.values() if row.line == torn.line)
    return next((whole[len(written) :] for whole in wholes if whole.startswith(written)), b"")
