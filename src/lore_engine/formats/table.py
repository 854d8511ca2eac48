"""CSV and TSV tables of facts or of entities."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, repeat
from typing import NamedTuple

from lore_engine.formats.context import Context
from lore_engine.formats.fields import LONGEST_NAME, SYNONYMS, Fields, Keys
from lore_engine.formats.instances import Instances, instances_of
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
_TEMPLATE = "template"
_ROWS_AT_ONCE = 2000
_WINDOW = ("valid_from", "valid_until")
_BLANKS = frozenset(("", "-", "--", "–", "—"))
_REMARKS = ("# ", "```")
_ODD_START = re.compile("\0[\0#`]")  # Of cells joined by nulls: an empty one, or a remark.
_LIST_COLUMNS = frozenset(("aliases", "believed_by", *DEATHS, REVIVED))
_LIST_SEPARATOR = re.compile(r"[;|\n]")

Columns = dict[str, int]


class Block(NamedTuple):
    """Some rows of a table: the line of each, and their cells as columns."""

    lines: Sequence[int]
    columns: Sequence[Sequence[str]]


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


def read_table(data: bytes, problems: Problems, context: Context) -> Batch | None:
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
    return Batch(
        _claims(header, text, problems, context),
        problems,
        strict=False,
        lines=data.count(b"\n"),
        templates=context.used,
    )


def _find_header(top: Sequence[str]) -> _Header | None:
    """The first row that reads as a header, split on whichever separator makes it one."""
    rows = (
        _Header(line, delimiter, _split(text, delimiter))
        for line, text in enumerate(top, 1)
        for delimiter in ",;\t|"
    )
    headers = (
        row
        for row in rows
        if row.of_facts or NAME in row.names or (_TEMPLATE in row.names and len(row.cells) > 1)
    )
    return min(headers, key=lambda row: (row.may_be_a_title, row.line, -len(row.cells)), default=None)


def _split(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line[:10_000]], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip() for cell in cells]


def _claims(header: _Header, text: io.TextIOBase, problems: Problems, context: Context) -> Iterator[Claim]:
    shapes = Shapes(problems, Terms())
    blocks, names = _blocks(header, text, problems), header.names
    if _TEMPLATE in names:
        first = list(islice(blocks, 1))
        blocks = chain(first, blocks)
        if not (header.of_facts or NAME in names) or (
            first and context.knows(first[0].columns[names.index(_TEMPLATE)][0])
        ):
            return _instances(shapes, context, names, blocks)
    if header.of_facts:
        names = [window_key(name, names) or name for name in names]
        columns = _columns(shapes, names, header.line, FACT_KEYS, FACT_KEYS)
        missing = [name for name in TRIPLE if name not in columns]
        for name in missing:
            problems.error(header.line, f"a table of facts needs the column `{name}`; add it")
        return chain.from_iterable(_facts(shapes, columns, block) for block in (() if missing else blocks))
    columns = _columns(shapes, names, header.line, ENTITY_KEYS, ("aliases", "secret"))
    if columns.pop("relations", None) is not None:
        fix = "put them in a table of facts, or rename the column to keep it as text"
        problems.error(header.line, f"a cell cannot hold `relations`; {fix}")
    return chain.from_iterable(_entities(shapes, columns, block) for block in blocks)


def _columns(shapes: Shapes, names: list[str], line: int, known: Keys, guarded: Keys) -> Columns:
    for name in names:
        if name and names.count(name) > 1:
            shapes.problems.error(line, f'two columns mean "{name}"; rename or drop one')
    header = Node({name: Node(str(index), line) for index, name in enumerate(names) if name}, line)
    return {name: int(str(node.value)) for name, node in shapes.mapping(header, "", known, guarded).items()}


def _blocks(header: _Header, text: io.TextIOBase, problems: Problems) -> Iterator[Block]:
    """The rows that hold data, trimmed. Tables run to millions of rows, so they are taken as columns."""
    for lines, rows in _raw_rows(header, text, problems):
        if all(header.cells) and set(map(len, rows)) == {len(header.cells)}:
            columns = [list(map(str.strip, column)) for column in zip(*rows, strict=True)]
            if header.cells[0] not in columns[0] and not _ODD_START.search(
                "\0" + "\0".join(columns[0]) + "\0"
            ):
                yield Block(lines, columns)
                continue
        trimmed = ((line, [*map(str.strip, row)]) for line, row in zip(lines, rows, strict=True))
        kept = {
            line: cells
            for line, cells in trimmed
            if cells != header.cells and _admit(cells, header, line, problems)
        }
        if kept:
            yield Block(list(kept), list(zip(*kept.values(), strict=False)))


def _raw_rows(
    header: _Header, text: io.TextIOBase, problems: Problems
) -> Iterator[tuple[list[int], list[list[str]]]]:
    """Some rows at a time, with the line on which each begins."""
    csv.field_size_limit(_LONGEST_CELL)
    reader = csv.reader(
        islice(text, header.line, None), delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    first = header.line + 1
    while True:
        lines, rows = [first + reader.line_num], []
        try:
            for row in islice(reader, _ROWS_AT_ONCE):
                rows.append(row)
                lines.append(first + reader.line_num)
            if not rows:
                return
        except csv.Error as error:
            fix = 'end a quoted cell right after its closing quote, and write a quote inside it as ""'
            problems.error(lines[-1], f"{error}; {fix}")
        yield lines[:-1], rows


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


def _facts(shapes: Shapes, columns: Columns, block: Block) -> Iterator[Claim]:
    triple = [block.columns[columns[name]] for name in TRIPLE]
    for name, column in zip(TRIPLE, triple, strict=True):
        if "" in column or max(map(len, column)) > LONGEST_NAME:
            for line, cell in zip(block.lines, column, strict=True):
                shapes.required({name: Node(cell, line)}, name, "this row", line)

    others = {name: index for name, index in columns.items() if name not in (*TRIPLE, *_WINDOW)}
    ats, _, terms, quotes = zip(*_frames(shapes, others, block), strict=True)
    starts, ends = (_dates(block, columns.get(name), ats) for name in _WINDOW)
    for line, at, start, end in zip(block.lines, ats, starts, ends, strict=True) if any(ats) else ():
        if at and not start == end == at:
            shapes.problems.error(
                line, "`at` sets both ends; empty it, or empty `valid_from` and `valid_until`"
            )
    # Claim(...) would run a line of Python for each row.
    return map(
        tuple.__new__, repeat(Claim), zip(*triple, starts, ends, terms, block.lines, repeat(0), quotes)
    )


def _frames(shapes: Shapes, others: Columns, block: Block) -> list[Frame]:
    """What each row's other cells say. Rows mostly say the same, and that is read once."""
    if not others:
        return [Frame("", "", shapes.relation_terms)] * len(block.lines)
    frames, known = [], dict[tuple[str, ...], Frame]()
    for line, cells in zip(
        block.lines, zip(*(block.columns[index] for index in others.values()), strict=True), strict=True
    ):
        # After an error each row is read again, so that every line that repeats it is reported.
        if cells not in known or shapes.problems.failed:
            known[cells] = read_frame(shapes, _fields(others, cells, line), shapes.relation_terms)
        frames.append(known[cells])
    return frames


