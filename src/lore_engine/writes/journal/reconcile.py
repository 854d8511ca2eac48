"""Keeps lore-journal.yaml and the store in agreement.

An entry is appended inside the transaction that enacts it, so the store's lock orders all writers.
Whichever of the two is then behind, after a crash, a sync or a `git pull`, catches up from the other.
"""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lore_engine.formats import journal
from lore_engine.formats.journal import Entry, read_entry
from lore_engine.ingest.config import carried
from lore_engine.ingest.folder import printable
from lore_engine.ingest.history import read_row
from lore_engine.ingest.loader import Loader
from lore_engine.model.problem import BadSourceError, Problem, Problems, Severity
from lore_engine.model.revision import JOURNAL_FILE, new_id, time_in
from lore_engine.store.write.revisions import RevisionRow, Revisions
from lore_engine.writes.effects import Effects
from lore_engine.writes.journal.file import JournalFile
from lore_engine.writes.journal.git import removed_by_git, untangled
from lore_engine.writes.journal.merge import (
    EntryIndex,
    Key,
    Missing,
    both_sides,
    extended,
    in_order,
    is_sound,
    key_of,
    last_line,
    placed,
    sorted_text,
    target_numbers,
    targets_of,
)

Rows = Mapping[int, RevisionRow]

_MAY_HIDE = re.compile(r"secre|believed_by|^  (?:hold|undo):", re.MULTILINE)


class Place(NamedTuple):
    """Where the file ended when it was last seen."""

    stamp: str = ""
    lines: int = 0
    last_number: int = 0
    last_time: int = 0
    """The latest time in any entry's id."""
    copies: str = ""
    """The stamps of its conflict copies."""


