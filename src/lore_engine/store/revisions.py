"""The store's copy of the journal."""

from sqlalchemy import func, select

from lore_engine.model.revision import Revision
from lore_engine.store.schema import revisions
from lore_engine.store.session import Session

_LAST = select(func.coalesce(func.max(revisions.c.number), 0))
_ALL = select(revisions.c.entry).order_by(revisions.c.number)


class Revisions:
    def __init__(self, session: Session) -> None:
        self._session = session

    def last(self) -> int:
        return int(self._session.scalar(_LAST))

    def all(self) -> list[Revision]:
        return [Revision.model_validate_json(entry) for (entry,) in self._session.rows(_ALL)]

    def add(self, revision: Revision) -> None:
        entry = revision.model_dump_json(exclude_defaults=True)
        self._session.insert(revisions, revisions.columns.keys(), [(revision.revision, entry)])
