"""Reads again only the pieces of a large table that have changed, and remembers its pieces for the next time."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate

from lore_engine.formats.tables.pieces import Cut, Piece
from lore_engine.model.claim import ITEMS_PER_LINE, Batch, Claim, claim_keys
from lore_engine.model.problem import Problem, Problems, Severity
from lore_engine.store.write.pieces import PieceRow, PieceRows
from lore_engine.store.write.sources import WHOLE, Part

Read = Callable[[bytes, Problems], Batch | None]

_LEAST_UNCHANGED = 0.75
"""A file with more changes is streamed whole, as the claims of changed pieces are all held at once."""


class KeyLog:
    """The key and line of every claim that was read, duplicates included, in the order of the file."""

    def __init__(self) -> None:
        self._keys, self._lines = array("q"), array("q")

    def note(self, keys: Iterable[int], lines: Iterable[int]) -> None:
        self._keys.extend(keys)
        self._lines.extend(lines)

    def of(self, piece: Piece) -> Sequence[int]:
        first, after = (bisect_left(self._lines, line) for line in (piece.line, piece.line + piece.lines))
        return self._keys[first:after]


def stored_pieces(rows: PieceRows) -> dict[Piece, PieceRow]:
    """Returns a source's pieces as they lay in the file when it was last read, each with its row."""
    pieces, start = {}, 0
    for row in rows.all():
        line = (row.filed + row.shift) // ITEMS_PER_LINE
        pieces[Piece(start, start + row.size, line, row.lines, row.digest, row.opening)] = row
        start += row.size
    return pieces


class PiecedFile:
    """One reading of a file that has been cut into pieces. Call `read`, load the batch, and then `record`."""

    def __init__(self, rows: PieceRows, earlier: Mapping[Piece, PieceRow], cut: Cut) -> None:
        self._rows, self._earlier = rows, earlier
        self._pieces, self._unchanged = cut.pieces, dict(cut.unchanged)
        self.key_log = KeyLog()
        self.part = WHOLE
        """The stored claims that the batch takes the place of."""

    def read(self, data: bytes, read: Read, problems: Problems, warnings: Sequence[Problem]) -> Batch | None:
        """Returns the claims of the changed pieces, or of all. `warnings` are those of the last reading."""
        has_all_warnings = all(one.line for one in warnings)
        while has_all_warnings and len(self._unchanged) >= _LEAST_UNCHANGED * len(self._pieces):
            found = Problems(problems.source)
            batch = read(b"".join(data[one.start : one.end] for one in self._changed()), found)
            if batch is None or batch.replaces:
                break
            true_line = self._true_lines()
            claims = [Claim(*claim[:6], true_line(claim.line), *claim[7:]) for claim in batch.claims]
            if (own := self._first_stated(claims)) is not None:
                for one in found.all():
                    report = problems.error if one.severity is Severity.ERROR else problems.warn
                    report(one.line and true_line(one.line), one.message)
                for line, message in self._standing(warnings):
                    problems.warn(line, message)
                self.part = self._replaced()
                return batch._replace(claims=own, problems=problems)
        self._unchanged, self.key_log = {}, KeyLog()
        return read(data, problems)

    def record(self) -> None:
        self._rows.drop([row.filed for row in self._gone()])
        kept = ((new.line * ITEMS_PER_LINE, self._earlier[old]) for new, old in self._unchanged.items())
        self._rows.move({row.filed: at - row.filed for at, row in kept if at != row.filed + row.shift})
        offset = self.part.offset
        for piece in self._changed():
            filed, size = piece.line * ITEMS_PER_LINE + offset, piece.end - piece.start
            row = PieceRow(filed, -offset, size, piece.lines, piece.digest, piece.opening)
            self._rows.add(row, self.key_log.of(piece))

    def _changed(self) -> list[Piece]:
        return [piece for piece in self._pieces if piece not in self._unchanged]

    def _gone(self) -> list[PieceRow]:
        kept = set(self._unchanged.values())
        return [row for piece, row in self._earlier.items() if piece not in kept]

    def _true_lines(self) -> Callable[[int], int]:
        """Returns a function from a line of the changed pieces, put together, to that of the file."""
        changed = self._changed()
        firsts = list(accumulate((piece.lines for piece in changed[:-1]), initial=1))

        def true_line(line: int) -> int:
            index = bisect_right(firsts, line) - 1
            return line - firsts[index] + changed[index].line

        return true_line

    def _first_stated(self, claims: Sequence[Claim]) -> list[Claim] | None:
        """Returns the claims that no earlier line states too, since a claim is cited where it first stands.

        Returns None if a first statement has passed to or from an unchanged piece, which then counts as changed.
        """
        keys = claim_keys(claims)
        self.key_log = KeyLog()
        self.key_log.note(keys, (claim.line for claim in claims))
        stated = {piece: self.key_log.of(piece) for piece in self._changed()}
        gone = {row.filed for row in self._gone()}
        concerned = set(keys).union(*(keys for _, keys in self._rows.stated(gone)))
        shared = {filed: concerned.intersection(keys) for filed, keys in self._rows.stated()}
        before = _owners((piece, shared[row.filed]) for piece, row in self._earlier.items())
        kept = {new: shared[self._earlier[old].filed] for new, old in self._unchanged.items()}
        after = _owners((piece, kept[piece] if piece in kept else stated[piece]) for piece in self._pieces)
        disturbed = [
            new
            for new, old in self._unchanged.items()
            if any((before[key] == old) != (after[key] == new) for key in kept[new])
        ]
        for piece in disturbed:
            del self._unchanged[piece]
        if disturbed:
            return None
        first = dict(zip(reversed(keys), reversed(claims), strict=True))
        return [
            one for key, one in zip(keys, claims, strict=True) if first[key] is one and after[key] in stated
        ]

    def _standing(self, warnings: Iterable[Problem]) -> Iterator[tuple[int, str]]:
        """Yields the warnings of the unchanged pieces, on the lines that they now have."""
        earlier, now = list(self._earlier), {old: new for new, old in self._unchanged.items()}
        for warning in warnings:
            old = earlier[bisect_right(earlier, warning.line, key=lambda piece: piece.line) - 1]
            if old in now:
                yield warning.line - old.line + now[old].line, warning.message

    def _replaced(self) -> Part:
        """The changed pieces are filed beyond all others, so that no citation of those has to move."""
        beyond = max(_span(row)[1] for row in self._earlier.values()) + 1
        return Part([_span(row) for row in self._gone()], beyond)


def _span(row: PieceRow) -> tuple[int, int]:
    return row.filed, row.filed + row.lines * ITEMS_PER_LINE - 1


def _owners(stated: Iterable[tuple[Piece, Iterable[int]]]) -> dict[int, Piece]:
    """Returns the first piece that states each key."""
    return {key: piece for piece, keys in reversed(list(stated)) for key in keys}
