"""Comparing vectors with pgvector, so that no server has to hold them."""

from array import array
from collections.abc import Collection

from lore_engine.store.postgres.connection import PostgresConnection
from lore_engine.store.postgres.extensions import install, schema_of

FEW = 5000
"""So many are compared one by one about as fast as they are looked up."""
_MOST_DIMENSIONS = 2000
_CANDIDATES = 1000
"""The most that HNSW gives."""
_AMONG = "model = $1 AND digest IN (SELECT unnest($2::bigint[]))"


def create_vector_index(session: PostgresConnection) -> None:
    schema = install(session, "vector")
    session.script(f"ALTER TABLE vectors ADD embedding {schema}.vector, ALTER embedding SET STORAGE MAIN")


class PostgresVectorIndex:
    def __init__(self, session: PostgresConnection) -> None:
        self._session = session

    def add(self, model: int, digests: Collection[int]) -> None:
        session, schema = self._session, schema_of(self._session, "vector")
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
        schema, dimensions = schema_of(self._session, "vector"), len(query) // 2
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
