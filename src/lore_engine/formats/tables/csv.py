"""Reads CSV and TSV files as tables."""

import csv
import re
from collections.abc import Iterator
from itertools import islice, repeat, tee

from lore_engine.formats.context import Context
from lore_engine.formats.notes.note import NOTION_ID
from lore_engine.formats.tables.mapping import ColumnMapping, Faults
from lore_engine.formats.tables.rows import (
    HEADER_WITHIN,
    ROWS_AT_ONCE,
    Header,
    Rows,
    find_header,
    warn_of_rows_above,
)
from lore_engine.formats.tables.table import Table
from lore_engine.formats.text import open_text
from lore_engine.model.claim import Batch
from lore_engine.model.problem import Problems

_LONGEST_CELL = 1_000_000
"""Limit: Characters of a CSV cell. Only the row of a longer one is left out."""
_LONGEST_HEADER = 100_000
"""Limit: Characters of a CSV header."""
_NOTION_ADDRESS = re.compile(r" \(\S*[0-9a-f]{32}(?:\.md|\.csv|\?pvs=\d+)?\)(, )?")
_UNCLOSED = "unexpected end of data"
_ABOUT_QUOTES = 'end a quoted cell right after its closing quote, and write a quote inside it as ""'


def read_delimited(data: bytes, problems: Problems, context: Context) -> Batch | None:
    """Returns the claims in a CSV or TSV file, or None if it is not a table of lore."""
    faults = Faults(problems)
    mapping = ColumnMapping(context.config, faults)
    if mapping.ignored:
        return Batch((), problems)
    table = open_table(data, mapping, faults)
    if table is None:
        is_blank = not any(line.strip() for line in islice(open_text(data, problems), HEADER_WITHIN))
        return Batch((), problems) if is_blank or problems.failed else None
    header, rows = table
    claims = Table(header, mapping, faults, context).claims(rows)
    return Batch(claims, problems, strict=False, lines=data.count(b"\n"), templates=context.used)


def open_table(data: bytes, mapping: ColumnMapping, faults: Faults) -> tuple[Header, Iterator[Rows]] | None:
    """Returns the header and the rows below it, or None if no header can be read."""
    text = open_text(data, Problems(faults.source))
    top = list(islice(text, HEADER_WITHIN))
    header = find_header(
        Header.of(line, _split(row, delimiter), mapping, delimiter)
        for line, row in enumerate(top, 1)
        for delimiter in ",;\t|"
    )
    if header is None:
        return None
    if len(top[header.line - 1].rstrip()) > _LONGEST_HEADER:
        faults.refuse(header.line, f"the header is over {_LONGEST_HEADER:,} characters; keep fewer columns")
        return None
    warn_of_rows_above(header, (_split(row, header.delimiter) for row in top), faults)
    text.seek(0)
    lines: Iterator[str] = islice(text, header.line, None)
    if NOTION_ID.search(faults.source):
        lines = map(_without_addresses, lines)
    return header, _rows(lines, header)


def ends_within_quotes(lines: Iterator[str], header: Header) -> bool:
    """Whether some lines leave a quoted cell open, so that what they say depends on the lines below."""
    return any(rows.damage.startswith(_UNCLOSED) for rows in _rows(lines, header))


def _without_addresses(line: str) -> str:
    """Removes the address that Notion puts after each related page, and separates the pages with `;`."""
    return _NOTION_ADDRESS.sub(lambda address: "; " if address[1] else "", line)


def _split(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _rows(text: Iterator[str], header: Header) -> Iterator[Rows]:
    csv.field_size_limit(_LONGEST_CELL)
    first = header.line + 1
    while True:
        text, after = tee(text)
        block = list(islice(after, ROWS_AT_ONCE))
        if block and '"' not in "".join(block) and max(map(len, block)) <= _LONGEST_CELL:
            # With no quotes each line is a row, and splitting it is three times as fast. Cells are stripped later.
            yield Rows(
                range(first, first + len(block)), list(map(str.split, block, repeat(header.delimiter)))
            )
            text, first = after, first + len(block)
            continue
        text, again = tee(text)
        reader = csv.reader(text, delimiter=header.delimiter, skipinitialspace=True, strict=True)
        lines, rows = [first], []
        try:
            for row in islice(reader, ROWS_AT_ONCE):
                rows.append(row)
                lines.append(first + reader.line_num)
        except csv.Error as error:
            yield Rows(lines[:-1], rows)
            # An unclosed quote swallows the rows below it, so reading starts again on the next line.
            broken = next(islice(again, lines[-1] - first, None))
            cells = _split(broken.replace('"', ""), header.delimiter)
            cause = f"a cell is over {_LONGEST_CELL:,} characters" if "field limit" in str(error) else error
            yield Rows(lines[-1:], [cells], f"{cause}; {_ABOUT_QUOTES}")
            text, first = again, lines[-1] + 1
            continue
        if not rows:
            return
        yield Rows(lines[:-1], rows)
        first = lines[-1]
