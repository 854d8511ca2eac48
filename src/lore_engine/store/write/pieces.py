"""Reads and writes what the store remembers of each piece of a large table."""

import struct
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from lore_engine.store.schema import piece_keys, pieces
from lore_engine.store.session import KEYS, Session


class PieceRow(NamedTuple):
    """One piece. Its citations are stored from position `filed` on, and stand `shift` further in the file."""

    filed: int
    shift: int
    size: int
    lines: int
    digest: int
    opening: bytes


_OF_SOURCE = pieces.c.source == bindparam("owner")
_ALL = select(*pieces.c[PieceRow._fields]).where(_OF_SOURCE).order_by(pieces.c.filed + pieces.c.shift)
_KEYS = select(piece_keys.c.filed, piece_keys.c.stated).where(piece_keys.c.source == bindparam("owner"))
_KEYS_AMONG = _KEYS.where(piece_keys.c.filed.in_(KEYS))
_MOVE = update(pieces).where(_OF_SOURCE, pieces.c.filed == bindparam("piece")).values(shift=bindparam("to"))
_DROP_ALL = {
    table: delete(table).where(table.c.source == bindparam("owner")) for table in (pieces, piece_keys)
}
_DROP = [statement.where(table.c.filed.in_(KEYS)) for table, statement in _DROP_ALL.items()]


class PieceRows:
    """The stored pieces of one source, each known by its `filed`."""

    def __init__(self, session: Session, source: int) -> None:
        self._session, self._source = session, source

    def all(self) -> list[PieceRow]:
        """Returns the pieces in the order of the file."""
        return list(map(PieceRow._make, self._session.rows(_ALL, owner=self._source)))

    def stated(self, among: Collection[int] | None = None) -> Iterator[tuple[int, Sequence[int]]]:
        """Yields each piece with the key of every claim that it states, even if an earlier piece does too."""
        statement = _KEYS if among is None else _KEYS_AMONG
        for filed, packed in self._session.all_or_among(statement, among, owner=self._source):
            yield filed, struct.unpack(f"<{len(packed) // 8}q", packed)

    def add(self, row: PieceRow, keys: Sequence[int]) -> None:
        self._session.insert(pieces, PieceRow._fields, [row], source=self._source)
        stated = struct.pack(f"<{len(keys)}q", *keys)
        self._session.insert(piece_keys, ("filed", "stated"), [(row.filed, stated)], source=self._source)

    def move(self, shifts: Mapping[int, int]) -> None:
        moves = [{"owner": self._source, "piece": filed, "to": shift} for filed, shift in shifts.items()]
        self._session.run_for_each(_MOVE, moves)

    def drop(self, filed: Sequence[int]) -> None:
        for statement in _DROP:
            self._session.run_among(statement, filed, owner=self._source)

    def drop_all(self) -> None:
        for statement in _DROP_ALL.values():
            self._session.run(statement, owner=self._source)
