"""The extensions that the store needs."""

from psycopg import errors

from lore_engine.model.problem import StoreError
from lore_engine.store.postgres.connection import PostgresConnection

_PACKAGES = {"vector": "pgvector", "pg_trgm": "PostgreSQL's contrib modules"}


def schema_of(session: PostgresConnection, extension: str) -> str | None:
    """Quoted for SQL. It need not be on the search path."""
    rows = session.query(
        "SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = $1", extension
    )
    return rows[0][0] if rows else None


def install(session: PostgresConnection, extension: str) -> str:
    """Gives its schema."""
    if not session.query("SELECT 1 FROM pg_available_extensions WHERE name = $1", extension):
        raise StoreError(
            f"PostgreSQL lacks the extension `{extension}`; install {_PACKAGES[extension]} on its server"
        )
    try:
        session.script(f"CREATE EXTENSION IF NOT EXISTS {extension} SCHEMA public")
    except errors.InsufficientPrivilege:
        fix = f"have a superuser run `CREATE EXTENSION {extension}` in this database"
        raise StoreError(f"the database lacks the extension `{extension}`; {fix}") from None
    return str(schema_of(session, extension))
