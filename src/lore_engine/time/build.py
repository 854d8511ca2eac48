"""Builds a `Scheme` for reading dates from a calendar as written, and collects its problems."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from lore_engine.time.date import BEGINNING, END, Date, DateError
from lore_engine.time.eras import DEFAULT_AGES, Era, lay_out
from lore_engine.time.months import GREGORIAN_MONTHS, Month, Months, leap_rule, numbered_month
from lore_engine.time.phrases import LONGEST, date_tokens, read_date
from lore_engine.time.scheme import Scheme
from lore_engine.time.seasons import GREGORIAN_SEASONS, read_season
from lore_engine.time.spec import CalendarSpec, EraSpec
from lore_engine.time.timeline import Timeline
from lore_engine.time.words import key_of, shape_of, slug, suggestion

Path = tuple[str | int, ...]

_LONGEST_NAME = 80
_MOST_DAYS = 100_000  # In one month.
_MOST_DAYS_IN_ERAS = 10**13  # Well inside half a stretch.
_RESERVED = {("unknown",), ("now",), ("current",)}


class Problems:
    """The problems found in a calendar, and the names that its parts have taken."""

    def __init__(self) -> None:
        self.found: list[tuple[Path, str]] = []
        self._owners: dict[tuple[str, ...], tuple[Path, str]] = {}

    def add(self, path: Path, message: str) -> None:
        self.found.append((path, message))

    @contextmanager
    def at(self, *path: str | int) -> Iterator[None]:
        try:
            yield
        except DateError as error:
            self.add(path, str(error))

    def claim(self, name: str, path: Path, owner: str) -> bool:
        """Whether a name is usable, and is not that of another era, month or period."""
        if len(name) > _LONGEST_NAME or not any(map(str.isalpha, name)):
            self.add(path, f"a name needs a letter, and at most {_LONGEST_NAME} characters")
        elif (key := key_of(name)) in _RESERVED:
            self.add(path, f'"{name}" is a date already; choose another name')
        elif (holder := self._owners.setdefault(key, (path[:2], owner)))[0] != path[:2]:
            self.add(path, f'"{name}" already names {holder[1]}; choose another name')
        else:
            return True
        return False


def build(spec: CalendarSpec, problems: Problems) -> Scheme:
    """Returns the scheme. Faulty parts are patched or left out, so that later parts are still checked."""
    months = _months(spec, problems)
    eras = _eras(spec.eras or DEFAULT_AGES, months, problems)
    sequence = [era for era in eras if era.year_one is None]
    gregorian_months = spec.months == "gregorian"
    gregorian = gregorian_months and [(e.id, e.backward) for e in sequence] == [("bce", True), ("ce", False)]
    runs = lay_out(sequence or DEFAULT_AGES, months, year_zero=spec.year_zero, gregorian=gregorian)
    bare = _bare_era_id(spec, eras)
    if gregorian and bare == "ce":
        runs[-1] = runs[-1]._replace(prefix="")
    timeline = Timeline(months, runs)
    scheme = Scheme(timeline, timeline.plain, gregorian_months)

    for index, month in enumerate(months.all):
        _name(scheme, month.name, "M", index)
    for number, listed in enumerate(() if isinstance(spec.months, str) else spec.months, 1):
        for short in listed.short:
            _name(scheme, short, "M", months.numbered[number])
    for run in runs:
        _add_era(scheme, run.era)
    scheme.bare = scheme.by_name.get(bare or "", timeline.plain)
    for index, era in enumerate(eras):
        if era.year_one is not None:
            with problems.at("eras", index, "year_one"):
                _add_era(scheme, timeline.second_count(era, _fixed_date(scheme, era.year_one)))
    scheme.bare = scheme.by_name.get(bare or "", timeline.plain)
    if spec.default_era is not None and bare is None:
        problems.add(("default_era",), str(scheme.unknown(spec.default_era, "E")))
    _abbreviate(scheme, months.all)
    _add_seasons(scheme, spec, problems)
    _add_periods(scheme, spec, problems)
    for index, season in enumerate(spec.seasons or ()):
        problems.claim(season.name, ("seasons", index, "name"), f"season {index + 1}")
    if spec.now is not None:
        with problems.at("now"):
            scheme.now = _now(scheme, spec.now)
    return scheme


def is_relative(scheme: Scheme, text: str) -> bool:
    return len(text) <= LONGEST and bool(re.search("n|[ymkd]a", shape_of(date_tokens(scheme, text))))


def _months(spec: CalendarSpec, problems: Problems) -> Months:
    months = list(GREGORIAN_MONTHS)
    if not spec.months:
        problems.add(("months",), "a year needs a month; list some, or leave `months` out")
    elif spec.months != "gregorian":
        months = []
        for index, listed in enumerate(spec.months):
            if not (possible := 1 <= listed.days <= _MOST_DAYS):
                problems.add(
                    ("months", index, "days"), f"a month has 1 to {_MOST_DAYS:,} days, not {listed.days}"
                )
            leap = every = None
            with problems.at("months", index, "leap"):
                leap = None if listed.leap is None else leap_rule(listed.leap)
            with problems.at("months", index, "every"):
                every = None if listed.every is None else leap_rule(listed.every)
            days = listed.days if possible else 30
            months.append(numbered_month(listed.name, index + 1, days, leap, every))
        if all(month.every for month in months):
            problems.add(("months", 0, "every"), "some month must be in every year; drop its `every`")
            months[0] = months[0]._replace(every=None)
    for index, month in enumerate(months):
        problems.claim(month.name, ("months", index, "name"), f"month {index + 1}")
    for index, listed in enumerate(() if isinstance(spec.months, str) else spec.months):
        for at, short in enumerate(listed.short):
            problems.claim(short, ("months", index, "short", at), f"month {index + 1}")

    following: dict[str, list[Month]] = {slug(month.name): [] for month in months}
    for index, day in enumerate(spec.leap_days):
        problems.claim(day.name, ("leap_days", index, "name"), f"leap day {index + 1}")
        rule = leap_rule("1")
        with problems.at("leap_days", index, "every"):
            rule = leap_rule(day.every)
        if (after := slug(day.after)) not in following:
            near = suggestion(day.after, [month.name for month in months])
            fix = f'did you mean "{near}"?' if near else "name one of the calendar's `months`"
            problems.add(("leap_days", index, "after"), f'unknown month "{day.after}"; {fix}')
            after = slug(months[-1].name)
        following[after].append(Month(day.name, None, slug(day.name), 0, rule))
    return Months(part for month in months for part in (month, *following.pop(slug(month.name), ())))


def _eras(specs: Sequence[EraSpec], months: Months, problems: Problems) -> list[EraSpec]:
    eras = list(specs)
    years_left = _MOST_DAYS_IN_ERAS // sum(month.most_days for month in months.all)
    for index, era in enumerate(specs):
        owner = f'the era "{era.id}"'
        if problems.claim(era.id, ("eras", index, "id"), owner) and not re.fullmatch(r"\w[\w-]*", era.id):
            problems.add(("eras", index, "id"), f'an id has no spaces or dots; write "{slug(era.id)}"')
        if era.name is not None:
            problems.claim(era.name, ("eras", index, "name"), owner)
        for at, short in enumerate(era.short):
            problems.claim(short, ("eras", index, "short", at), owner)
        if era.years is not None and not 1 <= era.years <= years_left:
            fix = "leave `years` out if its length is unknown"
            problems.add(("eras", index, "years"), f"an era cannot last {era.years} years; {fix}")
            eras[index] = era.model_copy(update={"years": None})
        years_left -= eras[index].years or 0
    return eras


def _names(era: EraSpec) -> list[str]:
    return [era.id, *([era.name] if era.name else []), *era.short]


def _bare_era_id(spec: CalendarSpec, eras: Sequence[EraSpec]) -> str | None:
    if spec.default_era is not None:
        wanted = slug(spec.default_era)
        return next((era.id for era in eras if wanted in map(slug, _names(era))), None)
    forward = [era.id for era in eras if not era.backward]
    return forward[0] if len(forward) == 1 else None


def _name(scheme: Scheme, name: str, kind: str, index: int) -> None:
    if slug(name) and len(name) <= _LONGEST_NAME:
        scheme.vocabulary.add(name, kind, index)


def _add_era(scheme: Scheme, era: Era) -> None:
    for name in _names(era.spec):
        _name(scheme, name, "E", len(scheme.eras))
        scheme.by_name[name] = era
    scheme.eras.append(era)


def _abbreviate(scheme: Scheme, months: Sequence[Month]) -> None:
    stems = [slug(month.name)[:3] for month in months]
    counts = Counter(stems)
    for index, (month, stem) in enumerate(zip(months, stems, strict=True)):
        if counts[stem] == 1 and len(stem) == 3:
            scheme.vocabulary.abbreviate(stem, "M", index)
        if month.name == "September":
            scheme.vocabulary.abbreviate("sept", "M", index)


def _add_seasons(scheme: Scheme, spec: CalendarSpec, problems: Problems) -> None:
    usual = GREGORIAN_SEASONS if scheme.gregorian_months else ()
    for index, written in enumerate(usual if spec.seasons is None else spec.seasons):
        with problems.at("seasons", index):
            scheme.seasons.append(read_season(written, scheme.vocabulary, scheme.timeline.months))
            synonyms = {"autumn": ["fall"], "fall": ["autumn"]}.get(slug(written.name), [])
            for name in filter(slug, (written.name, *written.short, *synonyms)):
                scheme.vocabulary.add_if_free(name, "Z", len(scheme.seasons) - 1)


def _add_periods(scheme: Scheme, spec: CalendarSpec, problems: Problems) -> None:
    for index, period in enumerate(spec.periods):
        named = problems.claim(period.name, ("periods", index, "name"), f"period {index + 1}")
        start = end = None
        with problems.at("periods", index, "from"):
            start = _fixed_date(scheme, period.from_)
        with problems.at("periods", index, "until"):
            end = Date("", END, END) if period.until is None else _fixed_date(scheme, period.until)
            if start and not start.compares_with(end):
                raise DateError("only one end has an era; add it, or set `default_era`")
            if start and end.latest < start.earliest:
                raise DateError(f'"{period.name}" ends before it starts; swap `from` and `until`')
        if named and start and end:
            _name(scheme, period.name, "P", len(scheme.periods))
            approximate = start.approximate or end.approximate
            scheme.periods.append(Date(period.name, start.earliest, end.latest, approximate))


def _fixed_date(scheme: Scheme, text: str) -> Date:
    if is_relative(scheme, text):
        raise DateError(f'"{text}" is relative; the calendar itself needs a fixed date')
    return read_date(scheme, text)


def _now(scheme: Scheme, text: str) -> Date:
    now = _fixed_date(scheme, text)
    if now.latest == END or now.earliest == BEGINNING:
        raise DateError(f'"{text}" has no bounds; give the present as a year, a month or a day')
    return now
