"""PostgreSQL's search indexes, and the extensions that they need: GIN for text, and pgvector for vectors."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from psycopg import errors
from sqlalchemy import table
from xxhash import xxh3_128_hexdigest

from lore_engine.model.problem import StoreError
from lore_engine.model.words import as_indexed, stemmed, stems_of
from lore_engine.store.dialects import PASSAGE_WORDS, WORDS, holding_phrases
from lore_engine.store.postgres.connection import PostgresConnection
from lore_engine.store.session import Texts, batches

_PACKAGES = {"vector": "pgvector", "pg_trgm": "PostgreSQL's contrib modules"}

_AT_ONCE = 5000
_LONGEST_STEM = 200
# Every search reads through what is still pending, so that is kept short.
_PENDING = "WITH (gin_pending_list_limit = 256)"
_USES = (
    "SELECT string_agg(repeat(claim || ' ', cardinality(array_positions(string_to_array(stems, ' '), $1))), '') "
    f"FROM {PASSAGE_WORDS} WHERE string_to_array(stems, ' ') @> ARRAY[$1::text]"
)
_HAS_SUBSTRINGS = "SELECT to_regclass(quote_ident(current_schema()) || '.substrings') IS NOT NULL"

FEW = 5000
"""So many are compared one by one about as fast as they are looked up."""
_MOST_DIMENSIONS = 2000
_CANDIDATES = 1000
"""The most that HNSW gives."""
_AMONG = "model = $1 AND digest IN (SELECT unnest($2::bigint[]))"


def _schema_of(session: PostgresConnection, extension: str) -> str | None:
    """Returns an extension's schema, quoted for SQL, since it need not be on the search path."""
    rows = session.query(
        "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = $1", extension
    )
    return rows[0][0] if rows else None


def _install(session: PostgresConnection, extension: str) -> str:
    """Installs an extension if it is missing, and returns its schema."""
    if not session.query("SELECT 1 FROM pg_available_extensions WHERE name = $1", extension):
        raise StoreError(
            f"PostgreSQL lacks the extension `{extension}`; install {_PACKAGES[extension]} on its server"
        )
    try:
        session.script(f"CREATE EXTENSION IF NOT EXISTS {extension} SCHEMA public")
    except errors.InsufficientPrivilege:
        fix = f"have a superuser run `CREATE EXTENSION {extension}` in this database"
        raise StoreError(f"the database lacks the extension `{extension}`; {fix}") from None
    return str(_schema_of(session, extension))


def create_text_indexes(session: PostgresConnection) -> None:
    _install(session, "pg_trgm")
    for index in (WORDS, PASSAGE_WORDS):
        session.script(
            f'CREATE TABLE {index} (claim bigint PRIMARY KEY, stems text COLLATE "C"); '
            f"CREATE INDEX ON {index} USING gin (string_to_array(stems, ' ')) {_PENDING}"
        )


