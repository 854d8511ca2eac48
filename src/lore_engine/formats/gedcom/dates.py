"""Translates GEDCOM dates into the world's calendar."""

import re
from typing import NamedTuple

from lore_engine.formats.gedcom.records import Record
from lore_engine.model.names import slug
from lore_engine.model.problem import Problems
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import UNKNOWN, Date, DateError
from lore_engine.time.eras import DEFAULT_AGES

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {name[:size]: number for number, name in enumerate(_MONTHS, 1) for size in (3, 4, 9)}
_LAST_OLD_STYLE_MONTH = 3

_POINT = re.compile(
    r"(?:(?P<calendar>gregorian|julian) )?(?:(?:(?P<day>\d{1,2}) )?(?P<month>[a-z]+)\.? )?"
    r"(?P<year>\d{1,7})(?:/(?P<dual>\d{1,4}))?(?: ?(?P<epoch>[a-z][\w .]*))?",
    re.IGNORECASE,
)
_ESCAPE = re.compile(r"@#D([^@]+)@ ?", re.IGNORECASE)
_PERIOD = re.compile(r"from (.+?)(?: to (.+))?|to (.+)", re.IGNORECASE)
_RANGE = re.compile(r"(?:bet|btw|between)\.? (.+?) (?:and|-) (.+)", re.IGNORECASE)
_QUARTER = re.compile(r"q([1-4]) (\d+)", re.IGNORECASE)
_MONTH_RANGE = re.compile(r"([a-z]{3})(?:[-–][a-z]{3})?[-–]([a-z]{3}) (\d+)", re.IGNORECASE)
_NO_DATE = ("deceased", "dead", "unk")
_QUALIFIED = re.compile(r"(abt|about|cal|est|int|bef|before|aft|after)\.? (.+?)(?: ?\(.*\))?", re.IGNORECASE)
_LIKE_AN_ERA = re.compile(r"(?i:\b((?<!old )age|era|epoch|reckoning|years of)\b)|^([A-Z]\.?){2,3}$")


class Period(NamedTuple):
    """The dates of a `FROM ... TO ...`. Any other date is both ends."""

    start: str = ""
    end: str = ""

    @property
    def moment(self) -> str:
        """The date of something that happened once within the period."""
        if self.start == self.end:
            return self.start
        if self.start and self.end:
            return f"between {self.start} and {self.end}"
        return f"{self.start} or later" if self.start else f"{self.end} or earlier"


