"""Warnings about the patterns in lore.yaml that match nothing in the folder."""

from collections.abc import Mapping
from functools import partial

from lore_engine.formats.chapters.headings import read_manuscript
from lore_engine.formats.chapters.rules import mistakes_in_chapters
from lore_engine.formats.notes.note import Note, read_note
from lore_engine.formats.notes.unmatched import mistakes_in_config
from lore_engine.formats.registry import CHAPTER, NOTE
from lore_engine.formats.tables.unmatched import mistakes_in_tables
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.load import Source, digest, kept_warnings, warnings_of
from lore_engine.ingest.loader import Loader
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.problem import Problem, Problems
from lore_engine.store.rows import SourceRow


def unmatched_patterns(loader: Loader, listing: Listing, digests: Mapping[str, str]) -> list[Problem]:
    """Finding them can take every note, so they are kept until lore.yaml or a file changes."""
    state = loader.session.state()
    files = [(name, digests.get(name)) for name in sorted(listing.formats)]
    seen = state.config, state.calendars, state.nows, state.templates, files
    source = Source(CONFIG_FILE, digest(repr(seen).encode()))
    stored = loader.sources.get(source.key)
    if stored is None or stored.digest != source.digest:
        warnings = kept_warnings(_found(listing, loader.config))
        stored = SourceRow(source.key, CONFIG_FILE, source.digest, "", 0, CONFIG_FILE, "", "", warnings)
        loader.sources.put(stored)
    return warnings_of(stored)


def _found(listing: Listing, config: Config) -> list[Problem]:
    chapters = listing.of(CHAPTER)

    def read(text: str, problems: Problems) -> Note:
        return (read_manuscript if problems.source in chapters else read_note)(text, problems)

    notes = {**listing.of(NOTE), **chapters}
    others = {name: partial(listing.peek, name) for name in listing.formats if name not in notes}
    return [
        *mistakes_in_config(notes, others, config, read),
        *mistakes_in_chapters(listing.names, config),
        *mistakes_in_tables(listing.names, listing.peek, config),
    ]
