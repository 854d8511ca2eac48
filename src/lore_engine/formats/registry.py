"""Which reader takes which file."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from lore_engine.formats import lorebook, memory
from lore_engine.formats.books.limits import LARGEST_FILE as LARGEST_BOOK
from lore_engine.formats.books.reader import is_book
from lore_engine.formats.calendars.events import read_calendar_events
from lore_engine.formats.canvas import read_canvas
from lore_engine.formats.chapters import audiences_given, is_chapter, is_session, read_book, read_chapter
from lore_engine.formats.context import Context
from lore_engine.formats.gedcom import reader as gedcom
from lore_engine.formats.gedcom.records import decode
from lore_engine.formats.notes import ids as note_ids
from lore_engine.formats.notes.reader import read_markdown
from lore_engine.formats.secrecy.files import hide_claims, hide_entity, hide_passages
from lore_engine.formats.secrecy.text import hide_marked, may_hold_marks
from lore_engine.formats.tables.clashes import clashes as table_clashes
from lore_engine.formats.tables.csv import read_delimited
from lore_engine.formats.tables.pieces import Cut, Piece, cut_table
from lore_engine.formats.tables.rows import HINT as TABLE_HINT
from lore_engine.formats.tables.xlsx import read_workbook
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.reader import HINT, read_structured
from lore_engine.model.claim import Batch
from lore_engine.model.config import Config
from lore_engine.model.problem import Problems

MEGABYTE = 2**20
_LARGEST_DATA = 64 * MEGABYTE
"""Limit: The size of a YAML or JSON file, a workbook, a lorebook or a character card."""
_LARGEST_NOTE = 16 * MEGABYTE
"""Limit: The size of a note, a chapter or a canvas."""
_LARGEST_ROWS = 512 * MEGABYTE
"""Limit: The size of a CSV, TSV or `.jsonl` file."""
_LARGEST_TREE = 128 * MEGABYTE
"""Limit: The size of a GEDCOM file."""

Siblings = Mapping[str, Callable[[], bytes]]
"""All the files of one format, each with a way to read it."""


def _plain_text(data: bytes, problems: Problems) -> str:
    return open_text(data, problems).read()


class Format(NamedTuple):
    """A file format: its reader, its size limit, and how its secrecy and id clashes are found."""

    holds: str
    """What such a file is, for the manual."""
    reader: Callable[[bytes, Problems, Context], Batch | None]
    """Returns the claims, or None if the content is not lore."""
    hint: str
    """Why a file of this kind might not be lore."""
    largest: int
    clashes: Callable[[Siblings, Config], Mapping[str, frozenset[str]]] | None = None
    """For a format whose files make up their own ids: finds the ids that each file must qualify."""
    as_text: Callable[[bytes, Problems], str] | None = _plain_text
    """What the journal keeps of an upload. None for a format that is not text."""
    fits: Callable[[Path], bool] = lambda _path: True
    """For an extension whose files are seldom lore: a cheap test. Files that fail it are only counted."""
    hide: Callable[[Batch, Context], Batch] = hide_claims
    """Adds the secrecy that the file has as a whole."""
    may_be_marked: Callable[[bytes], bool] = lambda _data: True
    """For a format that keeps its text unescaped: a cheap test of whether any value could hold a mark."""
    reads_prose: bool = False
    """Whether its reader has already split its passages at their marks."""
    has_neighbours: bool = False
    """Whether what it says can depend on the types of the notes that it names."""
    cut: Callable[[bytes, str, Config, Sequence[Piece], str], Cut | None] | None = None
    """For a format whose large files can be read again in part: cuts one into pieces."""

    def read(self, data: bytes, problems: Problems, context: Context) -> Batch | None:
        batch = self.reader(data, problems, context)
        batch = batch and self.hide(batch, context)
        if batch and context.config and self.may_be_marked(data):
            return batch._replace(claims=hide_marked(batch.claims, context.config, self.reads_prose))
        return batch


def _read_json(data: bytes, problems: Problems, context: Context) -> Batch | None:
    if memory.is_memory(data):
        return memory.read_memory(data, problems, context)
    book = lorebook.read_lorebook(data, problems, context)
    return book if book or problems.failed else read_structured(data, problems, context)


def _note_clashes(files: Siblings, config: Config) -> Mapping[str, frozenset[str]]:
    """A session's note takes its id as any note does. A chapter has none."""
    notes = {
        name: read for name, read in files.items() if not is_chapter(name, config) or is_session(name, config)
    }
    return note_ids.clashes(notes, config, audiences_given)


