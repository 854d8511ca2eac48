"""xlsx: each sheet is a table."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from lore_engine.formats.context import Context
from lore_engine.formats.marks import SECRET, has_secret_word
from lore_engine.formats.notes.secrecy import restricted
from lore_engine.formats.tables.blocks import ROWS_AT_ONCE, Rows
from lore_engine.formats.tables.faults import Faults, in_sheet
from lore_engine.formats.tables.header import (
    HEADER_WITHIN,
    HINT,
    TEMPLATE,
    Header,
    find_header,
    warn_of_rows_above,
)
from lore_engine.formats.tables.mapping import Mapping
from lore_engine.formats.tables.sheets import Sheet, read_sheets
from lore_engine.formats.tables.table import Table
from lore_engine.model.claim import ID, Batch, Claim
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY
from lore_engine.model.template import SECRECY

_NO_LORE = (ID, TEMPLATE, SECRECY)
"""Columns that people hide as clutter. They say which thing a row is, or who may know it."""


def read_workbook(data: bytes, problems: Problems, context: Context) -> Batch | None:
    """None if every sheet is a table of something else."""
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


def header_of(sheet: Sheet, mapping: Mapping) -> Header | None:
    top = sheet.rows[:HEADER_WITHIN]
    return find_header(Header.of(line, cells, mapping) for line, cells in enumerate(top, 1))


def _table(sheet: Sheet, problems: Problems, context: Context) -> Iterator[Claim] | None:
    faults = Faults(problems, sheet.name)
    mapping = Mapping(context.config, faults, sheet.name)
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
        return _less_the_hidden(claims, sheet, header, faults, context)
    return restricted(claims, AUTHOR_ONLY)


def _less_the_hidden(
    claims: Iterator[Claim], sheet: Sheet, header: Header, faults: Faults, context: Context
) -> Iterator[Claim]:
    """Whatever the sheet would not say without its hidden cells is the author's alone."""
    quiet = Faults(Problems(faults.source))
    mapping = Mapping(context.config, quiet, sheet.name)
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
    shown = set(map(_gist, table.claims(rows_of(sheet._replace(rows=rows), header, quiet))))
    return (one if _gist(one) in shown else next(restricted([one], AUTHOR_ONLY)) for one in claims)


def _gist(claim: Claim) -> Claim:
    """A log entry that repeats another ends in spaces, and the other may be hidden."""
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
