"""Finding the row numbers that two tables give to different things."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from xxhash import xxh3_128_digest

from lore_engine.formats.tables import csv, xlsx
from lore_engine.formats.tables.mapping import ColumnMapping, Faults
from lore_engine.formats.tables.row_ids import NumberedRow, table_name
from lore_engine.formats.tables.rows import HEADER_WITHIN, Header, Rows, read_blocks
from lore_engine.model.claim import ID, NAME, TYPE
from lore_engine.model.config import Config
from lore_engine.model.names import slug
from lore_engine.model.problem import BadSourceError, Problems


class _NumberedTable(NamedTuple):
    name: str
    rows: dict[str, tuple[str, str]]
    """The name and type under each number."""


# A server asks at every change to any file, so the last result for each table is cached.
_last_read: dict[tuple[str, bytes, str], list[_NumberedTable]] = {}


def clashes(files: Mapping[str, Callable[[], bytes]], config: Config) -> dict[str, frozenset[str]]:
    """Returns, for each file, all rows whose number another table uses too: any table may refer to one."""
    if len(files) == 1 and not any(map(_is_workbook, files)):
        return {}
    by_number = defaultdict(list)
    for group in _by_numbering(_tables_in(files, config)):
        for table in group:
            for number, (_, kind) in table.rows.items():
                by_number[number].append(NumberedRow(table.name, number, kind, f"{group[0].name}:{number}"))
    shared = (rows for rows in by_number.values() if len({row.id for row in rows}) > 1)
    return dict.fromkeys(files, frozenset(row.as_text() for rows in shared for row in rows))


def _by_numbering(tables: Iterable[_NumberedTable]) -> list[list[_NumberedTable]]:
    """Groups the tables that list the same things under the same numbers, such as a cast and its scores."""
    groups: list[list[_NumberedTable]] = []
    for table in sorted(tables, key=lambda table: table.name):
        if group := next((group for group in groups if any(_agree(table, one) for one in group)), None):
            group.append(table)
        else:
            groups.append([table])
    return groups


def _agree(one: _NumberedTable, other: _NumberedTable) -> bool:
    pairs = ((one.rows[number][0], other.rows[number][0]) for number in one.rows.keys() & other.rows.keys())
    alike = [slug(first) == slug(second) for first, second in pairs if first and second]
    return 2 * sum(alike) > len(alike)


def _tables_in(files: Mapping[str, Callable[[], bytes]], config: Config) -> list[_NumberedTable]:
    known, found, mappings = _last_read.copy(), {}, repr(config.spec.tables)
    for name, read in files.items():
        data = read()
        key = name, xxh3_128_digest(data), mappings
        found[key] = known[key] if key in known else list(_read(name, data, config))
    _last_read.clear()
    _last_read.update(found)
    return [table for tables in found.values() for table in tables]


def _read(name: str, data: bytes, config: Config) -> Iterator[_NumberedTable]:
    """Yields a file's tables that have ids. Mistakes are reported later, when the file itself is read."""
    quiet = Problems(name)
    if not _is_workbook(name):
        faults = Faults(quiet)
        mapping = ColumnMapping(config, faults)
        table = None if mapping.ignored else csv.open_table(data, mapping, faults)
        if table and _has_ids(table[0]):
            yield _numbered(*table, mapping, faults)
        return
    with suppress(BadSourceError):
        mappings = {}
        for top in xlsx.read_sheets(data, name, most_rows=HEADER_WITHIN):
            faults = Faults(quiet, top.name)
            mapping = ColumnMapping(config, faults, top.name)
            if not mapping.ignored and (header := xlsx.header_of(top, mapping)) and _has_ids(header):
                mappings[top.name] = header, mapping, faults
        for sheet in xlsx.read_sheets(data, name) if mappings else ():
            if sheet.name in mappings:
                header, mapping, faults = mappings[sheet.name]
                yield _numbered(header, xlsx.rows_of(sheet, header, faults), mapping, faults)


def _numbered(header: Header, rows: Iterable[Rows], mapping: ColumnMapping, faults: Faults) -> _NumberedTable:
    keys = [key for key in (ID, NAME, TYPE) if key in header.names]
    numbered = {
        number: (name, "".join(kind) or mapping.type)
        for block in read_blocks(header, rows, faults)
        for number, name, *kind in block.rows(map(header.names.index, keys))
        if number.removesuffix(".0").isdecimal()  # A data frame may write 1 as 1.0.
    }
    return _NumberedTable(table_name(faults.source, faults.sheet), numbered)


def _has_ids(header: Header) -> bool:
    return ID in header.names and NAME in header.names and not header.of_facts


def _is_workbook(name: str) -> bool:
    return name.lower().endswith(".xlsx")
