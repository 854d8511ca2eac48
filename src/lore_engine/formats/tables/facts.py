"""The rows of a table of facts, read a column at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat

from lore_engine.formats.tables.mapping import BLANKS, LEFT_OUT, ColumnMapping, Faults
from lore_engine.formats.tables.rows import Block
from lore_engine.formats.yaml.entities import TRIPLE, ClaimBuilder
from lore_engine.formats.yaml.fields import LONGEST_NAME, Fields, without
from lore_engine.formats.yaml.nodes import Node
from lore_engine.formats.yaml.terms import Frame, read_frame
from lore_engine.model.claim import Claim, Terms
from lore_engine.model.config import Config
from lore_engine.model.secrecy import TierError

_WINDOW = ("valid_from", "valid_until")
_PLAIN = Frame("", "", Terms(relation=True))
"""One for all tables, as claims that share their terms become rows faster."""

Columns = dict[str, int]


class FactRows:
    """Turns blocks of a table of facts into claims."""

    def __init__(
        self, columns: Columns, by_row: Columns, mapping: ColumnMapping, faults: Faults, config: Config | None
    ) -> None:
        self._columns, self._by_row, self._mapping = columns, by_row, mapping
        self._faults, self._config = faults, config
        self._others = {name: index for name, index in columns.items() if name not in (*TRIPLE, *_WINDOW)}
        self._builder = ClaimBuilder(faults, Terms())

    def claims(self, block: Block) -> Iterator[Claim]:
        triple = [block.columns[self._columns[name]] for name in TRIPLE]
        left_out = {*self._incomplete(block.lines, triple), *self._of_unknown_tier(block)}
        firsts, lasts, terms, quotes = zip(*self._frames(block, left_out), strict=True)
        starts, ends = self._dates(block, "valid_from", firsts), self._dates(block, "valid_until", lasts)
        if "at" in self._columns:
            left_out.update(self._dated_twice(block.lines, firsts, starts, ends))
        # Claim(...) would run a line of Python for each row.
        cells = zip(*triple, starts, ends, terms, block.lines, repeat(0), quotes)
        claims: Iterator[Claim] = map(tuple.__new__, repeat(Claim), cells)
        return (claim for claim in claims if claim.line not in left_out) if left_out else claims

    def _incomplete(self, lines: Sequence[int], triple: list[Sequence[str]]) -> Iterator[int]:
        for name, column in zip(TRIPLE, triple, strict=True):
            if "" in column or max(map(len, column)) > LONGEST_NAME or self._mapping.has_empties:
                for line, cell in zip(lines, column, strict=True):
                    self._builder.required({name: Node(cell, line)}, name, "this row", line)
                    if self._faults.settle(LEFT_OUT) or self._mapping.is_nothing(cell):
                        yield line

    def _of_unknown_tier(self, block: Block) -> Iterator[int]:
        """Yields the lines of memberships whose tier is undeclared, as a member's tier opens secrets."""
        if "tier" not in self._columns or self._config is None:
            return
        rows = block.rows((self._columns["relation"], self._columns["tier"]))
        for line, (relation, tier) in zip(block.lines, rows, strict=True):
            if not self._is_blank(tier) and self._config.ontology.relation(relation)[0].name == "MEMBER_OF":
                try:
                    self._config.tiers.named(tier)
                except TierError as error:
                    self._faults.warn(line, f"{error} ({LEFT_OUT})")
                    yield line

    def _dated_twice(self, lines: Sequence[int], *dates: Sequence[str]) -> Iterator[int]:
        for line, at, start, end in zip(lines, *dates, strict=True):
            if at and not start == end == at:
                fix = "empty it, or empty `valid_from` and `valid_until`"
                self._faults.warn(line, f"`at` sets both ends; {fix} ({LEFT_OUT})")
                yield line

    def _frames(self, block: Block, left_out: set[int]) -> list[Frame]:
        """Returns each row's dates and terms. Most rows repeat another's, so each combination is read once."""
        if not (self._others or self._by_row):
            return [_PLAIN] * len(block.lines)
        frames, known = [], dict[tuple[str, ...], Frame]()
        rows = block.rows((*self._others.values(), *self._by_row.values()))
        for line, cells in zip(block.lines, rows, strict=True):
            if (frame := known.get(cells)) is None:
                warnings = self._faults.count
                frame = self._frame(self._fields(cells, line))
                if self._faults.settle(LEFT_OUT):
                    left_out.add(line)
                if self._faults.count == warnings:  # Else each line that repeats the mistake is reported.
                    known[cells] = frame
            frames.append(frame)
        return frames

    def _fields(self, cells: Sequence[str], line: int) -> Fields:
        fields = self._mapping.fields(zip(self._others, cells, strict=False), line)
        if self._mapping.apply(zip(self._by_row, cells[len(self._others) :], strict=True), fields, line):
            self._faults.refuse(0, "a table of facts has no use for a `relation` among its `keys`; drop that")
        self._mapping.close(fields)
        return fields

    def _frame(self, fields: Fields) -> Frame:
        if confidence := fields.get("confidence"):
            read_frame(self._builder, {"confidence": confidence}, _PLAIN.terms)
            if self._faults.settle("it is kept as text"):
                frame = self._frame(without(fields, ["confidence"]))
                qualifiers = (*frame.terms.qualifiers, ("confidence", str(confidence.value)))
                return frame._replace(terms=replace(frame.terms, qualifiers=qualifiers))
        return read_frame(self._builder, fields, _PLAIN.terms)

    def _dates(self, block: Block, name: str, defaults: Sequence[str]) -> Sequence[str]:
        if name not in self._columns:
            return defaults
        cells = block.columns[self._columns[name]]
        if self._mapping.has_empties:
            cells = ["" if self._mapping.is_nothing(cell) else cell for cell in cells]
        return [default if cell in BLANKS else cell for cell, default in zip(cells, defaults, strict=True)]

    def _is_blank(self, cell: str) -> bool:
        return cell in BLANKS or self._mapping.is_nothing(cell)
