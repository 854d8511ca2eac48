"""Gives notes the types of the notes that they name, and finds those to read again when a type changes."""

from collections.abc import Callable, Set

from lore_engine.formats.notes.neighbours import Naming, Neighbours, Sort, traces_of
from lore_engine.formats.notes.reader import parse, sort_of
from lore_engine.formats.registry import NOTE
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.source import Source
from lore_engine.model.claim import ID, TYPE
from lore_engine.model.config import Config
from lore_engine.model.secrecy import Audience
from lore_engine.store.scan.notes import StoredNotes
from lore_engine.store.session import Session


class NeighbourWatch:
    """Lasts for one ingest. What a label means can depend on another file, which a digest does not show."""

    def __init__(
        self, session: Session, listing: Listing, config: Config, kept_for: Callable[[str], Audience]
    ) -> None:
        self._store, self._listing, self._config, self._kept_for = (
            StoredNotes(session),
            listing,
            config,
            kept_for,
        )
        self._is_needed = any(
            one.relation for meanings in config.spec.notes.keys.values() for one in meanings
        )
        self._before: dict[str, Sort | None] = {}
        self.neighbours = Neighbours(self._notes, self._sort_in_file)

    def see(self, name: str, is_stored: bool) -> None:
        """Records a note's sort. Call it before the note is loaded or removed."""
        if self._is_needed and name not in self._before:
            self._before[name] = self._sort_in_store(name) if is_stored else None

    def outdated(self, stored: Set[str], done: Set[str]) -> set[str]:
        """Returns the stored files, but for those `done`, that may name a note which has come, gone or changed sort."""
        formats = self._listing.formats
        if not any(name in formats and formats[name].has_neighbours for name in stored if name not in done):
            return set()
        changed = [
            traces_of(name) for name, sort in self._before.items() if sort != self._sort_in_store(name)
        ]
        return {name for name in self._listing.holding(changed) if name in stored and name not in done}

    def _notes(self, names_of: Naming, name: str) -> set[str]:
        named = self._listing.grouped(names_of).get(name, ())
        return self._listing.of(NOTE, named).keys() - self._listing.drafts

    def _sort_in_file(self, name: str) -> Sort:
        data = self._listing.peek(name)
        parsed = self.neighbours.parsed[name, data] = parse(name, data, self._config)
        sort = sort_of(name, parsed, self._config)
        return sort._replace(is_public=False) if self._kept_for(name) else sort

    def _sort_in_store(self, name: str) -> Sort | None:
        said = {one.predicate: one for one in self._store.said_by(Source(name, "").key)}
        return Sort(said[TYPE].text if TYPE in said else "", not said[ID].audience) if ID in said else None
