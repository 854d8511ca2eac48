"""A transaction on PostgreSQL: a connection, with its indexes of text and of vectors."""

from sqlalchemy import Connection

from lore_engine.store.postgres.connection import PostgresConnection
from lore_engine.store.postgres.indexes import (
    PostgresTextIndexes,
    PostgresVectorIndex,
    create_text_indexes,
    create_vector_index,
)


class PostgresSession(PostgresConnection):
    """The session that a PostgreSQL store hands out."""

    is_shared = True

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.texts = PostgresTextIndexes(self)
        self.vectors = PostgresVectorIndex(self)

    def create_own_tables(self) -> None:
        self.script("ALTER TABLE state ADD written float8 DEFAULT 0, ADD origin text DEFAULT ''")
        create_text_indexes(self)
        create_vector_index(self)

    def origin(self) -> str:
        return str(self.query("SELECT origin FROM state")[0][0])

    def note_origin(self, folder: str) -> None:
        self.query("UPDATE state SET origin = $1 WHERE origin != $1", folder)
