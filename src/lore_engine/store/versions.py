"""Brings a store to the current format: creates a new one, migrates an older one by Alembic, or empties one."""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, delete, insert, inspect, select

from lore_engine.model.problem import StoreError
from lore_engine.store import schema
from lore_engine.store.session import Session
from lore_engine.store.text_search import rebuild_words

MIGRATIONS = Path(__file__).parent / "migrations"

_version = Table("alembic_version", MetaData(), Column("version_num", String(32), primary_key=True))
_FORMAT = select(_version)

_EMPTY_STATE = {"calendars": "", "nows": "", "journal": "", "templates": "", "checked": "", "date_kinds": 0}
_KEPT = ("state", "tokens", "grants", "vectors")
"""Tokens and grants live nowhere else, and vectors are a cache that is slow to fill."""


def is_current(session: Session) -> bool:
    return _format(session.connection) == schema.FORMAT


def bring_up_to_date(session: Session, name: str) -> None:
    found = _format(session.connection)
    if found is None:
        _create(session.connection)
        session.create_own_tables()
    elif found != schema.FORMAT:
        refuse_if_newer(session, name)
        _migrate(session.connection)
        rebuild_words(session)


def refuse_if_newer(session: Session, name: str) -> None:
    if (found := session.scalar(_FORMAT)) > schema.FORMAT:
        formats = f"its format is {found}, and this version reads up to {schema.FORMAT}"
        raise StoreError(f"{name}: a newer Lore Engine wrote it ({formats}). Upgrade Lore Engine")


def _format(connection: Connection) -> str | None:
    return connection.scalar(_FORMAT) if inspect(connection).has_table(_version.name) else None


def _create(connection: Connection) -> None:
    schema.metadata.create_all(connection, checkfirst=False)
    connection.execute(insert(schema.state).values(id=1, generation=0, **_EMPTY_STATE))
    _version.create(connection)
    connection.execute(insert(_version).values(version_num=schema.FORMAT))


def _migrate(connection: Connection) -> None:
    # Importing Alembic takes longer than most commands run, so it waits until it is needed.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, schema.FORMAT)


def empty(session: Session) -> None:
    """Makes a store as good as new. This is done in place, since other processes may have it open."""
    for table in schema.metadata.sorted_tables:
        if table.name not in _KEPT:
            session.run(delete(table))
    session.texts.empty()
    session.written.is_complete = False
    session.set_state(config=None, **_EMPTY_STATE)
