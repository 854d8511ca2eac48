"""Writes sources, and the claims that they own."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import ClauseElement, Index, Table, and_, bindparam, delete, func, select, update

from lore_engine.store import time_indexes
from lore_engine.store.read.statements import BY_KIN_WORD
from lore_engine.store.rows import Cited, Kind, SourceRow, Touch, read_detail
from lore_engine.store.schema import DEFERRABLE, IS_TYPE, citations, claims, sources, state
from lore_engine.store.session import KEYS, Session
from lore_engine.store.text_search import Substrings, add_words, forget_words
from lore_engine.store.write.mentions import Mentions

_FEW = 30

_c = claims.c
_OF_SOURCE = citations.c.source == bindparam("owner")
IN_PART = and_(_OF_SOURCE, citations.c.position.between(bindparam("first"), bindparam("last")))
"""The condition of a statement that `Part.rows` runs."""
_LAST_POSITION = 2**63 - 1

_TOUCH = [_c[name] for name in Touch._fields]

_NOTE_DATES = update(state).values(date_kinds=state.c.date_kinds.bitwise_or(bindparam("kinds")))
_LAST_ID = select(func.coalesce(func.max(_c.id), 0))
_TEMPLATES = select(sources.c.templates).where(sources.c.templates > "").distinct()
_SOURCES = select(sources)
_NAMES = select(sources.c.name)
_IN_FILE = _SOURCES.where(sources.c.file == bindparam("file"))
_SOURCE = select(sources).where(sources.c.key == bindparam("owner"))
_DROP_SOURCE = delete(sources).where(sources.c.key == bindparam("owner"))
_TYPES = select(_c.value).where(IS_TYPE).distinct()
_TYPED = select(citations.c.source).where(citations.c.claim == _c.id, IS_TYPE, _c.value == bindparam("type"))
_OUTDATE = update(sources).where(sources.c.key.in_(_TYPED), sources.c.basis != "").values(basis="outdated")
_HELD = select(citations.c.key, citations.c.claim, citations.c.position).where(IN_PART)
_QUOTES = select(citations.c.claim, citations.c.quote).where(IN_PART, citations.c.quote != "")
_WORDED = select(_c.id, _c.detail).where(IN_PART, citations.c.claim == _c.id, BY_KIN_WORD)
_OF_PROSE = select(citations.c.key, _c.id, _c.detail).where(
    _OF_SOURCE, citations.c.claim == _c.id, _c.kind.in_([Kind.PASSAGE.value, Kind.IMAGE.value])
)
_REDETAIL = update(claims).where(_c.id == bindparam("claim")).values(detail=bindparam("text"))
_REQUOTE = update(citations).where(citations.c.claim == bindparam("id")).values(quote=bindparam("text"))
_SHIFT = (
    update(citations)
    .where(citations.c.claim.between(bindparam("first"), bindparam("last")))
    .values(position=citations.c.position + bindparam("by"))
)
_REMOVE = delete(claims).where(_c.id.in_(KEYS)).returning(*_TOUCH)
_TOUCHES = select(*_TOUCH).where(_c.id.in_(KEYS))
_UNCITE = delete(citations).where(citations.c.claim.in_(KEYS))

_FEWEST = 5000


class Part(NamedTuple):
    """Some of a source's claims, by the first and last stored position of each run of them."""

    spans: Sequence[tuple[int, int]]
    offset: int = 0
    """What is added to the positions of the claims that take their place."""

    @property
    def replacement(self) -> "Part":
        return Part([(self.offset, _LAST_POSITION)])

    def rows(self, session: Session, statement: ClauseElement, source: int) -> Iterator[Any]:
        for first, last in self.spans:
            yield from session.stream(statement, owner=source, first=first, last=last)


WHOLE = Part([(0, _LAST_POSITION)])


