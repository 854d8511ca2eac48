"""Finds the dated entries of a note: rows of a table, items of a list, and what is under a dated heading."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.formats.notes.inline import read_links
from lore_engine.formats.notes.labels import RULE
from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.formats.notes.timelines.dates import is_bare

DateReader = Callable[[str, Iterable[str]], str]
"""Returns the date that a text is, given the titles around it; or nothing."""

_LONGEST_DATE = 60
_EARLY_DIGIT = re.compile(rf"\D{{0,{_LONGEST_DATE}}}\d")
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)]) +(?:\[.\] +)?")
_SEPARATOR = re.compile(r":[*_]*(?: |$)| [-–—] |(?<=[^\d\s(])[–—]|[–—](?!\d)|$")
_IN_BOLD = re.compile(r"[\s>]*(?:[-*+] +)?(?:\*\*|__)([^*_]+)")
_IN_BRACKETS = re.compile(r"\(([^()]+)\)")
_OF_HISTORY = re.compile(
    r"\b(?:timelines?|histor(?:y|ies|ical)|chronolog\w+|chronicles?|annals|events|dates|years|eras?)\b",
    re.IGNORECASE,
)
_OF_NUMBERS = re.compile(
    r"\b(?:\d*d\d+|random|rolls?|tables?|prices?|costs?|loot|rooms?|levels?|xp|menu|wares|schedule)\b",
    re.IGNORECASE,
)
_DATE_COLUMN = re.compile(r"\b(?:years?|dates?|when)\b", re.IGNORECASE)
_OTHER_COLUMN = re.compile(r"\b(?:real|irl|played|session|of|per|in (?!game|world)\w+|old)\b", re.IGNORECASE)
_TELLING_COLUMN = re.compile(r"\b(?:events?|what|description|summary|notes?|details?)\b", re.IGNORECASE)
_HIGHEST_ROLL = 100


class Entry(NamedTuple):
    """Some lines of a note, and the date that they tell of."""

    date: str
    lines: list[Line]


class _Open(NamedTuple):
    """An entry that may take more lines. With no `margin`, it is a date alone, and heads all that follows."""

    entry: Entry
    scope: Scope
    margin: int | None

    def holds(self, line: Line) -> bool:
        below = line.scope[len(self.scope) :]
        return line.scope[: len(self.scope)] == self.scope and all(one.kind != "heading" for one in below)


class Timeline:
    """Parts one note's lines into its dated `entries` and the `undated` rest."""

    def __init__(self, note: Note, text: str, read: DateReader, sure: Collection[int] = ()) -> None:
        """`sure` are the lines that are known to be of a timeline."""
        self._name, self._read, self._sure = note.name, read, sure
        self._written = ["", *text.split("\n"), ""]
        self.entries: list[Entry] = []
        self.undated: list[Line] = []
        self._open: list[_Open] = []
        self._head: Line | None = None
        self._head_is_kept = False
        for line in note.lines:
            self._take(line)

    def _take(self, line: Line) -> None:
        text = line.inline.text
        if (
            "|" in text
            and line.number + 1 < len(self._written)
            and RULE.fullmatch(self._written[line.number + 1])
        ):
            if _column_of_dates(_cells(text)) is not None:
                self._head, self._head_is_kept = line, False
                return
            self._head = None
        elif self._head and "|" in text and self._is_in_table(line, self._head):
            self._take_row(line, self._head)
            return
        self._take_text(line)

    def _is_in_table(self, line: Line, head: Line) -> bool:
        return all("|" in row for row in self._written[head.number : line.number])

    def _take_row(self, row: Line, head: Line) -> None:
        names, cells = _cells(head.inline.text), _cells(row.inline.text)
        column = _column_of_dates(names) or 0
        around = [*_IN_BRACKETS.findall(names[column]), *_titles(row.scope)]
        told = [
            cell if _TELLING_COLUMN.search(name) or not name else f"{name}: {cell}"
            for place, (name, cell) in enumerate(zip(names, cells, strict=False))
            if cell and place != column
        ]
        if told and cells[column:] and (date := self._read(cells[column], around)):
            text = f"{cells[column]}: {'; '.join([*told, *cells[len(names) :]])}"
            self.entries.append(Entry(date, [row._replace(inline=row.inline._replace(text=text))]))
        else:
            self._keep([row] if self._head_is_kept else [head, row])
            self._head_is_kept = True

    def _take_text(self, line: Line) -> None:
        while self._open and not self._goes_on(self._open[-1], line):
            self._open.pop()
        text = line.inline.text
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        date, rest = self._dated(text, line) if _EARLY_DIGIT.match(text) else ("", "")
        if not date:
            self._keep([line])
            return
        self.entries.append(Entry(date, [line._replace(inline=line.inline._replace(text=text))]))
        margin = self._margin(line) if bullet or rest else None
        self._open.append(_Open(self.entries[-1], line.scope, margin))

    def _keep(self, lines: Sequence[Line]) -> None:
        holder = next((one.entry.lines for one in self._open[-1:] if one.holds(lines[0])), self.undated)
        holder += lines

    def _goes_on(self, entry: _Open, line: Line) -> bool:
        if not entry.holds(line):
            return False
        if entry.margin is None or self._margin(line) > entry.margin:
            return True
        is_comment = any(one.kind == "comment" for one in line.scope[len(entry.scope) :])
        was_item = bool(_BULLET.match(self._written[entry.entry.lines[0].number].lstrip(" >\t")))
        return is_comment or not (line.opens_paragraph or (was_item and _BULLET.match(line.inline.text)))

    def _margin(self, line: Line) -> int:
        written = self._written[line.number].expandtabs(4)
        return len(written) - len(written.lstrip(" >"))

    def _dated(self, text: str, line: Line) -> tuple[str, str]:
        """Returns the date that opens a line, and the rest of it."""
        parts = list(_partitions(text))
        if bold := _IN_BOLD.match(self._written[line.number]):
            opening = read_links(bold[1]).text.strip(": ")
            parts.append((opening, text.removeprefix(opening)))
        for opening, rest in parts:
            if is_bare(opening) and not self._may_be_a_year(opening, rest, line):
                continue
            if date := self._read(opening, _titles(line.scope)):
                return date, rest
        return "", ""

    def _may_be_a_year(self, number: str, rest: str, line: Line) -> bool:
        if line.number in self._sure or _tells_history(self._name, line.scope):
            return True
        # Elsewhere, `500: [[Carrow]] floods` says what befell something, and `500: [[Longsword]]` does not.
        is_high = all(
            int(digits[:9]) > _HIGHEST_ROLL for digits in re.findall(r"\d+", number.replace(",", ""))
        )
        says = bool(line.inline.links) and any(word.islower() for word in rest.split())
        return is_high and says and not _OF_NUMBERS.search(" ".join([*_titles(line.scope), self._name]))


