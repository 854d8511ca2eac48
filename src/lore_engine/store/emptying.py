"""Making a store as good as new, in place, since other processes may have it open."""

from sqlalchemy import delete

from lore_engine.store.schema import metadata
from lore_engine.store.session import Session
from lore_engine.store.touched import note_touched

_KEPT = ("state", "tokens", "vectors")
"""Tokens live nowhere else, and vectors are a cache that is dear to fill."""


def empty(session: Session) -> None:
    for table in metadata.sorted_tables:
        if table.name not in _KEPT:
            session.run(delete(table))
    session.texts.empty()
    note_touched(session, None)
    session.set_state(config=None, calendars="", nows="", journal="", templates="", checked="", date_kinds=0)
