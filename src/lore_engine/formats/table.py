"""CSV and TSV tables of facts or of entities."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from lore_engine.formats.fields import LONGEST_NAME, SYNONYMS, Fields, Keys
from lore_engine.formats.nodes import Node
from lore_engine.formats.shapes import ENTITY_KEYS, FACT_KEYS, TRIPLE, Shapes
from lore_engine.formats.terms import Frame, read_frame, window_key
from lore_engine.formats.text import open_text
from lore_engine.model.claim import DEATHS, NAME, REVIVED, Batch, Claim, Terms
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems

HINT = "no row near its top has the columns `subject, relation, object`, or a column `name`"

_HEADER_WITHIN = 30
_LONGEST_CELL = 1_000_000
_MOST_FRAMES = 10_000
_BLANKS = frozenset(("", "-", "--", "–", "—"))
_REMARKS = ("# ", "```")
_ODD_STARTS = frozenset(("", *(remark[0] for remark in _REMARKS)))
_LIST_COLUMNS = frozenset(("aliases", "believed_by", *DEATHS, REVIVED))
_LIST_SEPARATOR = re.compile(r"[;|\n]")

Columns = dict[str, int]
Rows = Iterator[tuple[int, list[str]]]


class _Header(NamedTuple):
    line: int
    delimiter: str
    cells: list[str]

    @property
    def names(self) -> list[str]:
        return [snake(cell) for cell in self.cells]

    @property
    def of_facts(self) -> bool:
        return len({SYNONYMS.get(name, name) for name in self.names}.intersection(TRIPLE)) > 1

    @property
    def may_be_a_title(self) -> bool:
        return len(self.cells) == 1 or self.cells[0].startswith(_REMARKS)


def read_table(data: bytes, problems: Problems, source_type: str = "") -> Batch | None:
    """None if this is a table of something else."""
    text = open_text(data, problems)
    top = list(islice(text, _HEADER_WITHIN))
    header = _find_header(top)
    if header is None:
        return None if any(line.strip() for line in top) else Batch((), problems)
    for line, title in enumerate(top[: header.line - 1], 1):
        if sum(map(bool, _split(title, header.delimiter))) >= max(2, len(header.cells)):
            problems.warn(line, f"this row is above the header on line {header.line}, so it is left out")
    text.seek(0)
    return Batch(_claims(header, text, problems), problems, strict=False, lines=data.count(b"\n"))


def _find_header(top: Sequence[str]) -> _Header | None:
    """The first row that reads as a header, split on whichever separator makes it one."""
    rows = (
        _Header(line, delimiter, _split(text, delimiter))
        for line, text in enumerate(top, 1)
        for delimiter in ",;\t|"
    )
    headers = (row for row in rows if row.of_facts or NAME in row.names)
    return min(headers, key=lambda row: (row.may_be_a_title, row.line, -len(row.cells)), default=None)


def _split(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _claims(header: _Header, text: io.TextIOBase, problems: Problems) -> Iterator[Claim]:
    shapes = Shapes(problems, Terms())
    rows, names = _rows(header, text, problems), header.names
    if header.of_facts:
        names = [window_key(name, names) or name for name in names]
        columns = _columns(shapes, names, header.line, FACT_KEYS, FACT_KEYS)
        missing = [name for name in TRIPLE if name not in columns]
        for name in missing:
            problems.error(header.line, f"a table of facts needs the column `{name}`; add it")
        return iter(()) if missing else _facts(shapes, columns, rows)
    columns = _columns(shapes, names, header.line, ENTITY_KEYS, ("aliases", "secret"))
    if columns.pop("relations", None) is not None:
        fix = "put them in a table of facts, or rename the column to keep it as text"
        problems.error(header.line, f"a cell cannot hold `relations`; {fix}")
    return _entities(shapes, columns, rows)


def _columns(shapes: Shapes, names: list[str], line: int, known: Keys, guarded: Keys) -> Columns:
    for name in names:
        if name and names.count(name) > 1:
            shapes.problems.error(line, f'two columns mean "{name}"; rename or drop one')
    header = Node({name: Node(str(index), line) for index, name in enumerate(names) if name}, line)
    return {name: int(str(node.value)) for name, node in shapes.mapping(header, "", known, guarded).items()}


def _rows(header: _Header, text: io.TextIOBase, problems: Problems) -> Rows:
    """Rows that hold data, each with its first line, trimmed, and with an empty cell past the last column."""
    csv.field_size_limit(_LONGEST_CELL)
    body = islice(text, header.line, None)
    reader = csv.reader(body, delimiter=header.delimiter, skipinitialspace=True, strict=True)
    titles, all_named = header.cells, all(header.cells)
    line = first = header.line + 1
    while True:
        try:
            for row in reader:
                cells = [*map(str.strip, row)]
                regular = all_named and len(cells) == len(titles) and cells[0][:1] not in _ODD_STARTS
                if cells != titles and (regular or _admit(cells, header, line, problems)):
                    cells.append("")
                    yield line, cells
                line = first + reader.line_num
            return
        except csv.Error as error:
            fix = 'end a quoted cell right after its closing quote, and write a quote inside it as ""'
            problems.error(line, f"{error}; {fix}")
            line = first + reader.line_num


def _admit(cells: list[str], header: _Header, line: int, problems: Problems) -> bool:
    """Whether an irregular row holds data. If so, it is padded to the header's width."""
    width = len(header.cells)
    if not any(cells):
        return False
    if cells[0].startswith(_REMARKS):
        if any(cells[1:]):
            problems.warn(line, 'this row begins with "# ", so it is left out as a comment')
        return False
    if any(cells[width:]):
        fix = f"put quotes around a cell that holds {header.delimiter!r}"
        problems.error(line, f"this row has {len(cells)} cells, and the header has {width}; {fix}")
        return False
    cells += [""] * (width - len(cells))
    for index, title in enumerate(header.cells):
        if not title and cells[index]:
            problems.warn(header.line, f"column {index + 1} has no name, so it is left out; name it")
    return True


