"""Runs statements and copies rows over one psycopg connection, storing values as SQLite would."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple, cast

import psycopg
from psycopg import postgres
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Dumper, Loader
from sqlalchemy import BinaryExpression, BindParameter, ClauseElement, Column, Connection, Table, TableClause
from sqlalchemy.dialects.postgresql.base import PGCompiler, PGDialect

from lore_engine.store.dialects import Listed
from lore_engine.store.session import Session

# PostgreSQL's text cannot hold a null character. This escape keeps the order of texts.
_ESCAPE, _NULL, _ITSELF = "\x01", "\x01\x01", "\x01\x02"
_IN_COPY = str.maketrans({"\0": _NULL, _ESCAPE: _ITSELF, "\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"})
_BIGINT = postgres.types["int8"].oid

_FIRST_ROWS = 250
_ROWS_AT_ONCE = 2000
_FEW_ROWS = 500
_MOST_WAITING = 10_000


class Compiled(NamedTuple):
    """A statement as PostgreSQL's SQL, with numbered parameters."""

    sql: str
    names: tuple[str, ...]
    """The names of $1, $2 and so on."""
    arrays: frozenset[str]

    def values(self, parameters: Mapping[str, Any]) -> list[Any]:
        """Returns the parameters in order. JSON arrays get the braces that PostgreSQL expects."""
        return [
            "{" + parameters[name][1:-1] + "}" if name in self.arrays else parameters[name]
            for name in self.names
        ]


class _Compiler(PGCompiler):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.numbers: dict[str, int] = {}
        self.arrays: set[str] = set()
        super().__init__(*arguments, **options)

    def visit_bindparam(self, bindparam: BindParameter[Any], *_: Any, **options: Any) -> str:
        """Fixed values are written in, so that the one plan which a statement gets can count on them."""
        if bindparam.required:
            return f"${self.numbers.setdefault(bindparam.key, len(self.numbers) + 1)}"
        return cast(str, super().visit_bindparam(bindparam, **options | {"literal_binds": True}))  # type: ignore[no-untyped-call]

    def visit_binary(self, binary: BinaryExpression[Any], *arguments: Any, **options: Any) -> str:
        """`= ANY` can use an index anywhere. For what has no index, `IN` is better, as it makes a hash table."""
        if isinstance(listed := binary.right, Listed):
            self.arrays.add(listed.name)
            if isinstance(binary.left, Column) and binary.operator.__name__ == "in_op":
                column, array = (self.process(side, **options) for side in (binary.left, *listed.arguments))
                return f"{column} = ANY({array}::bigint[])"
        return cast(str, super().visit_binary(binary, *arguments, **options))  # type: ignore[no-untyped-call]


class _Dialect(PGDialect):
    statement_compiler = _Compiler
    _backslash_escapes = False


_DIALECT = _Dialect(paramstyle="named")  # type: ignore[no-untyped-call]


@lru_cache(maxsize=4096)
def compiled(statement: ClauseElement, *given: str) -> Compiled:
    compiler = cast(_Compiler, statement.compile(dialect=_DIALECT, column_keys=list(given)))
    return Compiled(compiler.string, tuple(compiler.numbers), frozenset(compiler.arrays))


class _TextDumper(Dumper):
    def dump(self, obj: str) -> bytes:
        return obj.replace(_ESCAPE, _ITSELF).replace("\0", _NULL).encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        text = str(data, "utf-8")
        return text.replace(_NULL, "\0").replace(_ITSELF, _ESCAPE) if _ESCAPE in text else text


class _BoolDumper(Dumper):
    oid = _BIGINT

    def dump(self, obj: bool) -> bytes:
        return b"%d" % obj


def _adapt(adapters: AdaptersMap) -> None:
    """Makes a cursor accept what SQLite does: any text, and integers of one size."""
    adapters.register_dumper(str, _TextDumper)
    adapters.register_loader("text", _TextLoader)
    adapters.register_dumper(bool, _BoolDumper)
    # Otherwise a statement is prepared again for each size of integer that it is given.
    adapters.register_dumper(int, adapters.get_dumper_by_oid(_BIGINT, _TextDumper.format))


def _copy_lines(shared: Iterable[Any], rows: Iterable[Iterable[Any]]) -> list[bytes]:
    """Returns rows in COPY's text format. Formatting is most of a bulk load, so shared values are done once."""
    start = "".join(f"{_field(value)}\t" for value in shared)
    columns = map(_fields, zip(*rows, strict=True))
    return [f"{start}{line}\n".encode() for line in map("\t".join, zip(*columns, strict=True))]


def _fields(column: Sequence[Any]) -> Iterable[str]:
    return map(str if set(map(type, column)) == {int} else _field, column)


