"""Finds a table's header and its rows of data. Tables run to millions of rows, so they are read in blocks."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from lore_engine.formats.tables.mapping import LEFT_OUT, ColumnMapping, Faults
from lore_engine.formats.yaml.entities import TRIPLE
from lore_engine.formats.yaml.fields import SYNONYMS
from lore_engine.formats.yaml.terms import WINDOW_KEYS, window_key
from lore_engine.model.claim import EXISTENCE, NAME

HINT = (
    "no row near its top has the columns `subject, relation, object`, or a column `name`"
    " (`tables:` in lore.yaml can rename one)"
)
HEADER_WITHIN = 30
"""Cap: Lines at the top of a table in which its header is sought."""
TEMPLATE = "template"
REMARKS = ("# ", "```")

ROWS_AT_ONCE = 2000

_ERRORS = frozenset(
    f"#{name}"
    for name in (
        *("N/A", "NULL!", "DIV/0!", "VALUE!", "REF!", "NAME?", "NUM!", "ERROR!", "GETTING_DATA"),
        *("SPILL!", "CALC!", "FIELD!", "BLOCKED!", "CONNECT!", "BUSY!", "UNKNOWN!", "PYTHON!"),
    )
)
_TOTAL = "(?:Total|TOTAL|Totals|Subtotal|Grand [Tt]otal|Sum):?"
_SUMS = re.compile(rf"\0*{_TOTAL}\0[\0\d\W]*\d[\0\W]*")  # Of a row's cells, joined by nulls.
_ODD_START = re.compile(f"\0([\0#`]|{_TOTAL}\0)")  # Of a column's: an empty one, a remark or a total.

_SERIAL = re.compile(r"[1-5]\d{4}")  # From 1927 to 2064.


class Header(NamedTuple):
    """A row that may name the columns: its `cells` as written, and their `names` after renaming."""

    line: int
    cells: list[str]
    names: list[str]
    delimiter: str = ""

    @classmethod
    def of(cls, line: int, cells: list[str], mapping: ColumnMapping, delimiter: str = "") -> "Header":
        return cls(line, cells, list(map(mapping.name_of, cells)), delimiter)

    @property
    def of_facts(self) -> bool:
        return len({SYNONYMS.get(name, name) for name in self.names}.intersection(TRIPLE)) > 1

    @property
    def may_be_a_title(self) -> bool:
        return sum(map(bool, self.cells)) == 1 or self.cells[0].startswith(REMARKS)


def find_header(rows: Iterable[Header]) -> Header | None:
    """The first row that reads as a header."""
    headers: list[Header] = []
    for row in rows:
        if headers and row.line > headers[-1].line and not all(one.may_be_a_title for one in headers):
            break
        if row.of_facts or NAME in row.names or (TEMPLATE in row.names and len(row.cells) > 1):
            headers.append(row)
    return min(headers, key=lambda row: (row.may_be_a_title, row.line, -len(row.cells)), default=None)


def warn_of_rows_above(header: Header, top: Iterable[Sequence[str]], faults: Faults) -> None:
    for line, cells in zip(range(1, header.line), top, strict=False):
        if sum(map(bool, cells)) >= max(2, len(header.cells)):
            faults.warn(line, f"this row is above the header on line {header.line}, so it is left out")


class Rows(NamedTuple):
    """Some rows as the file has them, with the line on which each begins."""

    lines: Sequence[int]
    cells: Sequence[Sequence[str]]
    damage: str = ""
    """Why their cells may not be where they belong."""


class Block(NamedTuple):
    """Some rows of data, held as columns."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]]
    damaged: bool = False
    """Whether the rows have been reported as left out."""

    def rows(self, indexes: Iterable[int]) -> Iterator[tuple[str, ...]]:
        columns = [self.columns[index] for index in indexes]
        return zip(*columns, strict=True) if columns else iter([()] * len(self.lines))

    def without_errors(self, kept: Container[int]) -> "Block":
        """Returns the block with a spreadsheet's error values emptied, except in the `kept` columns."""
        columns = [
            ["" if cell in _ERRORS else cell for cell in column]
            if index not in kept and "#" in "".join(column)
            else column
            for index, column in enumerate(self.columns)
        ]
        return self._replace(columns=columns)


def read_blocks(header: Header, chunks: Iterable[Rows], faults: Faults) -> Iterator[Block]:
    width = len(header.cells)
    for lines, rows, damage in chunks:
        if not damage and all(header.cells) and set(map(len, rows)) == {width}:
            columns = [list(map(str.strip, column)) for column in zip(*rows, strict=True)]
            starts = "\0" + "\0".join(columns[0]) + "\0"
            if header.cells[0] not in columns[0] and not _ODD_START.search(starts):
                yield Block(lines, columns)
                continue
        kept = {}
        for line, row in zip(lines, rows, strict=True):
            cells = [*map(str.strip, row), *[""] * (width - len(row))]
            if not _holds_data(cells, header, line, faults):
                continue
            if cause := damage or _overflow(cells, header):
                faults.warn(line, f"{cause} ({LEFT_OUT})")
                yield Block([line], [[cell] for cell in cells[:width]], damaged=True)
            else:
                _warn_of_unnamed(cells, header, faults)
                kept[line] = cells[:width]
        if kept:
            yield Block(list(kept), list(zip(*kept.values(), strict=True)))


def _holds_data(cells: list[str], header: Header, line: int, faults: Faults) -> bool:
    if cells[0].startswith(REMARKS):
        if any(cells[1:]):
            faults.warn(line, 'this row begins with "# ", so it is left out as a comment')
        return False
    if _SUMS.fullmatch("\0".join(cells)):
        faults.warn(line, "this row is left out, as it adds up the others")
        return False
    return any(cells) and cells != header.cells


def _overflow(cells: list[str], header: Header) -> str:
    if not any(cells[len(header.cells) :]):
        return ""
    fix = f"put quotes around a cell that holds {header.delimiter!r}"
    return f"this row has {len(cells)} cells, and the header has {len(header.cells)}; {fix}"


def _warn_of_unnamed(cells: list[str], header: Header, faults: Faults) -> None:
    for index, title in enumerate(header.cells):
        if not title and cells[index]:
            faults.warn(header.line, f"column {index + 1} has no name, so it is left out; name it")


def warn_of_serials(header: Header, block: Block, faults: Faults) -> None:
    """Warns of dates that lost their format in a spreadsheet: a count of days would pass for a far-off year."""
    for name, column in zip(header.names, block.columns, strict=True):
        if (window_key(name, header.names) or SYNONYMS.get(name, name)) not in (*WINDOW_KEYS, *EXISTENCE):
            continue
        for line, cell in zip(block.lines, column, strict=True):
            if _SERIAL.fullmatch(cell):
                cause = f"{cell} is read as a year, but may be a spreadsheet's number for a day"
                faults.warn(line, f"{cause}; format `{name}` as dates, or write year_{cell}")
                break