class Dates:
    """Translates the dates of one file, and collects the warnings about them for `report`."""

    def __init__(self, calendar: Calendar, problems: Problems, version: str) -> None:
        self._calendar, self._problems = calendar, problems
        # Since version 7, `BEF 1850` allows 1850 itself.
        bounds = ("{} or earlier", "{} or later") if version.startswith("7") else ("before {}", "after {}")
        self._wordings = dict(zip(("bef", "aft"), bounds, strict=True))
        eras = calendar.spec.eras or DEFAULT_AGES
        self._eras = {
            _letters(name): era.id for era in eras for name in (era.id, era.name, *era.short) if name
        }
        backward = [era.id for era in eras if era.backward]
        for name in ("bc", "bce") if len(backward) == 1 else ():
            self._eras.setdefault(name, backward[0])
        self._coarsened: dict[int, str] = {}
        self._unknown_eras: dict[str, int] = {}

    def of(self, event: Record) -> Period:
        date = event.first("DATE")
        if date is None:
            return Period()
        text = _ESCAPE.sub(r"\1 ", " ".join((date.text or date.text_of("PHRASE")).split()))
        if text.startswith("(") and text.endswith(")"):
            text = text[1:-1].strip()
        era = self.era_in(kind := event.text_of("TYPE"))
        if text and not era and event.tag in ("BIRT", "DEAT") and _LIKE_AN_ERA.search(kind):
            # Read without its era the year would be wrong. With it, the date is kept as text.
            self._unknown_eras.setdefault(kind, date.line)
            text = f"{text} {kind}"
        return self._period(text, era, date.line) if text else Period()

    def era_in(self, words: str) -> str:
        """The id of the era that these words name, alone or beside others: `Birth (Third Age)`."""
        parts = (words, *re.split(r"[,;:()]| - | in | of the ", words))
        return next((self._eras[key] for key in map(_letters, parts) if key in self._eras), "")

    def read(self, text: str) -> Date:
        try:
            return self._calendar.parse(text)
        except DateError:
            return UNKNOWN

    def report(self) -> None:
        for name, line in self._unknown_eras.items():
            fix = "add it to `eras:` under `calendar:` in lore.yaml"
            self._problems.warn(line, f'the TYPE "{name}" looks like an era that the calendar lacks; {fix}')
        if self._coarsened:
            self._report_coarsened()

    def _report_coarsened(self) -> None:
        line, first = min(self._coarsened.items())
        others = f", nor {len(self._coarsened) - 1:,} more" if len(self._coarsened) > 1 else ""
        fix = "correct the date"
        if self._calendar.spec.months != "gregorian":
            has_eras = self._calendar.spec.eras
            setting = "`months: gregorian` under `calendar:`" if has_eras else "`calendar: gregorian`"
            fix = f"for real-world months, set {setting} in lore.yaml"
        cause = f'the calendar has no such day as "{first}"{others}, so only the month or year is read'
        self._problems.warn(line, f"{cause}; {fix}")

    def _period(self, text: str, era: str, line: int) -> Period:
        def point(written: str | None) -> str:
            return self._point(written, era, line) if written else ""

        text = _in_standard_form(text)
        if found := _PERIOD.fullmatch(text):
            return Period(point(found[1]), point(found[2] or found[3]))
        if found := _RANGE.fullmatch(text):
            moment = f"between {point(found[1])} and {point(found[2])}"
        elif found := _QUALIFIED.fullmatch(text):
            moment = self._wordings.get(found[1][:3].lower(), "about {}").format(point(found[2]))
        else:
            moment = point(text)
        return Period(moment, moment)

    def _point(self, text: str, era: str, line: int) -> str:
        """Translates one date. Text that is not in GEDCOM's form is left for the calendar, which may know it."""
        found = _POINT.fullmatch(text)
        month = _MONTH_NUMBERS.get((found["month"] or "").lower()) if found else None
        if not found or (found["month"] and not month):
            return f"{text} {era}" if era and self.read(f"{text} {era}") is not UNKNOWN else text
        sign, epoch = "", _letters(found["epoch"] or "")
        if epoch in self._eras:
            era = self._eras[epoch]
        elif epoch in ("bc", "bce"):
            sign = "-"
        elif epoch not in ("", "ad", "ce"):
            return text
        years = (f"{era}.year_{sign}{year}".lstrip(".") for year in _years(found, month))
        days = [self._finest(year, month, found["day"], text, line) for year in years]
        # A Julian day is up to two weeks from the day of that name in the world's calendar.
        is_julian = found["day"] and (found["calendar"] or "").lower() == "julian"
        return ("about " if is_julian else "") + " or ".join(days)

    def _finest(self, year: str, month: int | None, day: str | None, text: str, line: int) -> str:
        forms = [year]
        if month:
            forms.append(f"{year}.month_{month}")
        if day:
            forms.append(f"{forms[-1]}.day_{int(day)}")
        finest = next((form for form in reversed(forms) if self.read(form) is not UNKNOWN), forms[-1])
        if finest != forms[-1]:
            self._coarsened[line] = text
        return finest


def _in_standard_form(text: str) -> str:
    """Ancestry keeps a date as it was typed, and British registers give only the quarter."""
    if found := _QUARTER.fullmatch(text):
        first, _, last = _MONTHS[3 * int(found[1]) - 3 :][:3]
        return f"bet {first} {found[2]} and {last} {found[2]}"
    if found := _MONTH_RANGE.fullmatch(text):
        return f"bet {found[1]} {found[3]} and {found[2]} {found[3]}"
    return "unknown" if text.lower() in _NO_DATE else text


def _years(found: re.Match[str], month: int | None) -> list[int]:
    """`11 FEB 1731/32` is in 1732, as years now begin. With no such month, either year may be meant."""
    year, dual = int(found["year"]), found["dual"]
    if not dual:
        return [year]
    unit = 10 ** len(dual)
    other = year + (int(dual) - year) % unit if len(dual) < len(found["year"]) else int(dual)
    return [other] if other == year + 1 and month and month <= _LAST_OLD_STYLE_MONTH else [year, other]


def _letters(name: str) -> str:
    return slug(name).removeprefix("the_").replace("_", "")