class PostgresTextIndexes:
    """Finds text with GIN indexes. The stems are SQLite's, so that a world answers alike in either store."""

    def __init__(self, session: PostgresConnection) -> None:
        self._session = session

    def add_words(self, index: str, texts: Texts, **parameters: Any) -> None:
        for batch in batches(self._session.rows(texts, **parameters), _AT_ONCE):
            claim_ids, said = zip(*batch, strict=True)
            rows = zip(
                claim_ids, map(_joined, stemmed([as_indexed(text or "") for text in said])), strict=True
            )
            self._session.insert(table(index), ("claim", "stems"), rows)

    def forget_words(self, index: str, texts: Texts, claim_ids: Collection[int]) -> None:
        self._forget(index, claim_ids)

    def empty_words(self, index: str) -> None:
        self._session.script(f"DELETE FROM {index}")

    def phrase(self, phrases: Sequence[str]) -> str | None:
        """Returns a query for these phrases; or None, which matches nothing, if they have no words."""
        return "|".join(filter(None, (_joined(stems_of(phrase)) for phrase in phrases))) or None

    def holding(self, index: str, words: str) -> list[int]:
        sql = holding_phrases(index).spellings["postgresql"].format("$1::text")
        return [claim for (claim,) in self._session.query(sql, self.phrase([words]))]

    def holders(self, words: str) -> str:
        return " ".join(map(str, self.holding(PASSAGE_WORDS, words)))

    def uses(self, word: str) -> str:
        found = (self._session.query(_USES, _joined([stem]))[0][0] for stem in set(stems_of(word)))
        return "".join(filter(None, found)).rstrip()

    def has_substrings(self) -> bool:
        return bool(self._session.query(_HAS_SUBSTRINGS)[0][0])

    def start_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._session.script("CREATE TABLE substrings (claim bigint PRIMARY KEY, text text)")
        self.add_substrings(entries)
        operators = f"{_schema_of(self._session, 'pg_trgm')}.gin_trgm_ops"
        self._session.script(f"CREATE INDEX ON substrings USING gin (text {operators}) {_PENDING}")

    def add_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        for batch in batches(entries, _AT_ONCE):
            self._session.insert(table("substrings"), ("claim", "text"), batch)

    def forget_substrings(self, entries: Iterable[tuple[int, str]]) -> None:
        self._forget("substrings", [claim for claim, _ in entries])

    def trigrams(self, text: str) -> str:
        return "%" + text.replace("\\", "\\\\").replace("%", r"\%").replace("_", r"\_") + "%"

    def empty(self) -> None:
        for index in (WORDS, PASSAGE_WORDS, *["substrings"] * self.has_substrings()):
            self.empty_words(index)

    def _forget(self, index: str, claim_ids: Collection[int]) -> None:
        for batch in batches(claim_ids, _AT_ONCE):
            self._session.query(f"DELETE FROM {index} WHERE claim = ANY($1::bigint[])", batch)


def _joined(stems: Iterable[str]) -> str:
    """Joins stems with spaces. A very long one is hashed, since the index would refuse it."""
    return " ".join(
        stem if len(stem) <= _LONGEST_STEM else xxh3_128_hexdigest(stem.encode()) for stem in stems
    )


def create_vector_index(session: PostgresConnection) -> None:
    schema = _install(session, "vector")
    session.script(f"ALTER TABLE vectors ADD embedding {schema}.vector, ALTER embedding SET STORAGE MAIN")


class PostgresVectorIndex:
    """Compares vectors in the database, so that no server has to hold them."""

    def __init__(self, session: PostgresConnection) -> None:
        self._session = session

    def add(self, model: int, digests: Collection[int]) -> None:
        session, schema = self._session, _schema_of(self._session, "vector")
        rows = session.query(f"SELECT id, vector FROM vectors WHERE {_AMONG}", model, _array(digests))
        for number, packed in rows:
            session.query("UPDATE vectors SET embedding = $1 WHERE id = $2", _vector(packed), number)
        # Models differ in length, so each has an index of its own.
        if (dimensions := len(rows[0][1]) // 2) <= _MOST_DIMENSIONS:
            session.script(
                f'CREATE INDEX IF NOT EXISTS "vectors_{model}" ON vectors USING hnsw '
                f"((embedding::{schema}.vector({dimensions})) {schema}.vector_ip_ops) WHERE model = '{model}'"
            )

    def nearest(
        self, model: int, query: bytes, digests: Collection[int], most: int, exact: bool
    ) -> dict[int, float]:
        schema, dimensions = _schema_of(self._session, "vector"), len(query) // 2
        distance = f"embedding::{schema}.vector({dimensions}) OPERATOR({schema}.<#>)"
        if not exact and len(digests) > FEW and dimensions <= _MOST_DIMENSIONS:
            self._session.script(f"SET LOCAL hnsw.ef_search = {_CANDIDATES}")
            near = f"SELECT digest, {distance} $1 FROM vectors WHERE model = '{model}' ORDER BY 2 LIMIT {_CANDIDATES}"
            rows = self._session.query(near, _vector(query), prepare=False)
            # Where most of the neighbours are unwanted, the best that are wanted may lie beyond them.
            if len(found := {digest: -away for digest, away in rows if digest in digests}) >= most:
                return found
        every = f"SELECT digest, -({distance} $3) FROM vectors WHERE {_AMONG} ORDER BY 2 DESC"
        values = model, _array(digests), _vector(query)
        return dict(self._session.query(f"{every} FETCH FIRST {most} ROWS WITH TIES", *values, prepare=False))


def _array(numbers: Collection[int]) -> str:
    return "{" + ",".join(map(str, numbers)) + "}"


def _vector(packed: bytes) -> str:
    return str(array("h", packed).tolist())
