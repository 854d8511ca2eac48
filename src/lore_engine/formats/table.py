"""CSV and TSV tables of facts or of entities."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from lore_engine.formats import terms as frame_keys
from lore_engine.formats.fields import LONGEST_NAME, Fields
from lore_engine.formats.nodes import Node
from lore_engine.formats.shapes import ENTITY_KEYS, GUARDED_KEYS, Shapes
from lore_engine.formats.terms import WINDOW_SYNONYMS, Frame, read_frame
from lore_engine.formats.text import open_text
from lore_engine.model.claim import DEATHS, NAME, REVIVED, Batch, Claim, Terms
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems

HINT = "no row near its top has the columns `subject, relation, object`, or a column `name`"

_HEADER_WITHIN = 30
_LONGEST_CELL = 1_000_000
_TRIPLE = ("subject", "relation", "object")
_LIST_COLUMNS = ("aliases", *DEATHS, REVIVED)
_LIST_SEPARATOR = re.compile(r"[;|\n]")

Rows = Iterator[tuple[int, list[str]]]


class _Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]


def read_table(data: bytes, problems: Problems, source_type: str = "") -> Batch | None:
    """None if this is a table of something else."""
    text = open_text(data, problems)
    top = list(islice(text, _HEADER_WITHIN))
    header = _find_header(top)
    if header is None:
        return None if any(line.strip() for line in top) else Batch((), problems)
    text.seek(0)
    return Batch(_claims(header, text, problems), problems, strict=False, lines=data.count(b"\n"))


def _find_header(top: Sequence[str]) -> _Header | None:
    """The first row that reads as a header, split on whichever separator makes it one."""
    headers = [
        _Header(line, delimiter, cells)
        for line, text in enumerate(top, 1)
        for delimiter in ",;\t|"
        for cells in [[cell.strip() for cell in next(csv.reader([text[:10_000]], delimiter=delimiter), [])]]
        if NAME in map(snake, cells) or len(set(_TRIPLE) & set(map(snake, cells))) > 1
    ]
    return min(headers, key=lambda header: (header.line, -len(header.cells)), default=None)


def _claims(header: _Header, text: io.TextIOBase, problems: Problems) -> Iterator[Claim]:
    shapes = Shapes(problems, Terms())
    names = [snake(cell) for cell in header.cells]
    of_facts = len(set(_TRIPLE) & set(names)) > 1
    if of_facts:
        synonyms = WINDOW_SYNONYMS | ({"to": "valid_until"} if "from" in names else {})
        names = [synonyms.get(name, name) for name in names]
        columns = _columns(
            shapes, names, header.line, (*_TRIPLE, *frame_keys.KEYS), (*_TRIPLE, *frame_keys.KEYS)
        )
        for missing in (name for name in _TRIPLE if name not in columns):
            problems.error(header.line, f"a table of facts needs the column `{missing}`; add it")
    else:
        columns = _columns(shapes, names, header.line, ENTITY_KEYS, GUARDED_KEYS)
    if not problems.failed:
        rows = _rows(header, text, problems)
        yield from _facts(shapes, columns, rows) if of_facts else _entities(shapes, columns, rows)


def _columns(
    shapes: Shapes, names: list[str], line: int, known: Sequence[str], guarded: Sequence[str]
) -> dict[str, int]:
    for name in {name for name in names if name and names.count(name) > 1}:
        shapes.problems.error(line, f'the column "{name}" appears twice; rename or drop one')
    header = Node({name: Node(str(index), line) for index, name in enumerate(names) if name}, line)
    return {name: int(str(node.value)) for name, node in shapes.mapping(header, "", known, guarded).items()}


def _rows(header: _Header, text: io.TextIOBase, problems: Problems) -> Rows:
    """Rows that hold something, trimmed, and padded with one empty cell past the last column."""
    csv.field_size_limit(_LONGEST_CELL)
    body = islice(text, header.line, None)
    reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    width = len(header.cells)
    unnamed = [index for index, cell in enumerate(header.cells) if not cell]
    line = header.line + 1
    while True:
        try:
            for row in reader:
                cells = [cell.strip() for cell in row]
                if len(cells) > width and any(cells[width:]):
                    quoting = f"put quotes around a cell that holds {header.delimiter!r}"
                    problems.error(line, f"this row has {len(cells)} cells under {width} columns; {quoting}")
                elif any(cells) and cells != header.cells and not _is_comment(cells):
                    cells += [""] * (width + 1 - len(cells))
                    if (
                        unnamed
                        and (stray := next((index for index in unnamed if cells[index]), None)) is not None
                    ):
                        unnamed.remove(stray)
                        problems.warn(
                            header.line, f"column {stray + 1} has no name, so it is left out; name it"
                        )
                    yield line, cells
                line = header.line + reader.line_num + 1
            return
        except csv.Error as error:
            problems.error(line, f'{error}; close each quoted cell, and write a quote inside one as ""')
            line = header.line + reader.line_num + 1


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith("# ")


def _facts(shapes: Shapes, columns: dict[str, int], rows: Rows) -> Iterator[Claim]:
    # Tables run to millions of rows, so the usual columns are taken directly and the rest are cached.
    usual = (*_TRIPLE, "valid_from", "valid_until")
    take_usual = itemgetter(*(columns.get(name, -1) for name in usual))
    others = {name: index for name, index in columns.items() if name not in usual}
    take_others = itemgetter(*others.values(), -1, -1)
    line = 0

    @lru_cache(maxsize=10_000)
    def frame_of(cells: tuple[str, ...]) -> Frame:
        fields = {name: Node(cell, line) for name, cell in zip(others, cells, strict=False) if cell}
        return read_frame(shapes, fields, shapes.relation_terms)

    for line, cells in rows:
        subject, relation, other, valid_from, valid_until = take_usual(cells)
        at, _, terms, quote = frame_of(take_others(cells))
        if not (subject and relation and other) or len(subject) + len(relation) + len(other) > LONGEST_NAME:
            for name in _TRIPLE:
                shapes.required({name: Node(cells[columns[name]], line)}, name, "this row", line)
        if at and (valid_from or valid_until):
            shapes.problems.error(
                line, "`at` sets both ends; empty it, or empty `valid_from` and `valid_until`"
            )
        yield Claim(subject, relation, other, valid_from or at, valid_until or at, terms, line, 0, quote)


def _entities(shapes: Shapes, columns: dict[str, int], rows: Rows) -> Iterator[Claim]:
    for line, cells in rows:
        fields: Fields = {
            name: _cell(name, cells[index], line) for name, index in columns.items() if cells[index]
        }
        yield from shapes.definition(shapes.entity_id(fields, line), fields, line)


def _cell(column: str, text: str, line: int) -> Node:
    if column in _LIST_COLUMNS and _LIST_SEPARATOR.search(text):
        return Node([Node(part, line) for part in _LIST_SEPARATOR.split(text)], line)
    return Node(text, line)