_STRUCTURED = Format(
    "Entities, facts, scenes, images, or a template's instances", read_structured, HINT, _LARGEST_DATA
)
_TABLE = Format(
    "A table",
    read_delimited,
    TABLE_HINT,
    _LARGEST_ROWS,
    table_clashes,
    may_be_marked=may_hold_marks,
    cut=cut_table,
)
NOTE = Format(
    "A note",
    read_markdown,
    "",
    _LARGEST_NOTE,
    _note_clashes,
    hide=hide_entity,
    reads_prose=True,
    has_neighbours=True,
)
CHAPTER = Format(
    "Chapters or sessions",
    read_chapter,
    "",
    NOTE.largest,
    _note_clashes,
    hide=hide_passages,
    reads_prose=True,
    has_neighbours=True,
)
BOOK = Format(
    "A book from Word, EPUB, Scrivener or novelWriter",
    read_book,
    "",
    LARGEST_BOOK,
    as_text=None,
    hide=hide_passages,
    reads_prose=True,
)
CALENDAR = Format(
    "A Calendarium or Fantasy-Calendar file", read_calendar_events, "", _LARGEST_DATA, reads_prose=True
)
CANVAS = Format(
    "An Obsidian Canvas",
    read_canvas,
    "",
    NOTE.largest,
    hide=lambda batch, _context: batch,
    has_neighbours=True,
)

FORMATS = {
    ".yaml": _STRUCTURED,
    ".yml": _STRUCTURED,
    ".json": _STRUCTURED._replace(
        holds="The same as YAML, a lorebook, a character card or a memory, by its content", reader=_read_json
    ),
    ".jsonl": Format("A memory server's file", memory.read_memory, memory.HINT, _LARGEST_ROWS),
    ".lorebook": Format("A NovelAI lorebook", lorebook.read_lorebook, lorebook.HINT, _LARGEST_DATA),
    ".md": NOTE,
    ".markdown": NOTE,
    ".canvas": CANVAS,
    ".csv": _TABLE,
    ".tsv": _TABLE,
    ".xlsx": Format(
        "A table on each sheet", read_workbook, TABLE_HINT, _LARGEST_DATA, table_clashes, as_text=None
    ),
    ".ged": Format(
        "A GEDCOM family tree", gedcom.read_gedcom, gedcom.HINT, _LARGEST_TREE, gedcom.clashes, decode
    ),
    ".png": Format(
        "A character card",
        lorebook.read_card,
        lorebook.CARD_HINT,
        _LARGEST_DATA,
        as_text=None,
        fits=lorebook.is_card,
    ),
}


def format_of(name: str, config: Config | None = None) -> Format | None:
    """Returns a file's format by its extension, unless lore.yaml makes it a chapter or a calendar."""
    if config and is_chapter(name, config):
        return BOOK if is_book(name) else CHAPTER
    if config and any(one.file == name for one in config.event_calendars):
        return CALENDAR
    return FORMATS.get(name[name.rfind(".") :].lower())


def may_be_source(path: Path, name: str, config: Config) -> bool:
    """Whether a file could hold lore, unlike an ordinary picture or a file of no known format."""
    found = format_of(name, config)
    return found is not None and found.fits(path)
