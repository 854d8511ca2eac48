"""Sorts a note's lines into the runs that become passages, each with the date that it tells of, if any."""

from collections.abc import Collection, Iterator
from functools import partial
from itertools import groupby

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.timelines.dates import told_date
from lore_engine.formats.notes.timelines.entries import Entry, Timeline, section_dates
from lore_engine.time.calendar import Calendar


def dated_runs(note: Note, text: str, sure: Collection[int], calendar: Calendar) -> Iterator[Entry]:
    """Yields the undated lines under no date, and then each entry. `sure` are the lines of timeline blocks."""
    read = partial(told_date, calendar)
    timeline, date_of = Timeline(note, text, read, sure), section_dates(note.name, read)
    by_date = sorted(timeline.undated, key=lambda line: date_of(line.scope))
    yield from (
        Entry(date, list(lines)) for date, lines in groupby(by_date, lambda line: date_of(line.scope))
    )
    yield from timeline.entries