def _dates(block: Block, index: int | None, ats: Sequence[str]) -> Sequence[str]:
    if index is None:
        return ats
    return [at if cell in _BLANKS else cell for cell, at in zip(block.columns[index], ats, strict=True)]


def _entities(shapes: Shapes, columns: Columns, block: Block) -> Iterator[Claim]:
    for line, *cells in zip(block.lines, *(block.columns[index] for index in columns.values()), strict=True):
        fields = _fields(columns, cells, line)
        aliases = fields["aliases"].value if "aliases" in fields else None
        if isinstance(aliases, str) and "," in aliases and aliases in cells:
            fix = "separate several with `;`, or end this one with `;`"
            shapes.problems.warn(line, f'"{aliases}" is read as one alias; {fix}')
        yield from shapes.definition(shapes.entity_id(fields, line), fields, line)


def _instances(
    shapes: Shapes, context: Context, names: list[str], blocks: Iterable[Block]
) -> Iterator[Claim]:
    """Each row names its template. A cell holds a list with `;` between its items."""
    readers: dict[str, Instances | None] = {}
    for block in blocks:
        for line, *cells in zip(block.lines, *block.columns, strict=True):
            row = {
                name: cell for name, cell in zip(names, cells, strict=False) if name and cell not in _BLANKS
            }
            if (name := row.pop(_TEMPLATE, "")) not in readers:
                readers[name] = instances_of(shapes, context, name, line)
            if reader := readers[name]:
                fields = {
                    key: _listed(cell, line) if reader.takes_many(key) else Node(cell, line)
                    for key, cell in row.items()
                }
                yield from reader.claims(Node(dict(fields), line))


def _fields(names: Iterable[str], cells: Iterable[str], line: int) -> Fields:
    return {
        name: _listed(cell, line) if name in _LIST_COLUMNS else Node(cell, line)
        for name, cell in zip(names, cells, strict=True)
        if cell not in _BLANKS
    }


def _listed(cell: str, line: int) -> Node:
    parts = [Node(part, line) for part in _LIST_SEPARATOR.split(cell) if part.strip()]
    return parts[0] if len(parts) == 1 else Node(parts, line)
