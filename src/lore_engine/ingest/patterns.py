"""Warns of the patterns in lore.yaml that match nothing in the folder."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import chain

from lore_engine.formats.chapters import mistakes_in_chapters
from lore_engine.formats.manuscript import read_manuscript
from lore_engine.formats.notes.note import Note, read_note
from lore_engine.formats.notes.unmatched import mistakes_in_config
from lore_engine.formats.registry import BOOK, CHAPTER, NOTE, Siblings
from lore_engine.formats.tables.unmatched import mistakes_in_tables
from lore_engine.ingest.books import book_text
from lore_engine.ingest.listing import Listing, home_of
from lore_engine.ingest.loader import Loader
from lore_engine.ingest.source import Source, digest, kept_warnings, warnings_of
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.problem import Problem, Problems
from lore_engine.store.rows import SourceRow


class PatternWatch:
    """Keeps the warnings under one config. To find them afresh can take reading every note."""

    def __init__(self) -> None:
        self._row: SourceRow | None = None
        self._matches: set[str] = set()
        """A file for each pattern that has matched."""

    def warnings(
        self, loader: Loader, listing: Listing, compared: Collection[str], digest_of: Callable[[str], str]
    ) -> list[Problem]:
        """`compared` must include the files that have come or changed since the last call."""
        # Only a changed file can end a warning. And if a few files give no new one, the rest cannot.
        if not (
            self._row
            and self._row.warnings == self._among(listing, loader.config, self._few(listing, compared))
        ):
            self._row = self._of_all(loader, listing, digest_of)
        return warnings_of(self._row)

    def _few(self, listing: Listing, compared: Collection[str]) -> set[str]:
        """Returns the files that matched or were compared, one source of each folder, and those that are not notes."""
        formats, groups = listing.formats, listing.grouped(home_of).values()
        of_folders = (next(filter(formats.__contains__, group), "") for group in groups)
        unusual = chain(listing.others, listing.listed, listing.exports, listing.conflict_copies)
        return {*self._matches, *compared, *of_folders, *unusual} & listing.names

    def _of_all(self, loader: Loader, listing: Listing, digest_of: Callable[[str], str]) -> SourceRow:
        state = loader.session.state()
        files = [(name, digest_of(name)) for name in sorted([*listing.formats, *listing.conflict_copies])]
        seen = state.config, state.calendars, state.nows, state.templates, files
        source = Source(CONFIG_FILE, digest(repr(seen).encode()))
        stored = loader.sources.get(source.key)
        if self._row or stored is None or stored.digest != source.digest:
            self._matches = set()
            warnings = self._among(listing, loader.config, listing.names)
            stored = SourceRow(source.key, CONFIG_FILE, source.digest, "", 0, CONFIG_FILE, "", "", warnings)
            loader.sources.put(stored)
        return stored

    def _among(self, listing: Listing, config: Config, files: Iterable[str]) -> str:
        names = sorted(files)
        books: Siblings = {
            name: partial(book_text, name, read) for name, read in listing.of(BOOK, names).items()
        }
        chapters: Siblings = {**listing.of(CHAPTER, names), **books}

        def read(text: str, problems: Problems) -> Note:
            return (read_manuscript if problems.source in chapters else read_note)(text, problems)

        notes = {**listing.of(NOTE, names), **chapters}
        others = {
            name: partial(listing.peek, name)
            for name in names
            if name in listing.formats and name not in notes
        }
        return kept_warnings(
            [
                *mistakes_in_config(notes, others, config, read, self._matches.add),
                *mistakes_in_chapters(names, config),
                *mistakes_in_tables(names, listing.peek, config),
            ]
        )