class SourceWriter:
    """Adds, moves and removes sources and their claims, keeping the text indexes in step."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def note_dates(self, kinds: int) -> None:
        if kinds:
            self._session.run(_NOTE_DATES, kinds=kinds)

    def all(self) -> dict[str, SourceRow]:
        return {row.name: row for row in map(SourceRow._make, self._session.rows(_SOURCES))}

    def in_file(self, file: str) -> dict[str, SourceRow]:
        return {row.name: row for row in map(SourceRow._make, self._session.rows(_IN_FILE, file=file))}

    def names(self) -> list[str]:
        return [name for (name,) in self._session.rows(_NAMES)]

    def templates_in_use(self) -> frozenset[str]:
        return frozenset(name for (names,) in self._session.rows(_TEMPLATES) for name in names.split())

    def get(self, key: int) -> SourceRow | None:
        return next(map(SourceRow._make, self._session.rows(_SOURCE, owner=key)), None)

    def put(self, source: SourceRow) -> None:
        self.drop(source.key)
        self.put_new([source])

    def put_new(self, rows: Sequence[SourceRow]) -> None:
        self._session.insert(sources, SourceRow._fields, rows)

    def drop(self, key: int) -> None:
        self._session.run(_DROP_SOURCE, owner=key)

    def outdate_misspelt(self, spelling: Callable[[str], str]) -> None:
        """Marks a source to be read again if one of its types is now spelled in another way."""
        for (written,) in self._session.rows(_TYPES):
            if spelling(written) != written:
                self._session.run(_OUTDATE, type=written)

    def held(self, source: int, part: Part) -> dict[int, tuple[int, int] | None]:
        """The id and position, less the part's offset, of each claim that a source holds, by the claim's key."""
        rows, offset = part.rows(self._session, _HELD, source), part.offset
        return {key: (claim, position - offset) for key, claim, position in rows}

    def claims_of(self, source: int) -> list[int]:
        return sorted(claim for _, claim, _ in WHOLE.rows(self._session, _HELD, source))

    def quotes(self, source: int, part: Part) -> dict[int, str]:
        return dict(part.rows(self._session, _QUOTES, source))

    def genders(self, source: int, part: Part) -> dict[int, tuple[str, ...]]:
        """Returns the genders that a source's kinships give, by claim."""
        return {claim: read_detail(text).genders for claim, text in part.rows(self._session, _WORDED, source)}

    def lay_out(self, source: int, layouts: Mapping[int, str]) -> None:
        """Gives a source's passages and pictures, by key, the layouts that they now have."""
        changed = [
            {"claim": claim, "text": detail._replace(layout=layouts[key]).as_text()}
            for key, claim, text in self._session.rows(_OF_PROSE, owner=source)
            if key in layouts and (detail := read_detail(text)).layout != layouts[key]
        ]
        self._session.run_for_each(_REDETAIL, changed)
        self._session.written.note_claims(one["claim"] for one in changed)

    def requote(self, quotes: dict[int, str]) -> None:
        self._session.run_for_each(_REQUOTE, [{"id": claim, "text": text} for claim, text in quotes.items()])

    def shift(self, runs: Sequence[Sequence[int]]) -> None:
        """Moves each run of claims, given as its first id, its last id and the distance."""
        self._session.run_for_each(
            _SHIFT, [{"first": first, "last": last, "by": by} for first, last, by in runs]
        )
        self._session.written.note_claims(
            claim for first, last, _ in runs for claim in range(first, last + 1)
        )

    def last_id(self) -> int:
        return int(self._session.scalar(_LAST_ID))

    def add(
        self,
        first_id: int,
        shared: dict[str, Any],
        columns: dict[str, Sequence[Any]],
        cited: Cited,
    ) -> None:
        """Adds claims under consecutive ids. They are given as columns, and the values that they all share."""
        ids = range(first_id, first_id + len(cited.keys))
        self._insert(claims, {"id": ids, **columns}, shared)
        self._session.written.note_claims(ids)
        cites = {"claim": ids, "key": cited.keys, "position": cited.positions, "quote": cited.quotes}
        self._insert(citations, cites | {"source": cited.sources}, {})

    def _insert(self, table: Table, columns: dict[str, Sequence[Any]], shared: dict[str, Any]) -> None:
        """Inserts columns. One with a single value throughout is sent once, if there are enough rows to gain."""
        even = {
            name: column[0]
            for name, column in columns.items()
            if len(column) > _FEW and column[0] == column[-1] and column.count(column[0]) == len(column)
        }
        varied = {name: column for name, column in columns.items() if name not in even}
        self._session.insert_columns(table, varied, **shared, **even)

    def index_words(self, first_id: int, last_id: int) -> None:
        add_words(self._session, first_id, last_id)
        Substrings(self._session).add(first_id, last_id)

    def remove(self, claim_ids: Collection[int]) -> list[Touch]:
        forget_words(self._session, claim_ids)
        Substrings(self._session).forget(claim_ids)
        Mentions(self._session).forget(claim_ids)
        self._session.run_among(_UNCITE, claim_ids)
        removed = list(map(Touch._make, self._session.among(_REMOVE, claim_ids)))
        self._session.written.note_entities(
            end for one in removed for end in (one.subject, one.object) if end
        )
        return removed

    def touches(self, claim_ids: Collection[int]) -> list[Touch]:
        return list(map(Touch._make, self._session.among(_TOUCHES, claim_ids)))


class DeferredIndexes:
    """Drops indexes during one large load and rebuilds them after, which is faster. A rollback restores them."""

    def __init__(self, session: Session, stored: int) -> None:
        self._session = session
        self._enough = max(_FEWEST, stored // 3)
        self._dropped: Sequence[Index] = ()

    def expect(self, claims: int) -> None:
        """Drops the indexes if this many claims are worth it. Call it again as the estimate grows."""
        if claims > self._enough and self._session.may_drop_indexes and not self._dropped:
            self._dropped = (*DEFERRABLE, *time_indexes.built(self._session))
            self._session.close_streams()
            for index in self._dropped:
                index.drop(self._session.connection)

    def finish(self) -> None:
        for index in self._dropped:
            self._session.create_index(index)