def _tells_history(name: str, scope: Scope) -> bool:
    titles = " ".join([*_titles(scope), name])
    return bool(_OF_HISTORY.search(titles)) and not _OF_NUMBERS.search(titles)


def section_dates(name: str, read: DateReader) -> Callable[[Scope], str]:
    """Returns a function that gives the date in a note's innermost heading or callout that has one."""

    @cache
    def date_of(scope: Scope) -> str:
        if not scope:
            return ""
        title, outer = scope[-1].title.text, scope[:-1]
        if _EARLY_DIGIT.match(title):
            pieces = [*_IN_BRACKETS.findall(title), *(piece for pair in _partitions(title) for piece in pair)]
            for piece in pieces:
                # `## 3 - The Siege` is as often the third section.
                is_year = not is_bare(piece) or (_tells_history(name, outer) and len(piece) > 2)
                if is_year and (date := read(piece, _titles(outer))):
                    return date
        return date_of(outer)

    return date_of


def _partitions(text: str) -> Iterator[tuple[str, str]]:
    """Yields the ways to part a text after what may be a date, the longest first, as in `790 - 801: War`."""
    breaks = [one for one in _SEPARATOR.finditer(text) if 0 < one.start() <= _LONGEST_DATE]
    return ((text[: one.start()].strip(), text[one.end() :].strip()) for one in reversed(breaks[:3]))


def _titles(scope: Scope) -> list[str]:
    return [section.title.text for section in reversed(scope) if section.title.text]


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.removeprefix("|").removesuffix("|").split("|")]


def _column_of_dates(names: Sequence[str]) -> int | None:
    """Returns the column that dates a table's rows. An infobox's first row, `Year | 412`, is no head."""
    if any(name[:1].isdigit() for name in names):
        return None
    dating = (_DATE_COLUMN.search(name) and not _OTHER_COLUMN.search(name) for name in names)
    return next((place for place, is_date in enumerate(dating) if is_date), None)
