"""Proposes a calendar: from a calendar file in the folder, or else from the eras and months in its dates."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

from lore_engine.formats.calendars.reader import import_calendar
from lore_engine.formats.calendars.saved import read_saved
from lore_engine.formats.notes.timelines.dates import cleaned
from lore_engine.ingest.config import LARGEST
from lore_engine.model.claim import BIRTHS
from lore_engine.model.config_sections import CHAPTER_ENDINGS
from lore_engine.model.problem import Problems
from lore_engine.onboarding.entry import Block, Entry, counted
from lore_engine.onboarding.scan import FolderScan, text_at
from lore_engine.onboarding.vocabulary import WORDS
from lore_engine.story.telling.records import WHEN
from lore_engine.time.calendar import Calendar, CalendarError
from lore_engine.time.date import BEGINNING, END, Date, DateError
from lore_engine.time.eras import DEFAULT_AGES
from lore_engine.time.spec import CalendarSpec
from lore_engine.time.timeline import NAMELESS

Dates = Mapping[str, Sequence[tuple[str, str]]]

_LABEL = r"[A-Z](?:\.?[A-Z]){1,3}\.?|\d[A-Z]"
_ERA = re.compile(rf"(?:^|,? (?=\D+\d+$))({_LABEL}) ?-?\d|\d ?({_LABEL})(?![\w:])")
# March, April, May, June and August are also words or names.
_OUR_MONTH = re.compile(r"\b(?:January|February|July|September|October|November|December)\b")
_WHEN = re.compile(r"(?:^|%%|<!--|;) *when: *(.+?) *(?=;|%%|-->|$)", re.IGNORECASE | re.MULTILINE)
_HOUR = re.compile(r"\b\d\d?(?::\d\d)? ?[AP]\.?M\b\.?")
"""Its `PM` is no era."""
_LARGEST_BOOK = 2**24
_AGES = {short for age in DEFAULT_AGES for short in age.short}
_MONTH = re.compile(
    r"^\d{1,2}(?:st|nd|rd|th)?(?: of)? ([^\W\d]{3,}),? -?\d|^([^\W\d]{3,}) \d{1,2}\w{0,2}, -?\d"
)
_YEAR = re.compile(r"(\S+?\.)?year_-?\d+")
_LONGEST_PLAN, _FEWEST_YEARS, _FEWEST_IN_PLAY = 50, 10, 5
"""Years ahead of the stated date; dated years between the two; dates in the year that is being played."""
_DEFAULT = "Without a calendar you get the First, Second, Third... Ages, and twelve months of 30 days."


def era_in(text: str) -> str | None:
    match = _ERA.search(text)
    return (match[1] or match[2]).replace(".", "") if match else None


def _without_era(text: str) -> str:
    match = _ERA.search(text)
    return text.replace(match[1] or match[2], "").strip() if match else text


def _labels_in(dates: Dates) -> Counter[str]:
    return Counter(label for own in dates.values() for _, text in own if (label := era_in(text)))


def _propose_eras(dates: Dates) -> list[Entry]:
    """Returns the entries that declare the dates' eras."""
    if not (labels := _labels_in(dates)):
        return []
    order = _in_order(labels, dates)
    eras: list[dict[str, Any]] = [{"id": label.lower(), "short": label} for label in order]
    if order[0].startswith("B") and (order[1:] or len(order[0]) == 2):
        eras[0]["backward"] = True
        eras += [] if order[1:] else [{"id": f"a{order[0][1:].lower()}", "short": f"A{order[0][1:]}"}]
    forward = [era["short"] for era in eras if "backward" not in era]
    found = ", ".join(f"{label} in {counted(labels[label], 'date')}" for label in order)
    entries = [Entry("eras", eras, found + ("; check their order" if len(order) > 1 else ""))]
    if len(forward) > 1:
        commonest = max(forward, key=labels.__getitem__)
        entries.append(Entry("default_era", commonest.lower(), "of a year that is written without one"))
    return entries


def _in_order(labels: Counter[str], dates: Dates) -> list[str]:
    """Sorts era labels. B is for "before", 2E follows 1E, and a life that spans two shows which is first."""
    order = sorted(labels, key=lambda label: (not label.startswith("B"), label))
    if (order[0].startswith("B") and len(order) == 2) or all(label[0].isdigit() for label in order):
        return order
    sorter = TopologicalSorter[str](dict.fromkeys(order, ()))
    for own in dates.values():
        in_life = sorted(own, key=lambda date: date[0] not in BIRTHS)
        for earlier, later in pairwise(filter(None, (era_in(text) for _, text in in_life))):
            if earlier != later:
                sorter.add(later, earlier)
    with suppress(CycleError):
        return list(sorter.static_order())
    return order


