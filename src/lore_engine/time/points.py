"""Reads one year, month or day, in any of the ways that people write them."""

import re
from collections.abc import Sequence

from lore_engine.time.date import DateError
from lore_engine.time.eras import Era
from lore_engine.time.scheme import Scheme
from lore_engine.time.timeline import Point
from lore_engine.time.words import DOTTED, Token, shape_of, slug, text_of

# What each token stands for, by shape. Y is a number that is known to be the year.
_ORDERS = {
    shape: order
    for order, shapes in {
        "my": "MN MY",
        "ym": "NM YM",
        "dmy": "NMN NMY OMN OMY",
        "mdy": "MNN MNY MON MOY",
        "ymd": "NMO YMN YMO",
        "ydm": "NOM YNM YOM",
    }.items()
    for shape in shapes.split()
}
_NUMERIC = re.compile(r"[NY]([-/.])N(\1N)?")
_UNITS = {"yN": "Y", "Oy": "Y", "mN": "M", "Om": "M", "dN": "O", "Od": "O"}
_PACKED_DIGITS = 8


class UnreadError(DateError):
    """Tokens in no known order. The caller that has the whole text writes the message."""


def read_dotted(scheme: Scheme, match: re.Match[str]) -> Point:
    name, number, month, day, leap_day = match.groups()
    year = (scheme.era_named(name) if name else scheme.bare).year(int(number))
    months = scheme.timeline.months
    if month:
        return Point(year, months.index_of(int(month)), int(day) if day else None)
    if not leap_day:
        return Point(year)
    for index, candidate in enumerate(months.all):
        if slug(leap_day) == slug(candidate.name):
            return Point(year, index)
    raise DateError(f'unknown leap day "{leap_day}"; a month and a day are written year_385.month_3.day_2')


def read_point(scheme: Scheme, tokens: Sequence[Token], shared: Era | None) -> Point:
    """Reads a year, month or day. `shared` is a neighbouring date's era, for tokens that name none."""
    shape = shape_of(tokens)
    if shape == "D" and (match := DOTTED.fullmatch(text_of(tokens))):
        return read_dotted(scheme, match)
    era, fields = shared, list(tokens)
    if "E" in shape:
        at = shape.index("E")
        era = scheme.eras[tokens[at].value]
        if "M" in shape:
            _mark_year_beside(fields, at)
        del fields[at]
    if len(fields) > 1:
        fields = _join_units(scheme, fields)
        if _NUMERIC.fullmatch(shape_of(fields)):
            return _read_numeric(scheme, fields, era)
    return _read_named(scheme, fields, era)


def digits(token: Token) -> int:
    return sum(map(str.isdecimal, token.text))


def _mark_year_beside(fields: list[Token], era: int) -> None:
    shape = shape_of(fields)
    before, after = shape[:era].endswith("N"), shape.startswith("N", era + 1)
    if before or after:
        # In "385 TA, 2 Hammer" the number after the era is the day; in "Hammer 2, TA 385" it is the year.
        at = era - 1 if before and (not after or shape.startswith("NM", era + 1)) else era + 1
        if not shape[:at].endswith(("y", "m", "d")) and "y" not in shape:
            fields[at] = fields[at]._replace(kind="Y")


def _join_units(scheme: Scheme, tokens: list[Token]) -> list[Token]:
    """Make one token of "year 385", of "3rd month" and of "day 2"."""
    joined: list[Token] = []
    for token in tokens:
        if joined and (kind := _UNITS.get(joined[-1].kind + token.kind)):
            first = joined.pop()
            value = (token if token.kind == "N" else first).value
            value = scheme.timeline.months.index_of(value) if kind == "M" else value
            joined.append(Token(kind, first.text + token.text, value))
        else:
            joined.append(token)
    return joined


