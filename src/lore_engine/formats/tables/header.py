"""Finding the row that names a table's columns."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lore_engine.formats.fields import SYNONYMS
from lore_engine.formats.shapes import TRIPLE
from lore_engine.formats.tables.faults import Faults
from lore_engine.formats.tables.mapping import Mapping
from lore_engine.model.claim import NAME

HINT = (
    "no row near its top has the columns `subject, relation, object`, or a column `name`"
    " (`tables:` in lore.yaml can rename one)"
)
HEADER_WITHIN = 30
TEMPLATE = "template"
REMARKS = ("# ", "```")


class Header(NamedTuple):
    line: int
    cells: list[str]
    names: list[str]
    delimiter: str = ""

    @classmethod
    def of(cls, line: int, cells: list[str], mapping: Mapping, delimiter: str = "") -> "Header":
        return cls(line, cells, list(map(mapping.name_of, cells)), delimiter)

    @property
    def of_facts(self) -> bool:
        return len({SYNONYMS.get(name, name) for name in self.names}.intersection(TRIPLE)) > 1

    @property
    def may_be_a_title(self) -> bool:
        return sum(map(bool, self.cells)) == 1 or self.cells[0].startswith(REMARKS)


def find_header(rows: Iterable[Header]) -> Header | None:
    """The first row that reads as a header."""
    headers = (
        row
        for row in rows
        if row.of_facts or NAME in row.names or (TEMPLATE in row.names and len(row.cells) > 1)
    )
    return min(headers, key=lambda row: (row.may_be_a_title, row.line, -len(row.cells)), default=None)


def warn_of_rows_above(header: Header, top: Iterable[Sequence[str]], faults: Faults) -> None:
    for line, cells in zip(range(1, header.line), top, strict=False):
        if sum(map(bool, cells)) >= max(2, len(header.cells)):
            faults.warn(line, f"this row is above the header on line {header.line}, so it is left out")
