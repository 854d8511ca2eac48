"""Reads an xlsx workbook: each sheet is a table, and each cell is the text that it shows."""

import html
import io
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from lore_engine.formats.context import Context
from lore_engine.formats.notes.secrecy import restricted
from lore_engine.formats.secrecy.marks import SECRET, has_secret_word
from lore_engine.formats.tables.mapping import ColumnMapping, Faults, in_sheet
from lore_engine.formats.tables.rows import (
    HEADER_WITHIN,
    HINT,
    ROWS_AT_ONCE,
    TEMPLATE,
    Header,
    Rows,
    find_header,
    warn_of_rows_above,
)
from lore_engine.formats.tables.table import Table
from lore_engine.model.claim import ID, Batch, Claim
from lore_engine.model.problem import BadSourceError, Problem, Problems
from lore_engine.model.secrecy import AUTHOR_ONLY
from lore_engine.model.template import SECRECY

LARGEST_UNPACKED = 200 * 2**20
"""Limit: The size of a workbook, unpacked."""
MOST_CELLS = 10_000_000
"""Limit: Cells in a workbook."""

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

_NO_LORE = (ID, TEMPLATE, SECRECY)
"""Columns that people hide as clutter. They say which thing a row is, or who may know it."""


class Sheet(NamedTuple):
    """A sheet's cells as text, and which parts of it are hidden."""

    name: str
    hidden: bool
    rows: Grid
    uncomputed: list[int]
    """The rows that hold a formula with no saved result. Its cell has the formula itself."""
    hidden_rows: set[int]
    hidden_columns: set[int]
    """Row and column numbers count from 1."""


def read_sheets(data: bytes, source: str, most_rows: int | None = None) -> list[Sheet]:
    try:
        # No part can unpack to more than it declares, so this is known before anything is unpacked.
        if sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED:
            raise OverflowError
        with warnings.catch_warnings(action="ignore"):  # Of styles and extensions that it does not know.
            return list(_Workbook(data, most_rows).sheets())
    except OverflowError:
        limits = f"{LARGEST_UNPACKED // 2**20} MB or {MOST_CELLS:,} cells"
        message = f"unpacked, this is over the limit of {limits}; save its sheets as CSV"
    except Exception:  # For a damaged file, openpyxl lets through whatever its parsers raise.
        message = "this cannot be opened as a workbook; save it again as .xlsx, with no password"
    raise BadSourceError([Problem(source, 0, message)])


def sheet_names(data: bytes) -> list[str]:
    """Returns the names without opening the sheets. A damaged file has none, and is reported when read."""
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
        """Copies a merged cell's text to each row that it spans."""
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


def read_workbook(data: bytes, problems: Problems, context: Context) -> Batch | None:
    """Returns the claims in a workbook, or None if no sheet is a table of lore."""
    sheets = [sheet for sheet in read_sheets(data, problems.source) if any(map(any, sheet.rows))]
    tables = {sheet.name: _table(sheet, problems, context) for sheet in sheets}
    if sheets and not any(tables.values()):
        return None
    for name in (name for name, claims in tables.items() if claims is None):
        problems.warn(0, f'the sheet "{name}" is passed over: {HINT}')
    claims = chain.from_iterable(filter(None, tables.values()))
    lines = sum(len(sheet.rows) for sheet in sheets)
    part_with = partial(_sheet_with, sheets)
    return Batch(claims, problems, strict=False, lines=lines, templates=context.used, part_with=part_with)


def _sheet_with(sheets: list[Sheet], written: str, line: int) -> str:
    for sheet in sheets:
        if any(written in cell for row in sheet.rows[line - 1 : line] for cell in row):
            return in_sheet(sheet.name)
    return ""


def header_of(sheet: Sheet, mapping: ColumnMapping) -> Header | None:
    top = sheet.rows[:HEADER_WITHIN]
    return find_header(Header.of(line, cells, mapping) for line, cells in enumerate(top, 1))


def _table(sheet: Sheet, problems: Problems, context: Context) -> Iterator[Claim] | None:
    faults = Faults(problems, sheet.name)
    mapping = ColumnMapping(context.config, faults, sheet.name)
    if mapping.ignored:
        return iter(())
    header = header_of(sheet, mapping)
    if header is None:
        return None
    warn_of_rows_above(header, sheet.rows, faults)
    for line in sheet.uncomputed:
        faults.warn(
            line, "a formula has no saved result, so it is kept as text; open the workbook and save it"
        )
    claims = Table(header, mapping, faults, context).claims(rows_of(sheet, header, faults))
    if sheet.hidden:
        faults.warn(0, "everything is the author's alone, as the sheet is hidden; unhide it to share it")
    elif has_secret_word(sheet.name) and SECRET not in header.names:
        faults.warn(0, "everything is the author's alone, as its name says; a `secret` column can say less")
    else:
        return _restrict_hidden_cells(claims, sheet, header, faults, context)
    return restricted(claims, AUTHOR_ONLY)


def _restrict_hidden_cells(
    claims: Iterator[Claim], sheet: Sheet, header: Header, faults: Faults, context: Context
) -> Iterator[Claim]:
    """Makes author-only every claim that the sheet would not yield without its hidden cells."""
    quiet = Faults(Problems(faults.source))
    mapping = ColumnMapping(context.config, quiet, sheet.name)
    lines = sorted(line for line in sheet.hidden_rows if header.line < line <= len(sheet.rows))
    lines = [line for line in lines if any(sheet.rows[line - 1])]
    columns = [
        column
        for column, (title, name) in enumerate(zip(header.cells, header.names, strict=True), 1)
        if column in sheet.hidden_columns and name and name not in _NO_LORE and not mapping.can_hide(title)
    ]
    if not (lines or columns):
        return claims
    if lines:
        more = f", as are {len(lines) - 1} more" if lines[1:] else ""
        fix = "to share one, unhide it or clear the filter"
        faults.warn(lines[0], f"this row is hidden{more}, and a hidden row is the author's alone; {fix}")
    for column in columns:
        cause = f'the column "{header.cells[column - 1]}" is hidden'
        faults.warn(
            header.line, f"{cause}, so whatever it adds to is the author's alone; unhide it to share it"
        )
    rows = [
        [] if line in sheet.hidden_rows else ["" if at in columns else cell for at, cell in enumerate(row, 1)]
        for line, row in enumerate(sheet.rows, 1)
    ]
    table = Table(header, mapping, quiet, replace(context, repeats=Counter()))
    shown = set(map(_comparable, table.claims(rows_of(sheet._replace(rows=rows), header, quiet))))
    return (one if _comparable(one) in shown else next(restricted([one], AUTHOR_ONLY)) for one in claims)


def _comparable(claim: Claim) -> Claim:
    """Returns a claim without its position, or the spaces that tell a log entry from a maybe hidden repeat."""
    return claim._replace(object=claim.object.rstrip(" "), item=0)


def rows_of(sheet: Sheet, header: Header, faults: Faults) -> Iterator[Rows]:
    width, rows = len(header.cells), {}
    for line, cells in enumerate(sheet.rows[header.line :], header.line + 1):
        # Unlike one in CSV, a cell beside the table has not pushed the others out of their columns.
        if any(cells[width:]):
            faults.warn(line, "a cell to the right of the header is left out; name its column")
        if any(cells):
            rows[line] = cells[:width]
    lines = list(rows)
    for start in range(0, len(lines), ROWS_AT_ONCE):
        chunk = lines[start : start + ROWS_AT_ONCE]
        yield Rows(chunk, [rows[line] for line in chunk])
