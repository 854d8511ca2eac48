"""Making a store as good as new, in place, since other processes may have it open."""

from sqlalchemy import delete

from lore_engine.store.schema import metadata
from lore_engine.store.session import Session

_KEPT = ("state", "tokens", "vectors")
"""Tokens live nowhere else, and vectors are a cache that is dear to fill."""
_TEXT_INDEXES = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE % USING fts5(%'"


def empty(session: Session) -> None:
    for table in metadata.sorted_tables:
        if table.name not in _KEPT:
            session.run(delete(table))
    for (name,) in session.driver.execute(_TEXT_INDEXES).fetchall():
        session.driver.execute(f"INSERT INTO {name} ({name}) VALUES ('delete-all')")
    session.set_state(config=None, calendars="", nows="", journal="", templates="", checked="", date_kinds=0)
