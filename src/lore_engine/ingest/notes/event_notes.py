"""Finds the notes that a calendar's events belong to. The calendar is read again when one of those changes."""

from collections import defaultdict
from functools import cached_property

from lore_engine.formats.calendars.events import events_in, note_wanted
from lore_engine.formats.context import Context, EventNote
from lore_engine.formats.notes.inline import without_extension
from lore_engine.formats.notes.meanings import folded
from lore_engine.formats.notes.timelines.note_dates import YEARLY, begins_at_its_date
from lore_engine.formats.registry import CALENDAR, CHAPTER, NOTE
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.notes.note_ids import Clashes
from lore_engine.model.claim import BIRTHS, ID, NAME, TYPE
from lore_engine.model.config import Config
from lore_engine.model.names import key_of
from lore_engine.model.problem import Problems


class EventNotes:
    def __init__(self, listing: Listing, clashes: Clashes, config: Config) -> None:
        self._listing, self._clashes, self._config = listing, clashes, config
        self._found: dict[str, dict[str, EventNote]] = {}

    def of(self, name: str) -> dict[str, EventNote]:
        """Returns the notes of a calendar's events, by how the events name them. Any other file has none."""
        if self._listing.formats.get(name) is not CALENDAR:
            return {}
        if name not in self._found:
            settings = events_in(self._listing.peek(name), Problems(name), self._config)
            wanted = sorted({note_wanted(event) for events in settings.values() for event in events})
            self._found[name] = {one: note for one in wanted if (note := self._note(one))}
        return self._found[name]

    def mark(self, name: str) -> str:
        """Returns a suffix for a calendar's digest."""
        notes = self.of(name)
        return f":{key_of(repr(notes))}" if notes else ""

    def _note(self, written: str) -> EventNote | None:
        wanted = "/" + folded(without_extension(written.strip("[] "))).replace("\\", "/").lstrip("/")
        named = self._by_name.get(wanted.rpartition("/")[2], {})
        # The world may be one folder of the vault, and a note may have moved since.
        paths = [path for ending, path in named.items() if wanted.endswith(ending)] or list(named.values())
        if not paths or (len(paths) > 1 and not any(map(wanted.endswith, named))):
            return None
        path = max(paths, key=len)
        context = Context(self._config, clashing=self._clashes.of(path))
        batch = self._listing.formats[path].reader(self._listing.peek(path), Problems(path), context)
        claims = (one for one in (batch.claims if batch else ()) if not one.terms.relation)
        said = {one.predicate: one.object for one in claims if one.predicate == ID or not one.terms.audience}
        if ID not in said:
            return None
        takes_a_date = begins_at_its_date(said.get(TYPE, ""), self._config.ontology)
        return EventNote(
            said[ID], said.get(NAME, ""), takes_a_date, not said.keys().isdisjoint((*BIRTHS, YEARLY))
        )

    @cached_property
    def _by_name(self) -> dict[str, dict[str, str]]:
        found: dict[str, dict[str, str]] = defaultdict(dict)
        for path in (*self._listing.of(NOTE), *self._listing.of(CHAPTER)):
            ending = "/" + folded(without_extension(path))
            found[ending.rpartition("/")[2]][ending] = path
        return found