class CalendarProposal(NamedTuple):
    """The proposed `calendar:`, and a summary of it for the user."""

    part: Entry | Block
    summary: str


def propose_calendar(scan: FolderScan, dates: Dates, played: Collection[str]) -> CalendarProposal:
    """`played` are the paths of the sessions that have been played."""
    dates = {**dates, **_dates_of_scenes(scan)}
    texts = [text for own in dates.values() for _, text in own]
    eras, labels = _propose_eras(dates), _labels_in(dates).keys()
    if files := dict(_calendar_files(scan)):
        entries, calendar = _from_file(scan, files, eras, texts)
        days = [[text for _, text in dates.get(path, ())] for path in played]
        return _proposal(entries, calendar, texts, f"from {entries[0].value}", days)
    if labels <= _AGES or labels <= WORDS.common_era:
        eras = []

    has_trees = any(name.lower().endswith(".ged") for name in scan.files)
    gregorian, are_years = _calendar("gregorian"), all(map(str.isdecimal, texts))
    if not eras and (
        has_trees or _look_gregorian(texts, gregorian) or (are_years and _book_has_our_months(scan))
    ):
        hint = "book suggests" if are_years else "dates suggest"
        reason = "for the GEDCOM files" if has_trees else f"as the {hint}"
        proposal = _proposal([], gregorian, texts, f"Gregorian, {reason}")
        return proposal._replace(part=Entry("calendar", "gregorian", reason))

    entries = list(eras)
    if has_trees or _look_gregorian([_without_era(text) for text in texts], gregorian):
        entries.append(Entry("months", "gregorian"))
    elif months := _month_names(texts):
        listed = [{"name": name, "days": 30} for name in months]
        advice = "put these in order, add the rest, and correct the days"
        entries.append(Entry("months", listed, advice, is_sure=False))
    if not _is_valid(_written(entries)):
        entries = [entry._replace(is_sure=False) for entry in entries]
    source = "eras taken from the dates" if eras else "the default"
    return _proposal(entries, _calendar(_written(entries)), texts, source)


def _chapter_texts(scan: FolderScan) -> Iterator[str]:
    names = (name for book in scan.books for name in book.files if name.lower().endswith(CHAPTER_ENDINGS))
    return (text_at(scan.root, name, _LARGEST_BOOK) for name in names)


def _book_has_our_months(scan: FolderScan) -> bool:
    return len({month for text in _chapter_texts(scan) for month in _OUR_MONTH.findall(text)}) > 2


def _dates_of_scenes(scan: FolderScan) -> dict[str, list[tuple[str, str]]]:
    """Returns each `when` in a chapter that has a year. Most others are relative, and suit any calendar."""
    found = (when for text in _chapter_texts(scan) for when in _WHEN.findall(text))
    stated = (_HOUR.sub("", when).strip(" ,\"'") for when in found)
    return {when: [(WHEN, when)] for when in stated if re.search(r"\d{3}", when)}


def _from_file(
    scan: FolderScan, files: Mapping[str, CalendarSpec], eras: Sequence[Entry], texts: Sequence[str]
) -> tuple[list[Entry], Calendar]:
    """Proposes the calendar file that reads the most dates. One whose count has no label gets the dates' eras."""
    options = []
    for name, spec in files.items():
        added, calendar = list[Entry](), Calendar(spec)
        if eras and all(era.id.endswith(NAMELESS) for era in spec.eras):
            # Calendarium counts a year 0, so the file's years keep their numbers on both sides of it.
            added = [*eras, *[Entry("year_zero", True)] * ("backward" in eras[0].value[0])]
            labelled = spec.model_dump() | {"default_era": None, "year_zero": False} | _written(added)
            added, calendar = (added, _calendar(labelled)) if _is_valid(labelled) else ([], calendar)
        options.append((name, added, calendar))
    name, added, calendar = max(options, key=lambda one: sum(bool(_read(one[2], text)) for text in texts))
    others = ", ".join(other for other in files if other != name)
    entries = [Entry("file", name, others and f"also found: {others}"), *added]
    saved = read_saved(text_at(scan.root, name, LARGEST), None, Problems(name))
    entries.insert(1, Entry("events", True, counted(len(saved.events) if saved else 0, "event")))
    return entries, calendar


