"""Which entities the last few writes touched, so that a reader can catch up instead of starting again."""

import json
from collections.abc import Collection

from sqlalchemy import bindparam, delete, select

from lore_engine.store.schema import touched
from lore_engine.store.session import Session

_WRITES_KEPT = 100

_SINCE = select(touched).where(touched.c.generation >= bindparam("first"))
_FORGET = delete(touched).where(touched.c.generation < bindparam("first"))


def note_touched(session: Session, entities: Collection[int] | None) -> None:
    """Records which entities this write changed. None means that it may have changed any."""
    generation = session.generation()
    session.run(_FORGET, first=generation - _WRITES_KEPT)
    listed = "" if entities is None else json.dumps(sorted(entities))
    session.insert(touched, touched.columns.keys(), [(generation, listed)])


def touched_since(session: Session, generation: int) -> set[int] | None:
    """Returns the entities changed since a generation, or None unless every write since has recorded them."""
    rows = session.rows(_SINCE, first=generation)
    told = {began for began, _ in rows}
    if len(told) != session.generation() - generation or not all(listed for _, listed in rows):
        return None
    return {key for _, listed in rows for key in json.loads(listed)}
