"""The journal of a shared store, which is its table of revisions. A folder's file is read, and never written."""

from collections.abc import Sequence
from pathlib import Path

from lore_engine.formats import journal
from lore_engine.formats.journal import Entry
from lore_engine.ingest.config import carried
from lore_engine.ingest.loader import Loader
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.session import Session
from lore_engine.store.write.revisions import Revisions
from lore_engine.writes.journal.merge import EntryIndex, Missing, last_line, targets_of
from lore_engine.writes.journal.reconcile import Journal, entry_of


def journal_of(root: Path, loader: Loader) -> Journal:
    return (SharedJournal if loader.session.is_shared else Journal)(root, loader)


def journal_text(session: Session) -> str:
    """Returns the stored revisions as a journal file, each on the line by which it is cited."""
    parts: list[str] = []
    line = 1
    for row in sorted(Revisions(session).all().values(), key=lambda row: row.line):
        if not parts and row.line > journal.HEADER.count("\n"):
            parts, line = [journal.HEADER], journal.HEADER.count("\n") + 1
        parts.append("\n" * (row.line - line) + row.text)
        line = max(line, row.line) + row.text.count("\n")
    return "".join(parts)


class SharedJournal(Journal):
    """The journal of a PostgreSQL store, where the table of revisions is the record."""

    def has_changed(self) -> bool:
        return False

    def is_stale(self) -> bool:
        return False

    def whole_text(self) -> str:
        return journal_text(self._session)

    def reconcile(self) -> None:
        """Takes in the entries that the store lacks. None can replace a write that was acknowledged here."""
        rows = Revisions(self._session).all()
        text = self._file.read() or ("" if rows else carried(self._root).get(JOURNAL_FILE, ""))
        index = EntryIndex(sorted(map(entry_of, rows.values())))
        for side in journal.sides(text):
            other = EntryIndex(journal.split(side))
            for entry in other.entries:
                if held := index.versions(entry):
                    if entry.is_edited and entry.body != held[0].body:
                        cause = "the database holds another version of this entry, so it is passed over"
                        self._problems.warn(entry.line, f"{cause}; change the world with a new write")
                elif self._is_readable(entry):
                    # It keeps its line, and so its citations, unless that is taken.
                    self._place = self._place._replace(lines=max(self._place.lines, entry.line - 1))
                    self._add([Missing(entry, targets_of(entry, other))], index)
        self._warn_of(self._add(list(self._missing_from(self._file.copies(), index)), index), index)
        if len(index.entries) > len(rows):
            self._enact(index, rows)
        else:
            self.effects.apply({})  # A revision that could not be enacted is tried again.

    def _write(self, entries: Sequence[Entry]) -> None:
        """Only counts the lines, since applying the entries stores them."""
        self._place = self._place._replace(lines=last_line(entries[-1]))