def _proposal(
    entries: Sequence[Entry],
    calendar: Calendar,
    texts: Sequence[str],
    source: str,
    played: Sequence[Sequence[str]] = (),
) -> CalendarProposal:
    read = [date for text in texts if (date := _read(calendar, text))]
    summary = f"{source}. It reads {len(read):,} of {counted(len(texts), 'date')}" if texts else source
    now = calendar.now
    later = [date for date in read if now and date.compares_with(now) and date.earliest > now.latest]
    if now and 2 * len(later) > len(read):
        summary += f", but {len(later):,} are after its current date, {now.label}"
        if last := _last_played(calendar, now, played):
            entries = [
                *entries,
                Entry("now", last.label, f"the last session played; the file says {now.label}"),
            ]
            summary += f". That looks stale, so `now` is {last.label}, the day of the last session played"
        elif guess := _likely_present(calendar, now, later):
            entries = [*entries, Entry("now", guess.label, f"a guess; the file says {now.label}")]
            hidden = sum(date.earliest > guess.latest for date in later)
            summary += (
                f". That looks stale, so `now` is {guess.label}, just before the year with the most dates. "
                f"Players see nothing after it ({counted(hidden, 'date')}): set it to your campaign's present"
            )
        else:
            latest = max(later, key=lambda date: date.earliest).label
            entries = [*entries, Entry("now", latest, f"the latest date; the file says {now.label}", False)]
            summary += ". Players see none of those: if the present is later, set `now`"
    elif not now:
        entries = [*entries, Entry("now", "year_1", "the world's present", is_sure=False)]
    notes = [] if any(entry.is_sure for entry in entries) else [_DEFAULT]
    return CalendarProposal(Block("calendar", entries, notes), summary)


def _last_played(calendar: Calendar, stated: Date, played: Sequence[Sequence[str]]) -> Date | None:
    """Returns the date of the latest session, if several have been played after the stated date. One may be a plan."""
    starts = [date for own in played for text in own[:1] if (date := _read(calendar, cleaned(text)))]
    later = [date for date in starts if stated.certainly_before(date) and date.latest != END]
    return max(later, key=lambda date: date.latest) if len(later) > 1 else None


def _likely_present(calendar: Calendar, stated: Date, later: Sequence[Date]) -> Date | None:
    """Guesses a `now` to replace a calendar file's, which is often just the page that was last open.

    It is stale if generations of history follow it; nobody plans a campaign that far ahead. Dates crowd
    into the year that is being played, and any of them may be a plan, so the guess is the eve of that year.
    """
    years = defaultdict(list)
    for date in later:
        if (start := _start_of_year(calendar, date)) is not None:
            years[start].append(date)
    if not years:
        return None
    busiest = max(sorted(years), key=lambda start: len(years[start]))
    history = [start for start in years if start < busiest]
    is_long_after = busiest - stated.latest > _LONGEST_PLAN * calendar.shortest_year
    if is_long_after and len(history) >= _FEWEST_YEARS and len(years[busiest]) >= _FEWEST_IN_PLAY:
        return calendar.day(busiest - 1)
    return None


def _start_of_year(calendar: Calendar, date: Date) -> int | None:
    """Returns the first day of a date's year, or None if the date is vaguer than a year."""
    year = _YEAR.match(date.label)
    return calendar.parse(year[0]).earliest if year else None


def _calendar_files(scan: FolderScan) -> Iterator[tuple[str, CalendarSpec]]:
    for name in (*WORDS.calendar_plugins, *(name for name in scan.files if name.lower().endswith(".json"))):
        text = text_at(scan.root, name, LARGEST)
        if '"static' in text and (spec := import_calendar(text.encode(), CalendarSpec(), Problems(name))):
            yield name, spec


def _written(entries: Sequence[Entry]) -> dict[str, Any]:
    return {str(entry.key): entry.value for entry in entries if entry.is_sure}


def _calendar(written: Any) -> Calendar:
    return Calendar(CalendarSpec.model_validate(written))


def _is_valid(written: Mapping[str, Any]) -> bool:
    try:
        _calendar(written)
    except CalendarError:
        return False
    return True


def _read(calendar: Calendar, text: str) -> Date | None:
    try:
        return calendar.parse_end(text) or Date(text, BEGINNING, BEGINNING)
    except DateError:
        return None


def _look_gregorian(texts: Sequence[str], gregorian: Calendar) -> bool:
    """Whether most dates are Gregorian. Bare years suit any calendar, so they are not counted."""
    detailed = [text for text in texts if re.search(r"\d\D+\d|[^\W\d].*\d|\d.*[^\W\d]", text)]
    months = [text for text in detailed if (date := _read(gregorian, text)) and _is_of_our_world(date, text)]
    unread = [text for text in detailed if not _read(gregorian, text)]
    return len(months) > len(unread)


def _is_of_our_world(date: Date, text: str) -> bool:
    return ".month_" in date.label or era_in(text) in WORDS.common_era


def _month_names(texts: Sequence[str]) -> list[str]:
    return sorted({match[1] or match[2] for text in texts if (match := _MONTH.search(text))})
