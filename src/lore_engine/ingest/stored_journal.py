"""The journal of a shared store, which is its table of revisions. A folder's file is read, and never written."""

from pathlib import Path

from lore_engine.formats import journal
from lore_engine.formats.journal import Entry
from lore_engine.ingest.carried import carried
from lore_engine.ingest.journal import Journal, Place
from lore_engine.ingest.loader import Loader
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.revisions import Revisions
from lore_engine.store.session import Session


def journal_of(root: Path, loader: Loader) -> Journal:
    return (StoredJournal if loader.session.is_shared else Journal)(root, loader)


def journal_text(session: Session) -> str:
    """As a file, with each entry on the line by which it is cited. Empty if there are none."""
    parts: list[str] = []
    line = 1
    for row in sorted(Revisions(session).all().values(), key=lambda row: row.line):
        if not parts and row.line > journal.HEADER.count("\n"):
            parts, line = [journal.HEADER], journal.HEADER.count("\n") + 1
        parts.append("\n" * (row.line - line) + row.text)
        line = max(line, row.line) + row.text.count("\n")
    return "".join(parts)


class StoredJournal(Journal):
    def has_changed(self) -> bool:
        return False

    def append(self, entry: Entry) -> None:
        """Enacting it has stored it."""
        lines = max(self._place.lines, entry.line - 1 + entry.text.count("\n"))
        self._place = Place("", lines, max(self._place.last_number, entry.number))

    def reconcile(self) -> None:
        """Takes in the entries that the store lacks. None can replace a write that was acknowledged here."""
        rows = Revisions(self._session).all()
        text = self._file.read() or ("" if rows else carried(self._root).get(JOURNAL_FILE, ""))
        entries = journal.split(text)
        self._place = self._place._replace(last_number=max([0, *rows, *(entry.number for entry in entries)]))
        for entry in entries:
            if entry.number in rows and rows[entry.number].text != entry.text:
                cause = f"the database holds another revision {entry.number}, so this one is passed over"
                self._problems.warn(entry.line, f"{cause}; to add it, renumber it to {self.next_number}")
        fresh = self._fresh([entry for entry in entries if entry.number not in rows], rows)
        for number, reading in fresh.items():
            if reading.entry.line <= self._place.lines:  # Those lines are taken.
                fresh[number] = journal.read_entry(self.entry_for(reading.entry.text))
            self.append(fresh[number].entry)
        self.effects.apply(fresh)
        self.remember()
