"""Cuts a large table of facts into pieces that can be read apart, and finds earlier pieces in a changed file.

The first piece holds the header, so it makes a whole table together with any of the others.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import islice
from typing import NamedTuple

from xxhash import xxh3_64_intdigest

from lore_engine.formats.notes.note import NOTION_ID
from lore_engine.formats.tables.csv import ends_within_quotes, open_table
from lore_engine.formats.tables.mapping import ColumnMapping, Faults
from lore_engine.formats.tables.rows import HEADER_WITHIN, ROWS_AT_ONCE, TEMPLATE, Header
from lore_engine.formats.text import is_utf_8
from lore_engine.model.config import Config
from lore_engine.model.problem import Problems

PIECE_BYTES = 2**16
TOP_LINES = HEADER_WITHIN + ROWS_AT_ONCE
"""The lines that tell what kind of table it is. The first piece has them all."""

_FEWEST_PIECES = 8
_OPENING_BYTES = 100
_MOST_SEARCHES = 50


class Piece(NamedTuple):
    """Some whole rows of a file. `line` is the first of its `lines`, and `opening` its first bytes."""

    start: int
    end: int
    line: int
    lines: int
    digest: int
    opening: bytes


class Cut(NamedTuple):
    """A file's pieces, and for those that are unchanged, the earlier piece that each one was."""

    pieces: list[Piece]
    unchanged: dict[Piece, Piece]


def cut_table(data: bytes, name: str, config: Config, earlier: Sequence[Piece], basis: str) -> Cut | None:
    """Returns a table's pieces, or None if it must be read whole. Under another `basis`, no piece is unchanged."""
    if len(data) < _FEWEST_PIECES * PIECE_BYTES or NOTION_ID.search(name):
        return None
    top = re.match(rb"(?:[^\n]*+\n){%d}" % TOP_LINES, data)
    if not (top and (header := _header_of_facts(top[0], name, config))):
        return None
    seed = xxh3_64_intdigest(repr((header.cells, header.delimiter, basis)).encode())
    return _Cutter(data, header, seed).cut(top.end(), earlier)


def _header_of_facts(top: bytes, name: str, config: Config) -> Header | None:
    """Returns the header, if what each row says and warns of depends on no other row."""
    faults = Faults(Problems(name))
    mapping = ColumnMapping(config, faults)
    if mapping.ignored or not is_utf_8(top) or not (table := open_table(top, mapping, faults)):
        return None
    header = table[0]
    return header if header.of_facts and all(header.cells) and TEMPLATE not in header.names else None


class _Cutter:
    def __init__(self, data: bytes, header: Header, seed: int) -> None:
        self._data, self._header, self._seed = data, header, seed

    def cut(self, top_end: int, earlier: Sequence[Piece]) -> Cut | None:
        found = dict(self._find(earlier))
        stops = [*found, len(self._data)]
        cut, start, line = Cut([], {}), 0, 1
        while start < len(self._data):
            if start and (old := found.get(start)):
                piece = old._replace(start=start, end=start + old.end - old.start, line=line)
                cut.unchanged[piece] = old
            else:
                end = self._end(start, max(top_end, start + 1), stops)
                if not is_utf_8(text := self._data[start:end]):
                    return None
                piece = Piece(start, end, line, _lines(text), self._digest(start, end), text[:_OPENING_BYTES])
            cut.pieces.append(piece)
            start, line = piece.end, line + piece.lines
        return cut

    def _find(self, earlier: Sequence[Piece]) -> Iterator[tuple[int, Piece]]:
        """Yields where each earlier piece now starts, as far as they are still in their order.

        The first and last are left out, as they may not be whole rows. So are scraps, which then join a neighbour.
        """
        data, start, searches = self._data, 0, _MOST_SEARCHES
        for old in earlier[1:-1]:
            at, size = start, old.end - old.start
            if size < PIECE_BYTES // 4:
                continue
            if searches and not data.startswith(old.opening, at):
                at, searches = data.find(b"\n" + old.opening, start) + 1, searches - 1
            if at and at + size < len(data) and self._digest(at, at + size) == old.digest:
                yield at, old
                start = at + size

    def _end(self, start: int, least: int, stops: Sequence[int]) -> int:
        """Returns the end of a new piece: at a stop if one is near, and never within a quoted cell."""
        data = self._data
        while True:
            end = stops[bisect_left(stops, least)]
            if end - least > PIECE_BYTES * 3 // 2:
                end = data.find(b"\n", least + PIECE_BYTES) + 1 or len(data)
            if end == len(data) or not self._is_open(start, end):
                return end
            least = min(2 * end - start, len(data))

    def _is_open(self, start: int, end: int) -> bool:
        if self._data.find(b'"', start, end) < 0:
            return False
        lines = StringIO(self._data[start:end].decode(errors="replace"), newline=None)
        return ends_within_quotes(islice(lines, 0 if start else self._header.line, None), self._header)

    def _digest(self, start: int, end: int) -> int:
        return xxh3_64_intdigest(memoryview(self._data)[start:end], self._seed) >> 1


def _lines(text: bytes) -> int:
    """Counts lines as the reader does, for which a carriage return ends one too."""
    returns = text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0
    return text.count(b"\n") + returns + (not text.endswith(b"\n"))
