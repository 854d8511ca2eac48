"""Sorts a note's lines into the runs that become passages, each with the date that it tells of, if any."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from itertools import groupby

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.timelines.dates import told_date
from lore_engine.formats.notes.timelines.entries import Entry, Timeline, section_dates
from lore_engine.model.claim import EXISTENCE, Claim
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import UNKNOWN


def dated_runs(note: Note, text: str, sure: Collection[int], calendar: Calendar) -> Iterator[Entry]:
    """Yields the undated lines under no date, and then each entry. `sure` are the lines of timeline blocks."""
    read = partial(told_date, calendar)
    timeline, date_of = Timeline(note, text, read, sure), section_dates(note.name, read)
    by_date = sorted(timeline.undated, key=lambda line: date_of(line.scope))
    yield from (
        Entry(date, list(lines)) for date, lines in groupby(by_date, lambda line: date_of(line.scope))
    )
    yield from timeline.entries


def dates_by_line(runs: Iterable[Entry]) -> dict[int, str]:
    return {line.number: date for date, lines in runs if date for line in lines}


def dated_alike(claim: Claim, dates: Mapping[int, str]) -> Claim:
    """Makes what is stated within an entry begin at its date, so that it is no sooner known than the entry is."""
    if not (date := dates.get(claim.line)):
        return claim
    if claim.predicate in EXISTENCE and not claim.terms.relation:
        is_undated = claim.object == UNKNOWN.label  # As `status: dead` leaves it.
        return claim._replace(object=date) if is_undated else claim
    return claim if claim.valid_from or claim.valid_until else claim._replace(valid_from=date)
