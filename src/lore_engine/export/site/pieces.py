"""Stores many texts that are much alike, with what they share stored once.

A text is a tree of numbered pieces: a leaf is some of its characters, and any other piece lists the numbers of its
parts. Pieces are numbered and bundled in the order in which they first come, so nothing in a bundle depends on a
later text. `static/pieces.js` puts the texts together again.
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache

from xxhash import xxh3_64_hexdigest

_BUNDLE_LENGTH = 2**16
_LONG_LINE = 400
_PARTS = 8
"""How many parts a piece has, on average."""
_BETWEEN_TAGS = re.compile(r"(?<=>)(?=<)")

Piece = str | tuple[int, ...]


class Pieces:
    """The pieces of all the texts that have been added."""

    def __init__(self) -> None:
        self.bundles: list[tuple[int, str]] = []
        """The number of each bundle's first piece, with the bundle's name."""
        self._numbers: dict[Piece, int] = {}
        self._unbundled: list[Piece] = []
        self._line = cache(self._add_line)

    def add(self, text: str) -> int:
        """Returns the number of the piece that is all of a text."""
        return self._tree(list(map(self._line, text.splitlines(keepends=True) or [""])))

    def bundled(self) -> Iterator[tuple[str, str]]:
        """Yields the name and JSON of bundles that hold the new pieces. A name is a hash, so it is safe to cache."""
        first = len(self._numbers) - len(self._unbundled)
        for written in _in_bundles(self._unbundled):
            text = f"[{','.join(written)}]"
            name = xxh3_64_hexdigest(f"{first}{text}".encode())
            self.bundles.append((first, name))
            first += len(written)
            yield name, text
        self._unbundled = []

    def _add_line(self, line: str) -> int:
        parts = _BETWEEN_TAGS.split(line) if len(line) > _LONG_LINE else [line]
        return self._tree(list(map(self._number, parts)))

    def _tree(self, numbers: Sequence[int]) -> int:
        while len(numbers) > 1:
            numbers = list(map(self._number, _runs(numbers)))
        return numbers[0]

    def _number(self, piece: Piece) -> int:
        if piece not in self._numbers:
            self._numbers[piece] = len(self._numbers)
            self._unbundled.append(piece)
        return self._numbers[piece]


def _runs(numbers: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Cuts after certain pieces, wherever they stand, so that an insertion changes only the run that it falls in."""
    start = 0
    for end, number in enumerate(numbers, 1):
        if end == len(numbers) or (number % _PARTS == 0 and end - start > 1):
            yield tuple(numbers[start:end])
            start = end


def _in_bundles(pieces: Sequence[Piece]) -> Iterator[list[str]]:
    written, length = [], 0
    for piece in pieces:
        written.append(json.dumps(piece, ensure_ascii=False, separators=(",", ":")))
        length += len(written[-1])
        if length >= _BUNDLE_LENGTH:
            yield written
            written, length = [], 0
    if written:
        yield written
