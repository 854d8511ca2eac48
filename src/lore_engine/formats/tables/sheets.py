"""An xlsx file's sheets, with each cell as the text that it shows."""

import html
import io
import re
import warnings
import zlib
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from lore_engine.model.problem import BadSourceError, Problem

LARGEST_UNPACKED = 200 * 2**20
MOST_CELLS = 10_000_000

_MERGED = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_SHEET = re.compile(r'<(?:\w+:)?sheet [^>]*?\bname="([^"]*)"')
_FORMULA = re.compile(rb"<(\w+:)?f[ >]")
_ROW_OR_COLUMN = re.compile(rb"<(?:\w+:)?(row|col)\b([^>]*)>")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_LAST_COLUMN = 16_384
_NOT_CODES = re.compile(r'"[^"]*"|\[[^\]]*\]|\\.')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_LINE_BREAK = re.compile(r"\r\n?|\v")

Grid = list[list[str]]


class Sheet(NamedTuple):
    name: str
    hidden: bool
    rows: Grid
    uncomputed: list[int]
    """The rows that hold a formula with no saved result. Its cell has the formula itself."""
    hidden_rows: set[int]
    hidden_columns: set[int]
    """Both count from 1."""


def read_sheets(data: bytes, source: str, most_rows: int | None = None) -> list[Sheet]:
    def refusal(message: str) -> BadSourceError:
        return BadSourceError([Problem(source, 0, message)])

    try:
        # No part can unpack to more than it declares, so this is known before anything is unpacked.
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            raise OverflowError
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it does not know.
            return list(_Workbook(data, most_rows).sheets())
    except OverflowError:
        limits = f"{LARGEST_UNPACKED // 2**20} MB or {MOST_CELLS:,} cells"
        raise refusal(f"unpacked, this is over the limit of {limits}; save its sheets as CSV") from None
    except Exception:  # For a damaged file, openpyxl lets through whatever its parsers raise.
        raise refusal(
            "this cannot be opened as a workbook; save it again as .xlsx, with no password"
        ) from None


def sheet_names(data: bytes) -> list[str]:
    """Without opening the sheets. A damaged file has none, and is reported when it is read."""
    try:
        with ZipFile(io.BytesIO(data)).open("xl/workbook.xml") as listing:
            return list(map(html.unescape, _SHEET.findall(listing.read(2**20).decode())))
    except (BadZipFile, KeyError, ValueError, RuntimeError, zlib.error):
        return []


class _Workbook:
    def __init__(self, data: bytes, most_rows: int | None) -> None:
        self._data, self._most_rows = data, most_rows
        self._cells = 0

    def sheets(self) -> Iterator[Sheet]:
        from openpyxl.cell.read_only import EMPTY_CELL

        formulas = None
        for sheet in self._open(results=True).worksheets:
            with sheet._get_source() as source:  # The streaming reader does not tell of merges or formulas.
                xml = source.read()
            rows, empty = [], set[tuple[int, int]]()
            for line, row in enumerate(self._rows(sheet), 1):
                self._count(len(row) + 1)
                rows.append([""] * len(row))
                for cell in [cell for cell in row if cell is not EMPTY_CELL]:
                    rows[-1][cell.column - 1] = _text(cell)
                    if cell.value is None and cell.data_type != "str":  # That is a formula's empty text.
                        empty.add((line, cell.column))
            uncomputed = []
            if empty and _FORMULA.search(xml):
                formulas = formulas or self._open(results=False)
                for cell in (cell for row in self._rows(formulas[sheet.title]) for cell in row):
                    if cell.data_type == "f" and (cell.row, cell.column) in empty:
                        rows[cell.row - 1][cell.column - 1] = str(getattr(cell.value, "text", cell.value))
                        uncomputed.append(cell.row)
            for merged in _MERGED.findall(xml):
                self._fill_down(rows, merged.decode())
            yield Sheet(sheet.title, sheet.sheet_state != "visible", rows, uncomputed, *_hidden(xml))

    def _open(self, results: bool) -> Any:
        from openpyxl import load_workbook

        return load_workbook(io.BytesIO(self._data), read_only=True, data_only=results, keep_links=False)

    def _rows(self, sheet: Any) -> Any:
        sheet.reset_dimensions()  # Some programs declare a size that is too small.
        return islice(sheet.iter_rows(), self._most_rows)

    def _fill_down(self, rows: Grid, merged: str) -> None:
        """A cell that is merged down several rows speaks for each of them."""
        from openpyxl.utils import range_boundaries

        column, top, _, bottom = (bound or 0 for bound in range_boundaries(merged))
        if top <= len(rows) and column <= len(rows[top - 1]):
            for row in rows[top:bottom]:
                self._count(column)
                row.extend([""] * (column - len(row)))
                row[column - 1] = rows[top - 1][column - 1]

    def _count(self, cells: int) -> None:
        self._cells += cells
        if self._cells > MOST_CELLS:
            raise OverflowError


def _hidden(xml: bytes) -> tuple[set[int], set[int]]:
    """The rows and the columns that are hidden, be it by hand, by a filter or in a closed group."""
    rows, spans, line = set[int](), set(), 0
    for tag, attributes in _ROW_OR_COLUMN.findall(xml) if b"hidden=" in xml else ():
        said = dict(_ATTRIBUTE.findall(attributes))
        is_hidden = said.get(b"hidden") in (b"1", b"true")
        if tag == b"row":
            line = int(float(said.get(b"r", line + 1)))
            rows.update([line] if is_hidden else ())
        elif is_hidden:
            spans.add((int(said[b"min"]), int(said[b"max"])))
    columns, reached = set[int](), 1
    for first, last in sorted(spans):
        columns.update(range(max(first, reached), min(last, _LAST_COLUMN) + 1))
        reached = max(reached, last)
    return rows, columns


def _unescaped(text: str) -> str:
    """Returns a cell's text with each `_x000D_` and its like as the character that XML could not hold."""
    if "_x" not in text:
        return text
    text = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # An emoji is two of them.
    return _LINE_BREAK.sub("\n", text).replace("\0", "")


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return _unescaped(value or "").strip()
    if isinstance(value, bool):
        return str(value).lower()
    codes = _NOT_CODES.sub("", cell.number_format or "").lower()
    if isinstance(value, datetime):
        # Type "Jun 1970", and the cell holds the first of the month.
        parts = 3 if "d" in codes or "y" not in codes else 2 if "m" in codes else 1
        return "-".join(value.date().isoformat().split("-")[:parts])
    if not isinstance(value, int | float):
        return str(value)
    if "%" in codes:
        return f"{value * 100:.15g}%"
    number = str(value) if isinstance(value, int) else f"{value:.15g}"
    return number.zfill(len(codes)) if set(codes) == {"0"} else number
