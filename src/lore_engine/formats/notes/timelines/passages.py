"""Sorts a note's lines into the runs that become passages, each with the date that it tells of, if any."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line
from lore_engine.formats.notes.timelines.dates import told_date
from lore_engine.formats.notes.timelines.entries import Entry, Timeline, section_dates
from lore_engine.model.claim import EXISTENCE, IDENTITY, Claim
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


def dated_alike(claims: Iterable[Claim], runs: Sequence[tuple[str, list[Line]]]) -> Iterable[Claim]:
    """Makes what is stated within an entry begin at its date, so that it is no sooner known than the entry is."""
    dates = {line.number: date for date, lines in runs if date for line in lines}

    def dated(claim: Claim) -> Claim:
        is_timeless = not claim.terms.relation and claim.predicate in (*IDENTITY, *EXISTENCE, "tags")
        if claim.line not in dates or is_timeless or claim.valid_from or claim.valid_until:
            return claim
        return claim._replace(valid_from=dates[claim.line])

    # What comes of a note's path or name cites its first line, whatever stands there.
    dates.pop(1, None)
    return map(dated, claims) if dates else claims
