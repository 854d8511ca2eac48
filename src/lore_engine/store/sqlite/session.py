"""A transaction on SQLite's own driver, with its text indexes."""

import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import chain
from typing import Any, cast

from sqlalchemy import ClauseElement, Connection, Insert, Table, column, insert, literal, table
from sqlalchemy.dialects import sqlite

from lore_engine.model.words import TOKENIZER, as_queried, stems_of
from lore_engine.store.dialects import PASSAGE_WORDS, WORDS
from lore_engine.store.session import Session, Texts

_TABLES = (
    f"CREATE VIRTUAL TABLE {WORDS} USING fts5(text, content='', tokenize='{TOKENIZER}')",
    f"CREATE VIRTUAL TABLE {PASSAGE_WORDS} USING fts5(text, content='', tokenize='{TOKENIZER}')",
    f"CREATE VIRTUAL TABLE passage_stems USING fts5vocab({PASSAGE_WORDS}, instance)",
)

_MOST_TRIGRAMS = 12
# Text is put in lower case beforehand, since SQLite's idea of case is not that of other programs.
_SUBSTRINGS = (
    "CREATE VIRTUAL TABLE substrings USING "
    "fts5(text, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')"
)
# With small pages, a search skips through a common trigram's rows three times as fast.
_SMALL_PAGES = "INSERT INTO substrings (substrings, rank) VALUES ('pgsz', 200)"
_INDEXES = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5(%'"
# One text for them all, since a common word has tens of thousands.
_HOLDERS = "SELECT group_concat(rowid, ' ') FROM passage_words WHERE text MATCH ?"
_USES = "SELECT group_concat(doc, ' ') FROM passage_stems WHERE term = ?"

_DIALECT = sqlite.dialect(paramstyle="named")
_ROWS_AT_ONCE = (64, 8, 1)
_SORTING_CACHE = -2000


class SqliteTextIndexes:
    """Finds text with FTS5. Its tables keep no copy of a text, so removing one needs the text again."""

    def __init__(self, session: Session, driver: sqlite3.Connection) -> None:
        self._session, self._driver = session, driver

    def add_words(self, index: str, texts: Texts, **parameters: Any) -> None:
        self._session.run(_adding(index, texts), **parameters)

    def forget_words(self, index: str, texts: Texts, claim_ids: Collection[int]) -> None:
        self._session.run_among(_forgetting(index, texts), claim_ids)

    def empty_words(self, index: str) -> None:
        self._driver.execute(f"INSERT INTO {index} ({index}) VALUES ('delete-all')")

    def phrase(self, phrases: Sequence[str]) -> str:
        return " ".join(_quoted(as_queried(phrase).replace("\0", " ")) for phrase in phrases)

    def holding(self, index: str, words: str) -> list[int]:
        rows = self._driver.execute(f"SELECT rowid FROM {index} WHERE text MATCH ?", [self.phrase([words])])
        return [claim for (claim,) in rows]

    def holders(self, words: str) -> str:
        return self._driver.execute(_HOLDERS, [self.phrase([words])]).fetchall()[0][0] or ""

    def uses(self, word: str) -> str:
        found = (self._driver.execute(_USES, [stem]).fetchall()[0][0] for stem in set(stems_of(word)))
        return " ".join(filter(None, found))

    def has_substrings(self) -> bool:
        return bool(self._driver.execute("SELECT 1 FROM sqlite_master WHERE name = 'substrings'").fetchall())

    def start_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._driver.execute(_SUBSTRINGS)
        self._driver.execute(_SMALL_PAGES)
        self.add_substrings(entries)
        self._driver.execute("INSERT INTO substrings (substrings) VALUES ('optimize')")

    def add_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._driver.executemany("INSERT INTO substrings (rowid, text) VALUES (?, ?)", entries)

    def forget_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        forget = "INSERT INTO substrings (substrings, rowid, text) VALUES ('delete', ?, ?)"
        self._driver.executemany(forget, entries)

    def trigrams(self, text: str) -> str:
        # Each costs time, and neighbours tell much the same. The end of a text usually tells the most.
        starts = range(len(text) - 3, -1, -max(2, len(text) // _MOST_TRIGRAMS))
        return " ".join(_quoted(text[at : at + 3]) for at in starts)

    def empty(self) -> None:
        for (name,) in self._driver.execute(_INDEXES).fetchall():
            self.empty_words(name)


def _quoted(text: str) -> str:
    """Quotes a text, so that FTS5 reads none of it as syntax."""
    return '"' + text.replace('"', '""') + '"'


@cache
def _adding(index: str, texts: Texts) -> Insert:
    return insert(table(index, column("rowid"), column("text"))).from_select(["rowid", "text"], texts)


@cache
def _forgetting(index: str, texts: Texts) -> Insert:
    columns = ["rowid", "text", index]
    return insert(table(index, *map(column, columns))).from_select(
        columns, texts.add_columns(literal("delete"))
    )


class SqliteSession(Session):
    """A session that lasts as long as its connection, through many transactions."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.driver = cast(sqlite3.Connection, connection.connection.driver_connection)
        self.texts = SqliteTextIndexes(self, self.driver)
        self._streams: set[sqlite3.Cursor] = set()

    @contextmanager
    def sorting_much(self) -> Iterator[None]:
        """Keeps the cache small. Each thread of a sort takes as much again, and gets no work until it has."""
        (usual,) = self.driver.execute("PRAGMA cache_size").fetchone()
        self.driver.execute(f"PRAGMA cache_size = {_SORTING_CACHE}")
        try:
            yield
        finally:
            self.driver.execute(f"PRAGMA cache_size = {usual}")

    def create_own_tables(self) -> None:
        for statement in _TABLES:
            self.driver.execute(statement)

    def run(self, statement: ClauseElement, **parameters: Any) -> None:
        self._execute(statement, parameters)

    def run_for_each(self, statement: ClauseElement, parameters: Sequence[dict[str, Any]]) -> None:
        if parameters:
            sql, fixed = _compiled(statement, *parameters[0])
            self.driver.executemany(sql, (fixed | one for one in parameters))

    def rows(self, statement: ClauseElement, **parameters: Any) -> Sequence[Any]:
        return self._execute(statement, parameters).fetchall()

    def stream(self, statement: ClauseElement, **parameters: Any) -> Iterator[Any]:
        self._streams.add(cursor := self._execute(statement, parameters))
        yield from cursor
        self._streams.discard(cursor)

    def insert(
        self, table: Table, columns: Sequence[str], rows: Iterable[Iterable[Any]], **shared: Any
    ) -> None:
        self._insert(table, columns, list(chain.from_iterable(rows)), shared)

    def insert_columns(self, table: Table, columns: Mapping[str, Sequence[Any]], **shared: Any) -> None:
        values: list[Any] = [None] * sum(map(len, columns.values()))
        for place, cells in enumerate(columns.values()):
            values[place :: len(columns)] = cells
        self._insert(table, list(columns), values, shared)

    def _insert(
        self, table: Table, columns: Sequence[str], values: list[Any], shared: dict[str, Any]
    ) -> None:
        """Inserts many rows per statement, binding shared values once, since binding is most of a bulk load."""
        common = list(shared.values())
        done = 0
        for size in _ROWS_AT_ONCE:
            step = size * len(columns)
            if starts := range(done, len(values) - step + 1, step):
                sql = _insertion(table.name, tuple(shared), tuple(columns), size)
                self.driver.executemany(sql, (common + values[at : at + step] for at in starts))
                done = starts[-1] + step

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        self.driver.execute("SAVEPOINT part")
        try:
            yield
        except BaseException:
            if self.driver.in_transaction:  # A full disk ends the whole transaction by itself.
                self.close_streams()
                self.driver.execute("ROLLBACK TO part")
                self.driver.execute("RELEASE part")
            raise
        self.driver.execute("RELEASE part")

    def close_streams(self) -> None:
        # A half-read cursor would pin its connection to this snapshot after the transaction ends.
        while self._streams:
            self._streams.pop().close()

    def _execute(self, statement: ClauseElement, parameters: dict[str, Any]) -> sqlite3.Cursor:
        sql, fixed = _compiled(statement, *parameters)
        return self.driver.execute(sql, fixed | parameters)


@lru_cache(maxsize=4096)
def _compiled(statement: ClauseElement, *given: str) -> tuple[str, dict[str, Any]]:
    """Returns a statement's SQL, and the fixed values that it holds."""
    compiled = statement.compile(dialect=_DIALECT, column_keys=list(given))
    expanded = cast(Any, compiled).construct_expanded_state(dict.fromkeys(given))
    return expanded.statement, dict(expanded.parameters)


@lru_cache(maxsize=256)
def _insertion(table: str, shared: tuple[str, ...], columns: tuple[str, ...], rows: int) -> str:
    # A bare ? takes the number after the highest so far, and the first row has named all the shared ones.
    first = ["?"] * (len(shared) + len(columns))
    later = [f"?{number}" for number in range(1, len(shared) + 1)] + ["?"] * len(columns)
    marks = ", ".join(f"({', '.join(row)})" for row in [first] + [later] * (rows - 1))
    # OR FAIL spares SQLite a journal for each statement. A failure rolls the transaction back anyway.
    return f"INSERT OR FAIL INTO {table} ({', '.join((*shared, *columns))}) VALUES {marks}"
