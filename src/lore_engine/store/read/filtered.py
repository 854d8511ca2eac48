"""Runs the readers' statements for one viewer, and redacts and dates the rows that come back."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from functools import cached_property, partial
from typing import Any

from lore_engine.model.claim import TIER, TOLD
from lore_engine.store.read.statements import HEAD_ROWS, Statement, head_and_tail, withheld_fields
from lore_engine.store.rows import ClaimRow, Kind, PlacedRow, read_detail
from lore_engine.store.session import Session
from lore_engine.store.visibility import Visibility
from lore_engine.store.write.touched import touched_since
from lore_engine.time.date import BEGINNING, END, Date
from lore_engine.time.window import Window

Place = Callable[[str, bool], Date | None]
"""Returns the date of a text, given whether it is meant as a moment. None if it stays as it is."""
Reword = Callable[[str, str], str]
"""Returns a value or a qualifier that may be a moment as it is to be shown, given its key."""

_claim: Callable[[Any], ClaimRow] = partial(tuple.__new__, ClaimRow)


class FilteredReader:
    """The parent of the readers that apply one viewer's `Visibility` in one setting."""

    place: Place | None = None
    """Set where claims may be dated by moments, which a view then places."""
    reword: Reword | None = None

    def __init__(self, session: Session, setting: str, visibility: Visibility) -> None:
        self._session = session
        self._setting = setting
        self._mode = visibility.mode
        self._given = {"setting": setting, **visibility.parameters}

    @property
    def outlook(self) -> Hashable:
        """Equal for two readers that would read the same rows from the same store."""
        return self._mode, *self._given.values()

    def generation(self) -> int:
        return self._session.generation()

    def touched_since(self, generation: int) -> set[int] | None:
        """Returns the entities, visible or not, whose claims may have changed; None if that is not known."""
        return touched_since(self._session, generation)

    @cached_property
    def withheld_fields(self) -> dict[int, set[str]]:
        """By claim, the qualifiers and log fields that name something which this viewer may not know."""
        fields: dict[int, set[str]] = {}
        if self._mode.restricted:
            for claim, field in self._session.rows(withheld_fields(self._mode), **self._given):
                fields.setdefault(claim, set()).add(field)
        return fields

    def _as_claims(self, stored: Iterable[Any]) -> Iterator[ClaimRow]:
        rows = map(_claim, stored)
        rows = map(self._redacted, rows) if self._mode.restricted else rows
        return map(self._placed, map(self._reworded, rows)) if self.place else rows

    def _reworded(self, row: ClaimRow) -> ClaimRow:
        if not self.reword:
            return row
        if "@" in row.detail:
            detail = read_detail(row.detail)
            qualifiers = tuple((name, self.reword(name, text)) for name, text in detail.qualifiers)
            row = row._replace(detail=detail._replace(qualifiers=qualifiers).as_text())
        if row.kind == Kind.PROPERTY and (value := self.reword(row.predicate, row.value)) is not row.value:
            return row._replace(value=value)
        return row

    def _placed(self, row: ClaimRow) -> ClaimRow:
        if not self.place or (row.from_latest != END and row.until_earliest != BEGINNING):
            return row
        written = row.window
        start, end = (
            (date and date[1:3] == (BEGINNING, END) and self.place(date.label, row.is_moment)) or date
            for date in written
        )
        if start is written.start and end is written.end:
            return row
        since, until = start.label if start else "", end.label if end else ""
        value = since if row.kind == Kind.EXISTENCE or row.value == row.from_label else row.value
        placed = PlacedRow(*row._replace(value=value, from_label=since, until_label=until, approximate=0))
        placed.placed = Window(start, end)
        return placed

    def _redacted(self, row: ClaimRow) -> ClaimRow:
        """Returns a row without the qualifiers that name something hidden, warn of a twist, or give a tier."""
        if '"qualifiers"' not in row.detail:
            return row
        withheld = self.withheld_fields.get(row.id, ()) if row.kind < Kind.PASSAGE else ()
        if row.predicate == "MEMBER_OF" and self._mode.tierless is not None and f'"{TIER}"' in row.detail:
            withheld = {TIER, *withheld}
        if not withheld and f'"{TOLD}"' not in row.detail:
            return row
        return row._replace(detail=read_detail(row.detail).without({TOLD, *withheld}).as_text())

    def _among(self, statement: Statement, keys: Collection[int]) -> Iterator[ClaimRow]:
        return self._as_claims(self._session.among(statement, keys, **self._given))

    def _claims(self, statement: Statement, **parameters: Any) -> Iterator[ClaimRow]:
        return self._as_claims(self._session.stream(statement, **self._given, **parameters))

    def _sorted(self, statement: Statement, **parameters: Any) -> Iterator[ClaimRow]:
        """Yields claims in an order that may have no index. The first page comes without waiting for a full sort."""
        head, tail = head_and_tail(statement)
        count = 0
        for row in self._claims(head, **parameters):
            count += 1
            yield row
        if count == HEAD_ROWS:
            yield from self._claims(tail, **parameters)
