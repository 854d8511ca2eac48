"""Gathers the dates that notes give in passing, so that the proposed calendar can read those too."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from lore_engine.formats.notes.note import read_note
from lore_engine.formats.notes.timelines.blocks import as_lists
from lore_engine.formats.notes.timelines.dates import cleaned, may_be_real
from lore_engine.formats.notes.timelines.entries import Timeline, section_dates
from lore_engine.formats.notes.timelines.note_dates import DATE, PLAYED, is_date_key
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.onboarding.calendars import era_in
from lore_engine.onboarding.scan import NoteInfo

_WITH_A_LABEL = re.compile(
    r"(?:\d{1,2}\w{0,2} (?:of )?\w+,? |\w+ \d{1,2}\w{0,2}, |c\. ?|Year )?(?:[\d,]+ ?[A-Z.]{2,6}|[A-Z.]{2,6} ?\d+)"
)
_ANY_DATE = re.compile(r"(?:\d\d?\w{0,2} (?:of )?\w+,? |\w+ \d\d?\w{0,2}, |Year )?\d{3,5}(?: ?[A-Z.]{2,6})?")
_NUMBERING = re.compile(r"[A-Z.]+ ?\d\d?")
"""As in `ACT 2` or `GF14`. Some year of an era goes higher, or stands before its label."""
_UNIT = re.compile(r"[CSEGPXHM]P|DC|CR|AC|[AP]M|FT|LBS?|K[GM]|LVL?|TL|EXP|STR|DEX|CON|INT|WIS|CHA|N?PC")


def without_real_dates(notes: Sequence[NoteInfo], types: Mapping[str, str]) -> list[NoteInfo]:
    """Leaves out the days on which sessions were played, which say nothing of the world's calendar."""

    def without(note: NoteInfo) -> NoteInfo:
        real = [
            one
            for one in note.fields
            if snake(one.key) == DATE and any(may_be_real(value.text) for value in one.values)
        ]
        return note._replace(fields=[field for field in note.fields if field not in real])

    return [without(note) if types.get(note.path) in PLAYED else note for note in notes]


def with_passing_dates(
    dates: Mapping[str, Sequence[tuple[str, str]]], notes: Sequence[NoteInfo]
) -> dict[str, list[tuple[str, str]]]:
    """Adds the dates that have an era's label. One that no key has must occur twice, or be B to another's A."""
    found = {note.path: _labelled(note) for note in notes}
    stated = {era_in(text) for own in dates.values() for _, text in own}
    counts = Counter(era_in(text) or "" for own in found.values() for text in own)
    paired = {
        one for one in counts if one[:1] in "AB" and {f"A{one[1:]}", f"B{one[1:]}"} <= {*counts, *stated}
    }
    # Where keys already name the eras, any other label in the text is likelier a unit.
    years = Counter(era_in(text) for own in found.values() for text in own if not _NUMBERING.fullmatch(text))
    commonest = (one for one, count in counts.most_common() if count > 1 and years[one])
    common = set() if stated - {None} else set(islice(commonest, 1))
    labels = {*stated, *paired, *common} - {None, ""}
    return {
        path: [
            *dates.get(path, ()),
            *((DATE, text) for text in found.get(path, ()) if era_in(text) in labels),
        ]
        for path in dict.fromkeys([*dates, *found])
    }


def dated_lines(note: NoteInfo) -> set[int]:
    """Returns the lines that look like those of dated entries, before any calendar is known."""

    def read(text: str, _around: Iterable[str]) -> str:
        return text if _ANY_DATE.fullmatch(cleaned(text)) and not _UNIT.search(text) else ""

    whole = note.whole
    entries, date_of = Timeline(whole, note.text, read).entries, section_dates(whole.name, read)
    in_entries = {line.number for entry in entries for line in entry.lines}
    return in_entries | {line.number for line in whole.lines if date_of(line.scope)}


def _labelled(note: NoteInfo) -> list[str]:
    def read(text: str, _around: Iterable[str]) -> str:
        text = cleaned(text)
        return text if _WITH_A_LABEL.fullmatch(text) and not _UNIT.fullmatch(era_in(text) or "") else ""

    text, blocks = as_lists(note.text)
    whole = read_note(text, Problems(note.path)) if blocks else note.whole
    keys = [read(value.text, ()) for field in note.fields if is_date_key(field.key) for value in field.values]
    headings = map(section_dates(whole.name, read), {line.scope for line in whole.lines})
    return sorted(
        filter(None, {*keys, *headings, *(entry.date for entry in Timeline(whole, text, read).entries)})
    )