def _read_named(scheme: Scheme, tokens: list[Token], era: Era | None) -> Point:
    written, shape = text_of(tokens), shape_of(tokens)
    if shape in ("N", "Y"):
        if not era and len(written) >= _PACKED_DIGITS and written.isdecimal():
            raise DateError(f'"{written}" may not be a year; write year-month-day, or year_{written}')
        return Point((era or scheme.bare).year(tokens[0].value))
    punctuated = re.search(r"M[-/.]|[-/.]M", shape)
    if punctuated:
        tokens = [
            t for at, t in enumerate(tokens) if t.kind not in "-/." or "M" not in shape[at - 1 : at + 2]
        ]
        shape = shape_of(tokens)
    if shape in ("M", "OM", "MO"):
        raise DateError(f'"{written}" has no year; add one')
    if shape not in _ORDERS:
        raise UnreadError
    fields = dict(zip(_ORDERS[shape], tokens, strict=True))
    month = scheme.timeline.months.all[fields["m"].value]
    if shape == "NMN" and digits(tokens[0]) > 2 >= digits(tokens[2]) and tokens[0].value > month.most_days:
        fields["y"], fields["d"] = tokens[0], tokens[2]
    year = fields["y"]
    if year.kind == "N":
        if "d" not in fields and 1 <= year.value <= month.most_days and digits(year) <= 2:
            raise DateError(f'"{written}" has no year; add one, or write "year {year.value}" if that is it')
        if not era and (punctuated or scheme.gregorian_months):
            _refuse_short_year(year, written)
    day = fields["d"].value if "d" in fields and not _is_blank(fields["d"]) else None
    return Point((era or scheme.bare).year(year.value), fields["m"].value, day)


def _read_numeric(scheme: Scheme, tokens: list[Token], era: Era | None) -> Point:
    written, separator, numbers = text_of(tokens), tokens[1].kind, tokens[::2]
    months = scheme.timeline.months
    year_first = digits(numbers[0]) > 2 or numbers[0].value < 0 or numbers[0].kind == "Y"
    day = None
    if len(numbers) == 2:
        if separator == ".":
            raise DateError(f'"{written}" is unclear; write a whole year, or year-month-day')
        if separator == "/" and not year_first and digits(numbers[1]) <= 2:
            raise DateError(f'"{written}" has no clear year; write year-month, with the year in full')
        year, month = numbers if year_first or digits(numbers[1]) <= 2 else numbers[::-1]
    elif year_first or (separator == "-" and digits(numbers[2]) <= 2):
        year, month, day = numbers
    elif digits(numbers[2]) > 2 and any(map(_is_blank, numbers[:2])):
        (day, month), year = sorted(numbers[:2], key=lambda number: number.value), numbers[2]
    else:
        a, b, c = numbers
        orders = [(c, b, a), (c, a, b), (a, b, c)]
        readings = {
            (y.value, m.value, d.value): (y, m, d) for y, m, d in orders if months.has(m.value, d.value)
        }
        if len(readings) > 1:
            named = [f"{d} {months.all[months.index_of(m)].name} {y}" for y, m, d in readings]
            fixes = [f"{y}-{m:02}-{d:02}" for y, m, d in readings]
            raise DateError(f'"{written}" could be {" or ".join(named)}; write {" or ".join(fixes)}')
        year, month, day = next(iter(readings.values()), orders[0])
    if not era and year.kind == "N" and (scheme.gregorian_months or year is not numbers[0]):
        _refuse_short_year(year, written)
    number = (era or scheme.bare).year(year.value)
    if day and _is_blank(month):  # Without a day, 1899-00 may be a range of years.
        return Point(number)
    return Point(number, months.index_of(month.value), day.value if day and not _is_blank(day) else None)


def _is_blank(part: Token) -> bool:
    """Whether a day or month is written as 00, as timeline programs do when it is not known."""
    return part.value == 0 and digits(part) == 2


def _refuse_short_year(year: Token, written: str) -> None:
    if digits(year) <= 2 and year.value >= 0:
        raise DateError(
            f'the year in "{written}" may be cut short; write it in full, if need be as {year.value:04}'
        )