def _facts(shapes: Shapes, columns: Columns, rows: Rows) -> Iterator[Claim]:
    # Tables run to millions of rows, so the usual columns are taken directly and the rest are cached.
    usual = (*TRIPLE, "valid_from", "valid_until")
    take_usual = itemgetter(*(columns.get(name, -1) for name in usual))
    others = {name: index for name, index in columns.items() if name not in usual}
    take_others = itemgetter(*others.values(), -1)
    frames: dict[object, Frame] = {}

    for line, cells in rows:
        subject, relation, other, valid_from, valid_until = take_usual(cells)
        if (frame := frames.get(take_others(cells))) is None:
            frame = read_frame(shapes, _fields(others, cells, line), shapes.relation_terms)
            # After an error nothing more is cached, so that each line that repeats it is reported.
            if len(frames) < _MOST_FRAMES and not shapes.problems.failed:
                frames[take_others(cells)] = frame
        at, _, terms, quote = frame
        if not (subject and relation and other) or len(subject) + len(relation) + len(other) > LONGEST_NAME:
            for name in TRIPLE:
                shapes.required({name: Node(cells[columns[name]], line)}, name, "this row", line)
        start = at if valid_from in _BLANKS else valid_from
        end = at if valid_until in _BLANKS else valid_until
        if at and not start == end == at:
            shapes.problems.error(
                line, "`at` sets both ends; empty it, or empty `valid_from` and `valid_until`"
            )
        yield Claim(subject, relation, other, start, end, terms, line, 0, quote)


def _entities(shapes: Shapes, columns: Columns, rows: Rows) -> Iterator[Claim]:
    aliases = columns.get("aliases", -1)
    for line, cells in rows:
        if "," in cells[aliases] and not _LIST_SEPARATOR.search(cells[aliases]):
            fix = "separate several with `;`, or end this one with `;`"
            shapes.problems.warn(line, f'"{cells[aliases]}" is read as one alias; {fix}')
        fields = _fields(columns, cells, line)
        yield from shapes.definition(shapes.entity_id(fields, line), fields, line)


def _fields(columns: Columns, cells: list[str], line: int) -> Fields:
    return {
        name: _listed(cell, line) if name in _LIST_COLUMNS else Node(cell, line)
        for name, index in columns.items()
        if (cell := cells[index]) not in _BLANKS
    }


def _listed(cell: str, line: int) -> Node:
    parts = [Node(part, line) for part in _LIST_SEPARATOR.split(cell) if part.strip()]
    return parts[0] if len(parts) == 1 else Node(parts, line)
