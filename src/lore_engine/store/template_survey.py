"""Which instances and log entries a check has to look at."""

from collections.abc import Collection, Iterator

from sqlalchemy import bindparam, select, union

from lore_engine.model.template import LOG_PREFIX
from lore_engine.store.schema import IS_LINK, IS_VALUE, claims, entities, references
from lore_engine.store.session import KEYS, Session
from lore_engine.store.sight import EVERYTHING

c, e, r = claims.c, entities.c, references.c

_CANON = EVERYTHING.admits(claims)
_TYPES_OF = select(e.key, e.types).where(e.key.in_(KEYS))
_TYPES_AROUND = union(
    select(e.key, e.types).where(e.key == c.object, c.subject.in_(KEYS), IS_LINK, _CANON),
    select(e.key, e.types).where(e.key == c.subject, c.object.in_(KEYS), IS_LINK, _CANON),
)
_ENTRIES = select(c.id, c.subject, c.value, c.from_label, c.detail).where(
    IS_VALUE, c.setting == bindparam("shelf"), c.detail >= bindparam("least"), _CANON
)
_ALL_ENTRIES = _ENTRIES.where(c.predicate == bindparam("predicate"))
_SOME_ENTRIES = _ENTRIES.where(c.subject.in_(KEYS))


class TemplateSurvey:
    def __init__(self, session: Session) -> None:
        self._session = session

    def typed_among(self, keys: Collection[int], around: Collection[int], types: Collection[str]) -> set[int]:
        """Of some entities, and the neighbours of others, those that have one of these types."""
        rows = (*self._session.among(_TYPES_OF, keys), *self._session.among(_TYPES_AROUND, around))
        return {key for key, own in rows if any(name in types for name in own.split("|"))}

    def entries(
        self, template: str, shelf: str, filed: Collection[int] | None, only_misfits: bool
    ) -> Iterator[tuple[int, int, str, str, str]]:
        """Only a misfit has a `detail`, and any detail is more than a space."""
        given = {"shelf": shelf, "least": " " if only_misfits else ""}
        if filed is None:
            return self._session.stream(_ALL_ENTRIES, predicate=LOG_PREFIX + template, **given)
        return self._session.among(_SOME_ENTRIES, filed, **given)