class Journal:
    """A world's journal file, for one transaction: appends entries, and reconciles them with the store."""

    def __init__(self, root: Path, loader: Loader) -> None:
        self._root = root
        self._file = JournalFile(root)
        self._session = loader.session
        self._problems = Problems(JOURNAL_FILE)
        self._problems_of_copies: list[Problem] = []
        self._place = self._remembered = Place(*json.loads(loader.state.journal or "[]"))
        self.effects = Effects(loader)
        self.checked_out = False
        """Whether git has just taken revisions away, and so has changed the other files too."""

    @property
    def problems(self) -> list[Problem]:
        return list(dict.fromkeys([*self._problems.all(), *self._problems_of_copies, *self.effects.problems]))

    @property
    def next_number(self) -> int:
        return self._place.last_number + 1

    def next_id(self) -> str:
        return new_id(after=self._place.last_time)

    def entry_for(self, text: str) -> Entry:
        """Returns the entry that this text will be, once it is appended."""
        return Entry((self._place.lines or journal.HEADER.count("\n")) + 1, text)

    def has_changed(self) -> bool:
        return self._file.stamp() != self._place.stamp

    def is_stale(self) -> bool:
        """Like `has_changed`, but it lists the folder for conflict copies, which is too slow for a write."""
        return self.has_changed() or self._stamp_of_copies() != self._place.copies

    def has_lost_secrets(self) -> bool:
        """Whether an entry that may hide something has an error, and the store has no good copy in force."""
        lines = [
            one.line for one in self.problems if (one.source, one.severity) == (JOURNAL_FILE, Severity.ERROR)
        ]
        if not lines:
            return False
        in_force = {entry_of(row).number for row in Revisions(self._session).all().values() if row.in_force}
        return any(
            entry.number not in in_force and _MAY_HIDE.search(entry.text)
            for entry in journal.split(self._file.read())
            if any(entry.line <= line <= last_line(entry) for line in lines)
        )

    def append(self, entry: Entry) -> None:
        self._write([entry])
        self._place = self._place._replace(
            last_number=max(self._place.last_number, entry.number),
            last_time=max(self._place.last_time, time_in(entry.id)),
        )

    def remember(self) -> None:
        """Stores the file's stamp and length, so that the next write need not read it."""
        if self._place != self._remembered:
            self._session.set_state(journal=json.dumps(self._place))
            self._remembered = self._place

    def whole_text(self) -> str:
        """Returns the file's text, followed by any revision that only the store holds."""
        text = self._file.read()
        finished = (
            entry for side in journal.sides(text) for entry in journal.split(side) if entry.is_finished
        )
        index = EntryIndex(finished)
        missing = self._not_removed_by_git(_missing_rows(Revisions(self._session).all(), index))
        return extended(text, missing, index) if missing else text

    def reconcile(self) -> None:
        """Repairs the file, restores the entries that it lacks, and applies those that the store lacks."""
        rows = Revisions(self._session).all()
        self._file.convert_to_utf8()
        if not (rows or self._file.read()) and (brought := carried(self._root).get(JOURNAL_FILE)):
            self._file.append(brought.encode())
        self._finish_merge()
        self._repair_end(rows)
        while True:
            stamp, copies, text = self._file.stamp(), self._stamp_of_copies(), self._file.read()
            index = EntryIndex(journal.split(text))
            if not self.is_stale() and index.entries == sorted(map(entry_of, rows.values())):
                self.effects.apply({})  # A revision that could not be enacted is tried again.
                return
            lacking = list(_missing_rows(rows, index))
            missing = self._not_removed_by_git([*lacking, *self._missing_from(self._file.copies(), index)])
            if self._file.stamp() == stamp:  # Otherwise git was still writing it.
                break
        self.checked_out = not {one.entry for one in missing}.issuperset(one.entry for one in lacking)
        self._place = Place(stamp, text.count("\n"), copies=copies)
        messages = self._add(missing, index)
        if index.is_merged() and (ordered := sorted_text(text := self._file.read())) != text:
            self._file.replace(ordered)
            self._place = Place(self._file.stamp(), ordered.count("\n"), copies=copies)
            index = EntryIndex(journal.split(ordered))
        self._warn_of(messages, index)
        self._enact(index, rows)

    def _stamp_of_copies(self) -> str:
        return " ".join(copy.stamp() for copy in self._file.copies())

    def _write(self, entries: Sequence[Entry]) -> None:
        text = ("" if self._place.lines else journal.HEADER) + "".join(entry.text for entry in entries)
        self._file.append(text.encode())
        self._place = self._place._replace(stamp=self._file.stamp(), lines=last_line(entries[-1]))

    def _finish_merge(self) -> None:
        if lines := journal.conflicts(text := self._file.read()):
            self._file.replace(text := both_sides(text))
            message = "a merge conflict here was resolved by keeping both sides; `git add` the file"
            self._problems.warn(lines[0], message)
        if journal.is_interleaved(text) and (restored := untangled(self._root, text)) != text:
            self._file.replace(restored)
            self._problems.warn(
                0, "a merge mixed up the lines of some entries, which are now restored from git"
            )

    def _repair_end(self, rows: Rows) -> None:
        text = self._file.read()
        torn = journal.torn_end(text)
        if torn and (rest := _rest_of(torn, rows)):
            self._file.append(rest)
            self._problems.warn(torn.line, "this entry was cut short, and has been completed from the store")
        elif (
            torn and self._remembered.stamp and torn.line > self._remembered.lines and torn.number not in rows
        ):
            # It came after all that the store has seen, so no write of this store's was acknowledged with it.
            self._file.replace(text.removesuffix(torn.text) + journal.as_remark(torn.text))
            fix = "if it is whole, remove each `# ` and end it with `check: edited`"
            self._problems.warn(torn.line, f"this entry was never finished, so it is now a comment; {fix}")
        elif text and not text.endswith("\n"):
            self._file.append(b"\n")

    def _missing_from(self, copies: Iterable[JournalFile], index: EntryIndex) -> Iterator[Missing]:
        for copy in copies:
            name = printable(copy.name)
            for side in journal.sides(copy.read()):
                other = EntryIndex(journal.split(side.removesuffix("\n") + "\n"))
                for entry in (entry for entry in other.entries if not index.versions(entry)):
                    if is_sound(entry):
                        message = f"this entry was taken from {name}, which can now be deleted"
                        yield Missing(entry, targets_of(entry, other), message)
                    else:
                        message = f"this is not a whole entry, so it was not taken into {JOURNAL_FILE}"
                        self._problems_of_copies.append(Problem(name, entry.line, message, Severity.WARNING))

    def _not_removed_by_git(self, absent: Iterable[Missing]) -> list[Missing]:
        absent = list(absent)
        removed = removed_by_git(self._root, [one.entry for one in absent])
        return [one for one in absent if one.entry not in removed]

    def _add(self, missing: Iterable[Missing], index: EntryIndex) -> dict[Key, str]:
        """Appends the entries, and returns the warning for each."""
        if added := list(placed(missing, index, self.entry_for("").line)):
            self._write([entry for entry, _ in added])
        return {key_of(entry): message for entry, message in added}

    def _warn_of(self, messages: Mapping[Key, str], index: EntryIndex) -> None:
        for entry in index.entries if messages else ():
            if message := messages.get(key_of(entry)):
                self._problems.warn(entry.line, message)

    def _enact(self, index: EntryIndex, rows: Rows) -> None:
        """Makes the store hold just these entries, under the numbers that their order gives them."""
        stored = {key_of(entry_of(row)): row for row in rows.values()}
        usable = in_order(self._usable(index, stored))
        numbers = {key_of(entry): number for number, entry in usable.items()}
        known = usable.keys() | {entry.number for entry in index.entries}
        fresh = {}
        for number, entry in usable.items():
            targets = target_numbers(entry, index, numbers)
            row = rows.get(number)
            if not row or (entry_of(row), row.targets) != (entry, targets):
                fresh[number] = read_entry(entry).numbered(number, targets)
            # Only when the entry after a gap is first seen, since nothing may be left to fill it with.
            if number > 1 and number - 1 not in known and key_of(entry) not in stored:
                message = f"revision {number - 1} is missing; restore it, unless it was deleted on purpose"
                self._problems.warn(entry.line, message)
        self._place = self._place._replace(
            last_number=max(known, default=0), last_time=max((time_in(key[1]) for key in numbers), default=0)
        )
        self.effects.apply(
            fresh, [row.number for key, row in stored.items() if numbers.get(key) != row.number]
        )
        self.remember()

    def _usable(self, index: EntryIndex, stored: Mapping[Key, RevisionRow]) -> Collection[Entry]:
        """Returns each sound entry once, and the store's copy of any that is damaged."""
        usable: dict[Key, Entry] = {}
        damaged, bodies = set(), set()
        for entry in index.entries:
            key = key_of(entry)
            is_known = key in stored and stored[key].text == entry.text
            if not (is_known or self._is_readable(entry)):
                damaged.add(entry)
            elif first := usable.get(key):
                if first.text != entry.text and (first.is_edited or entry.is_edited):
                    cause = f"another version of this entry is on line {first.line}, so it is passed over"
                    self._problems.error(entry.line, f"{cause}; delete one, or renumber one to keep both")
            elif (key[1], entry.body) not in bodies:
                usable[key] = entry
                bodies.add((key[1], entry.body))
                if not is_known and entry.is_edited:
                    self._problems.warn(
                        entry.line, "this entry was edited by hand, and is read as it now stands"
                    )
        for key, row in stored.items() if damaged else ():
            if key not in usable and (found := index.versions(entry_of(row))) and damaged.issuperset(found):
                usable[key] = entry_of(row)
        return usable.values()

    def _is_readable(self, entry: Entry) -> bool:
        if not entry.number:
            self._problems.error(entry.line, "this is not an entry; delete it, or begin it `- revision: N`")
        elif not entry.is_finished:
            fix = "delete it or, if it is whole, end it with `check: edited`"
            self._problems.error(entry.line, f"this entry is half-written, so it is passed over; {fix}")
        else:
            try:
                return bool(read_entry(entry))
            except BadSourceError as error:
                fix = "mend it, or delete it: the store puts back an entry that it holds"
                self._problems.error(entry.line, f"this entry is damaged, so it is passed over; {fix}")
                for problem in error.problems:
                    self._problems.error(problem.line, problem.message)
        return False


def entry_of(row: RevisionRow) -> Entry:
    return Entry(row.line, row.text)


def _missing_rows(rows: Rows, index: EntryIndex) -> Iterator[Missing]:
    absent = [row for row in rows.values() if not index.versions(entry_of(row))]
    # An entry without an id has another once it is renumbered by hand.
    texts = {row.text for row in rows.values()} if absent else set()
    renumbered = {entry.body for entry in index.entries if absent and entry.text not in texts}
    for row in absent:
        if (entry := entry_of(row)).body not in renumbered:
            numbers = [number for number, _ in read_row(row).revision.references]
            targets = [entry_of(rows[one]) if one in rows and one != row.number else None for one in numbers]
            message = f"revision {row.number} was missing, and has been put back; `lore undo` takes one back"
            yield Missing(entry, targets, message)


def _rest_of(torn: Entry, rows: Rows) -> bytes:
    """Returns the missing end of a torn entry, if the store holds it."""
    written = torn.text.encode(errors="surrogateescape")
    wholes = (row.text.encode() for row in rows.values() if row.line == torn.line)
    return next((whole[len(written) :] for whole in wholes if whole.startswith(written)), b"")
