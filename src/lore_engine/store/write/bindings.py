"""Writing what is derived from claims: entities, their handles, references and audiences."""

from collections.abc import Collection, Iterator, Sequence

from sqlalchemy import bindparam, case, delete, or_, select, update

from lore_engine.model.claim import Status
from lore_engine.model.secrecy import EVERYBODY, PUBLIC, Audience
from lore_engine.store.rows import EntityRow, Kind, ReferenceRow, Touch
from lore_engine.store.schema import IS_LINK, IS_VALUE, audiences, claims, entities, handles, references
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import WITH_BELIEFS

_c, _r = claims.c, references.c

_AUDIENCE = select(audiences.c.secrets).where(audiences.c.key == bindparam("key"))
# A date that is only believed counts as neither a birth nor a death, but viewers disagree because of it.
_SAID = case((_c.status == Status.CANON.value, _c.predicate), else_="believed")
_STATEMENTS = select(_c.subject, _SAID, _c.value, _c.audience, _c.from_earliest, _c.from_latest).where(
    _c.subject.in_(KEYS),
    IS_VALUE,
    _c.kind.between(Kind.IDENTITY, Kind.EXISTENCE),
    WITH_BELIEFS.admits(claims),
    or_(_c.status == Status.CANON.value, _c.kind == Kind.EXISTENCE),
)
_AUDIENCES = select(audiences)
_HANDLES = select(handles).where(handles.c.handle.in_(KEYS))
_HANDLES_OF = select(handles.c.handle).where(handles.c.entity.in_(KEYS))
_DROP_ENTITIES = delete(entities).where(entities.c.key.in_(KEYS)).returning(*entities.c[EntityRow._fields])
_DROP_HANDLES = delete(handles).where(handles.c.entity.in_(KEYS)).returning(handles.c.handle)
_ANY_REFERENCE = select(_r.key).limit(1)
_REFERENCES = select(references).where(_r.key.in_(KEYS))
_PROBING = [select(references).where(probe.in_(KEYS)) for probe in (_r.probe, _r.short_probe)]
_DROP_REFERENCES = delete(references).where(_r.key.in_(KEYS))
_MOVE_ENDS = [
    update(claims)
    .where(IS_LINK, _c[end] == bindparam("old"), _c[f"{end}_reference"] == bindparam("reference"))
    .values({end: bindparam("new")})
    for end in ("subject", "object")
]
_TOUCH = [_c[name] for name in Touch._fields]
_MADE_THROUGH = [
    select(*_TOUCH).where(
        IS_LINK, _c[end] == bindparam("entity"), _c[f"{end}_reference"] == bindparam("reference")
    )
    for end in ("subject", "object")
]
_GIVEN_TO = select(claims.c.subject_reference).where(claims.c.id.in_(KEYS))
_AS_WRITTEN = (
    select(
        _c.id,
        *(
            select(_r.text).where(_r.key == end).scalar_subquery()
            for end in (_c.subject_reference, _c.object_reference)
        ),
    )
    .select_from(claims)
    .where(_c.id.in_(KEYS))
)
_MOVE_VALUES = (
    update(claims)
    .where(IS_VALUE, _c.subject == bindparam("old"), _c.subject_reference == bindparam("own"))
    .values(subject=bindparam("new"))
    .returning(*_TOUCH)
)


class BindingWriter:
    """Reads and writes the tables that bind written references to entities."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def audience(self, key: int) -> Audience:
        return EVERYBODY if key == PUBLIC else Audience.from_json(self._session.scalar(_AUDIENCE, key=key))

    def audiences(self) -> dict[int, Audience]:
        return {key: Audience.from_json(secrets) for key, secrets in self._session.rows(_AUDIENCES)}

    def intern(self, audience: Audience) -> int:
        key = audience.key
        if key != PUBLIC and self._session.scalar(_AUDIENCE, key=key) is None:
            self._session.insert(audiences, audiences.columns.keys(), [(key, audience.as_json())])
        return key

    def statements(self, keys: Collection[int]) -> Iterator[tuple[int, str, str, int, int, int]]:
        """Returns who canon says these entities are: subject, predicate, value, audience and date bounds."""
        return self._session.among(_STATEMENTS, keys)

    def handles(self, probes: Collection[int]) -> Iterator[tuple[int, int, int]]:
        return self._session.among(_HANDLES, probes)

    def handles_of(self, keys: Collection[int]) -> set[int]:
        return {handle for (handle,) in self._session.among(_HANDLES_OF, keys)}

    def replace_entities(
        self, keys: Collection[int], rows: Sequence[EntityRow], new_handles: Sequence[tuple[int, int, int]]
    ) -> set[int]:
        """Replaces what is derived for these keys, and gives the handles that they had."""
        old_rows = set(map(EntityRow._make, self._session.among(_DROP_ENTITIES, keys)))
        # Where a life is intricate, the row does not tell all that decides who knows of the entity.
        same = {row.key for row in old_rows.intersection(rows) if not row.intricate}
        self._session.written.note_regarded(key for key in keys if key not in same)
        old_handles = {
            handle for (handle,) in self._session.among(_DROP_HANDLES, [row.key for row in old_rows])
        }
        self._session.insert(entities, EntityRow._fields, rows)
        self._session.insert(handles, handles.columns.keys(), new_handles)
        return old_handles

    def references(self, keys: Collection[int]) -> Iterator[ReferenceRow]:
        return map(ReferenceRow._make, self._session.among(_REFERENCES, keys))

    def has_references(self) -> bool:
        return self._session.scalar(_ANY_REFERENCE) is not None

    def references_probing(self, probes: Collection[int]) -> set[ReferenceRow]:
        return {ReferenceRow._make(row) for query in _PROBING for row in self._session.among(query, probes)}

    def add_references(self, rows: Sequence[ReferenceRow]) -> None:
        self._session.insert(references, ReferenceRow._fields, rows)
        self._session.written.note_entities(row.entity for row in rows)

    def as_written(self, links: Collection[int]) -> dict[int, tuple[str, str]]:
        return {link: (subject, target) for link, subject, target in self._session.among(_AS_WRITTEN, links)}

    def given_to(self, values: Collection[int]) -> set[int]:
        """Returns the entities that some values were given to, before any merge moved them."""
        return {own for (own,) in self._session.among(_GIVEN_TO, values)}

    def made_through(self, reference: ReferenceRow) -> list[Touch]:
        wanted = {"entity": reference.entity, "reference": reference.key}
        return [Touch._make(row) for query in _MADE_THROUGH for row in self._session.rows(query, **wanted)]

    def move_values(self, own: int, old: int, new: int) -> list[Touch]:
        """Moves the values that were given to one entity, from where a merge had put them to where it does now."""
        self._session.written.note_entities((old, new))
        return list(map(Touch._make, self._session.rows(_MOVE_VALUES, own=own, old=old, new=new)))

    def rebind(self, changes: Sequence[tuple[ReferenceRow, ReferenceRow]]) -> None:
        """Replaces each old binding with its new one, and moves the claims that were made through it."""
        self._session.run_among(_DROP_REFERENCES, [old.key for old, _ in changes])
        self.add_references([new for _, new in changes])
        self._session.written.note_entities(old.entity for old, _ in changes)
        self._session.written.note_regarded(new.entity for _, new in changes)
        moves = [
            {"reference": old.key, "old": old.entity, "new": new.entity}
            for old, new in changes
            if old.entity != new.entity
        ]
        for statement in _MOVE_ENDS:
            self._session.run_for_each(statement, moves)