def _field(value: str | bytes | int | None) -> str:
    if isinstance(value, str):
        return value.translate(_IN_COPY)
    if isinstance(value, bytes):
        return r"\\x" + value.hex()
    return r"\N" if value is None else str(int(value))


class PostgresConnection(Session):
    """A session that lasts as long as its connection, through many transactions."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.driver = cast(psycopg.Connection[Any], connection.connection.driver_connection)
        self.has_written = False
        self._cursor = psycopg.RawCursor(self.driver)
        _adapt(self._cursor.adapters)
        self._stream_numbers = count()
        self._waiting: dict[tuple[str, tuple[str, ...]], list[bytes]] = {}
        self._added: Counter[str] = Counter()
        self._analysed: dict[str, float] = {}

    def script(self, sql: str) -> None:
        """Runs statements that have no parameters, in one round trip."""
        self.flush()
        self._cursor.execute(sql.encode(), prepare=False)

    def query(self, sql: str, *values: Any, prepare: bool = True) -> list[Any]:
        self.flush(sql)
        cursor = self._cursor.execute(sql.encode(), values, prepare=prepare)
        return cursor.fetchall() if cursor.pgresult and cursor.pgresult.nfields else []

    def run(self, statement: ClauseElement, **parameters: Any) -> None:
        self.rows(statement, **parameters)

    def run_for_each(self, statement: ClauseElement, parameters: Sequence[dict[str, Any]]) -> None:
        if parameters:
            plan = compiled(statement, *parameters[0])
            self.flush(plan.sql)
            self._cursor.executemany(plan.sql.encode(), map(plan.values, parameters))
            self.has_written = True

    def rows(self, statement: ClauseElement, **parameters: Any) -> Sequence[Any]:
        plan = compiled(statement, *parameters)
        rows = self.query(plan.sql, *plan.values(parameters))
        if statement.is_dml and self._cursor.rowcount:
            self.has_written = True
        return rows

    def stream(self, statement: ClauseElement, **parameters: Any) -> Iterator[Any]:
        """Yields rows. Only a long result gets a cursor, which costs a fresh plan and three round trips."""
        plan = compiled(statement, *parameters)
        values = plan.values(parameters)
        rows = self.query(f"SELECT * FROM ({plan.sql}) found LIMIT {_FIRST_ROWS}", *values)
        if len(rows) < _FIRST_ROWS:
            yield from rows
            return
        name, size = f"stream_{next(self._stream_numbers)}", _FIRST_ROWS
        self.query(f"DECLARE {name} NO SCROLL CURSOR FOR {plan.sql}", *values, prepare=False)
        while rows := self.query(f"FETCH {size} FROM {name}", prepare=False):
            yield from rows
            size = _ROWS_AT_ONCE
        self.script(f"CLOSE {name}")

    def close_streams(self) -> None:
        self.script("CLOSE ALL")

    def insert(
        self, table: Table | TableClause, columns: Sequence[str], rows: Iterable[Iterable[Any]], **shared: Any
    ) -> None:
        """Buffers rows until their table is read, so that a load makes a few long copies, not many short ones."""
        if lines := _copy_lines(shared.values(), rows):
            waiting = self._waiting.setdefault((table.name, (*shared, *columns)), [])
            waiting += lines
            self.has_written = True
            if len(waiting) > _MOST_WAITING:
                self.flush(table.name)

    def flush(self, sql: str | None = None) -> None:
        """Sends the buffered rows of the tables that `sql` names, or of all tables."""
        for table, columns in [key for key in self._waiting if sql is None or key[0] in sql]:
            if lines := self._waiting.pop((table, columns), None):
                names = ", ".join(f'"{name}"' for name in columns)
                with self._cursor.copy(f"COPY {table} ({names}) FROM STDIN".encode()) as copy:
                    copy.write(b"".join(lines))
                self._note_growth(table, len(lines))

    def roll_back(self) -> None:
        self._waiting.clear()
        self.driver.rollback()

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        self.script("SAVEPOINT part")
        try:
            yield
        except BaseException:
            self._waiting.clear()
            with suppress(psycopg.OperationalError):  # A lost connection has undone everything.
                self.script("ROLLBACK TO part; RELEASE part")
            raise
        self.script("RELEASE part")

    def _note_growth(self, table: str, rows: int) -> None:
        """Analyses a table that has grown. Old plans are very slow on it, and autovacuum sees only commits."""
        self._added[table] += rows
        if self._added[table] > max(_FEW_ROWS, self._analysed.get(table, 0)):
            size = "SELECT reltuples FROM pg_class WHERE oid = $1::regclass"
            [(self._analysed[table],)] = self.query(size, table)
            if self._added[table] > self._analysed[table]:
                self.script(f"ANALYZE {table}")
                del self._added[table]
