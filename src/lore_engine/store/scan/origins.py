"""The reads that find a derived claim's origin, and the `dependencies` table, which says when to read again."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, union_all, update

from lore_engine.model.claim import ITEMS_PER_LINE, Status
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.dialects import constant
from lore_engine.store.rows import Kind
from lore_engine.store.schema import (
    IS_LINK,
    IS_VALUE,
    POSITION,
    citations,
    claims,
    dependencies,
    entities,
    mentions,
    references,
    sources,
)
from lore_engine.store.session import KEYS, Session

_c, _d, _m, _r = claims.c, dependencies.c, mentions.c, references.c


class StoredClaim(NamedTuple):
    """A claim with its citation, whether or not it is canon."""

    key: int
    source: int
    position: int
    id: int
    setting: str
    kind: int
    predicate: str
    subject: int
    object: int
    value: str
    detail: str
    from_label: str
    from_earliest: int
    from_latest: int
    until_label: str
    added: int
    retracted: int
    status: int
    own_audience: int
    audience: int

    @property
    def is_belief(self) -> bool:
        return bool(self.status & Status.BELIEF)

    @property
    def is_unaccepted(self) -> bool:
        return bool(self.status & (Status.PROPOSED | Status.REJECTED))


class Reference(NamedTuple):
    """A reference that a claim is written through, or that its text mentions."""

    claim: int
    key: int
    entity: int
    audience: int
    part: int
    """Not 0 where the text has only a part of the name, which other references may share."""


_CLAIMS = select(citations.c.key, citations.c.source, POSITION, *_c[StoredClaim._fields[3:]]).join_from(
    claims, citations, citations.c.claim == _c.id
)
_PREDICATE = _c.predicate.concat("") == bindparam("predicate")
_BY_ID = _CLAIMS.where(_c.id.in_(KEYS))
_IDS = select(_c.id).where(_c.setting == bindparam("setting"))
_TEXTS = select(_c.id, _c.value).where(_c.setting == bindparam("setting"), _c.kind == constant(Kind.PASSAGE))
_OF_SOURCE = _CLAIMS.where(citations.c.source == bindparam("owner"))
_OF_KIND = _OF_SOURCE.where(_c.kind + constant(0) == bindparam("kind"))
_ON_LINE = _OF_SOURCE.where(POSITION.between(bindparam("first"), bindparam("last")))
_OWN_AUDIENCES = _OF_SOURCE.with_only_columns(_c.own_audience).distinct()
_VALUES = _CLAIMS.where(IS_VALUE, _c.subject == bindparam("subject"), _PREDICATE)
_IDENTITY = _CLAIMS.where(IS_VALUE, _c.subject == bindparam("subject"), _c.kind == constant(Kind.IDENTITY))
_LINKS = _CLAIMS.where(
    IS_LINK, _c.subject == bindparam("subject"), _c.object + constant(0) == bindparam("target"), _PREDICATE
)
_ABOUT = union_all(
    _CLAIMS.where(IS_VALUE, _c.subject == bindparam("entity")),
    *(_CLAIMS.where(IS_LINK, end == bindparam("entity")) for end in (_c.subject, _c.object)),
)
_REFERENCE = _r.key, _r.entity, _r.audience
_WRITTEN = [
    select(_c.id, *_REFERENCE, constant(0)).where(_c.id.in_(KEYS), IS_LINK, _r.key == end)
    for end in (_c.subject_reference, _c.object_reference)
]
_MENTIONED = select(_m.claim, *_REFERENCE, _m.part).where(
    _m.claim.in_(KEYS), _m.field == "", _r.key == _m.reference
)
_REFERENCES = union_all(*_WRITTEN, _MENTIONED)
_ENTITIES = select(entities.c.key, entities.c.audience).where(entities.c.key.in_(KEYS))
_MENTIONING = select(_m.claim).where(_m.reference == _r.key, _r.entity == bindparam("entity"))
_SOURCES_OF = select(citations.c.source).where(citations.c.claim.in_(KEYS)).distinct()
_FILES = select(sources.c.key, sources.c.name).where(sources.c.file != JOURNAL_FILE)
_FILES_AMONG = _FILES.where(sources.c.key.in_(KEYS))
_FILES_LIKE = _FILES.where(func.lower(sources.c.name).like(bindparam("pattern")))
_SET_OWN = update(claims).where(_c.id == bindparam("claim"))

_ANY_DEPENDENT = select(_d.revision).limit(1)
_DEPENDENTS = select(_d.revision).distinct()
_DEPENDING_ON = _DEPENDENTS.where(_d.key.in_(KEYS))
_DEPENDENCIES = select(_d.key).where(_d.revision == bindparam("revision"))
_FORGET = delete(dependencies).where(_d.revision == bindparam("revision"))


class Origins:
    """Unfiltered look-ups of the claims that a derived claim may come from."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def by_id(self, claim_ids: Collection[int]) -> list[StoredClaim]:
        return list(map(StoredClaim._make, self._session.among(_BY_ID, claim_ids)))

    def ids_in(self, setting: str) -> list[int]:
        return [claim for (claim,) in self._session.rows(_IDS, setting=setting)]

    def texts_in(self, setting: str) -> Iterator[tuple[int, str]]:
        """Yields the id and text of every passage."""
        return ((claim, text) for claim, text in self._session.stream(_TEXTS, setting=setting))

    def of_source(self, source: int) -> Iterator[StoredClaim]:
        return map(StoredClaim._make, self._session.stream(_OF_SOURCE, owner=source))

    def of_kind(self, source: int, kind: Kind) -> list[StoredClaim]:
        return sorted(map(StoredClaim._make, self._session.rows(_OF_KIND, owner=source, kind=kind.value)))

    def on_line(self, source: int, line: int) -> list[StoredClaim]:
        first, last = line * ITEMS_PER_LINE, (line + 1) * ITEMS_PER_LINE - 1
        return list(
            map(StoredClaim._make, self._session.rows(_ON_LINE, owner=source, first=first, last=last))
        )

    def own_audiences(self, source: int) -> set[int]:
        return {audience for (audience,) in self._session.rows(_OWN_AUDIENCES, owner=source)}

    def values(self, subject: int, predicate: str) -> list[StoredClaim]:
        return list(map(StoredClaim._make, self._session.rows(_VALUES, subject=subject, predicate=predicate)))

    def identity(self, subject: int) -> list[StoredClaim]:
        """Returns an entity's definitions, names, types and paths."""
        return list(map(StoredClaim._make, self._session.rows(_IDENTITY, subject=subject)))

    def about(self, entity: int) -> list[StoredClaim]:
        """Returns an entity's values and passages, and the links that have it at either end."""
        return list(map(StoredClaim._make, self._session.rows(_ABOUT, entity=entity)))

    def links(self, subject: int, predicate: str, target: int) -> list[StoredClaim]:
        rows = self._session.rows(_LINKS, subject=subject, predicate=predicate, target=target)
        return list(map(StoredClaim._make, rows))

    def references(self, claim_ids: Collection[int]) -> Iterator[Reference]:
        return map(Reference._make, self._session.among(_REFERENCES, claim_ids))

    def entity_audiences(self, keys: Collection[int]) -> dict[int, int]:
        """Returns the audience of each of these entities that is defined."""
        return dict(self._session.among(_ENTITIES, keys))

    def mentioning(self, entity: int) -> set[int]:
        return {claim for (claim,) in self._session.rows(_MENTIONING, entity=entity)}

    def sources_of(self, claim_ids: Collection[int]) -> set[int]:
        return {source for (source,) in self._session.among(_SOURCES_OF, claim_ids)}

    def files(self, keys: Collection[int]) -> dict[int, str]:
        """Returns the name of each of these sources that is a file or an upload."""
        return dict(self._session.among(_FILES_AMONG, keys))

    def files_with(self, letters: str) -> dict[int, str]:
        """Returns the files whose names hold these lower-case ASCII letters and digits, by their keys."""
        return dict(self._session.rows(_FILES_LIKE, pattern=f"%{letters}%"))

    def set_own_audiences(self, audiences: Mapping[int, int]) -> None:
        values = [{"claim": claim, "own_audience": audience} for claim, audience in audiences.items()]
        self._session.run_for_each(_SET_OWN, values)


class Dependencies:
    """For each revision that derives claims, the keys of whatever was read to work out their secrecy."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def any(self) -> bool:
        return self._session.scalar(_ANY_DEPENDENT) is not None

    def dependents(self, keys: Collection[int] | None) -> set[int]:
        """Returns the revisions that depend on one of these keys; for None, on anything."""
        rows = self._session.rows(_DEPENDENTS) if keys is None else self._session.among(_DEPENDING_ON, keys)
        return {revision for (revision,) in rows}

    def of(self, revision: int) -> set[int]:
        return {key for (key,) in self._session.rows(_DEPENDENCIES, revision=revision)}

    def replace(self, revision: int, keys: Collection[int]) -> None:
        self._session.run(_FORGET, revision=revision)
        self._session.insert(dependencies, ("key", "revision"), [(key, revision) for key in keys])
