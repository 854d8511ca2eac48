"""Where secret entities get their names, and where a name is used."""

import json
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from lore_engine.model.claim import ALIAS, ID, NAME
from lore_engine.model.secrecy import PUBLIC
from lore_engine.model.template import LOG_PREFIX, log_shelf
from lore_engine.store.rows import Kind
from lore_engine.store.schema import IS_VALUE, citations, claims, sources
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import EVERYTHING, among, constant

c = claims.c


class Naming(NamedTuple):
    """An id, a name or an alias, as one source gives it."""

    setting: str
    entity: int
    predicate: str
    text: str
    source: str
    is_secret: bool


_NAMES = among(c.predicate, (ID, NAME, ALIAS))
_SECRET = c.audience != constant(PUBLIC)
_WITH_SECRETS = select(c.subject).where(_SECRET, _NAMES, EVERYTHING.admits(claims)).distinct()
_NAMINGS = (
    select(c.setting, c.subject, c.predicate, c.value, sources.c.name, _SECRET)
    .select_from(claims.join(citations, citations.c.claim == c.id))
    .join(sources, sources.c.key == citations.c.source)
    .where(c.subject.in_(KEYS), IS_VALUE, c.kind == constant(Kind.IDENTITY), EVERYTHING.admits(claims))
)
_ENTRIES = select(c.id).where(
    c.kind == constant(Kind.LOG_ENTRY),
    c.predicate == bindparam("predicate"),
    c.setting == bindparam("shelf"),
    func.lower(c.value).contains(bindparam("text")),
    EVERYTHING.admits(claims),
)


class Namings:
    def __init__(self, session: Session) -> None:
        self._session = session

    def secret(self) -> list[Naming]:
        """Those that are secret, and all those of a secret entity."""
        every = self.of([key for (key,) in self._session.rows(_WITH_SECRETS)])
        hidden = {one.entity for one in every if one.predicate == ID and one.is_secret}
        return [one for one in every if one.is_secret or one.entity in hidden]

    def of(self, entities: Collection[int]) -> list[Naming]:
        rows = map(Naming._make, self._session.among(_NAMINGS, entities))
        return sorted(row for row in rows if row.predicate in (ID, NAME, ALIAS))

    def entries_with(self, setting: str, logs: Sequence[str], text: str) -> list[int]:
        """The log entries in which a field is this text."""
        wanted = json.dumps(text.lower(), ensure_ascii=False)
        found = (
            self._session.rows(
                _ENTRIES, predicate=LOG_PREFIX + log, shelf=log_shelf(setting, log), text=wanted
            )
            for log in logs
        )
        return [claim for rows in found for (claim,) in rows]
