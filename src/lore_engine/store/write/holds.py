"""What the store remembers of secrets that have gone, and the look-ups by which holds are decided."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select

from lore_engine.model.claim import ALIAS, ID, NAME
from lore_engine.model.hold import HELD_SOURCE
from lore_engine.model.names import key_of
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.dialects import constant
from lore_engine.store.kept import kept_rows
from lore_engine.store.rows import Binding, Kind, ReferenceRow
from lore_engine.store.schema import (
    IS_LINK,
    IS_SECRET_IDENTITY,
    IS_VALUE,
    citations,
    claims,
    dependencies,
    entities,
    lost_names,
    mentions,
    references,
    sources,
    traces,
)
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING, among


class Naming(NamedTuple):
    """An entity's id, name, alias, type or path, as one source gives it."""

    claim: int
    setting: str
    entity: int
    predicate: str
    text: str
    source: str
    audience: int
    """As it would be if its source were not withheld."""
    own_audience: int
    withheld: bool
    source_size: int


class Trace(NamedTuple):
    """The fingerprint of a file that was secret by its path, by which it is recognised under another."""

    name: str
    digest: str
    words: str
    lent: str = ""
    index_note: str = ""
    """The audience that a note has from its Longform index, and that index. Both are stored after the words."""
    """A sample of its words, as hashes with spaces between."""


_c, _r = claims.c, references.c
_CITED = claims.join(citations, citations.c.claim == _c.id)
_IS_OWN = citations.c.source != constant(key_of("source", HELD_SOURCE))
_IS_IDENTITY = IS_VALUE & (_c.kind == constant(Kind.IDENTITY))
_IS_NAME = among(_c.predicate.concat(""), (ID, NAME, ALIAS))
_IS_SECRET = _c.audience != constant(PUBLIC)

_NAMINGS = (
    select(_c.id, _c.setting, _c.subject, _c.predicate, _c.value, sources.c.name)
    .add_columns(func.coalesce(citations.c.withheld, _c.audience), _c.own_audience)
    .add_columns(citations.c.withheld.is_not(None), sources.c.size)
    .select_from(_CITED.join(sources, sources.c.key == citations.c.source))
    .where(_c.subject.in_(KEYS), _IS_IDENTITY, _IS_OWN, EVERYTHING.admits(claims))
)
_SECRET_ENTITIES = select(_c.subject).where(IS_SECRET_IDENTITY, _IS_NAME).distinct()
_SECRETS_NAMED_BY = (
    select(_c.subject)
    .join_from(claims, entities, entities.c.key == _c.subject)
    .where(_c.id.in_(KEYS), _IS_NAME)
    .where(_IS_SECRET | (entities.c.audience != constant(PUBLIC)))
)
_REFERRING = [
    *(select(_c[end], _c.id).where(IS_LINK, _c[end].in_(KEYS)) for end in ("subject", "object")),
    select(_c.subject, _c.id).select_from(_CITED).where(IS_VALUE, _c.subject.in_(KEYS), _IS_OWN),
    select(_r.entity, mentions.c.claim)
    .join_from(references, mentions, mentions.c.reference == _r.key)
    .where(_r.entity.in_(KEYS)),
]
_HELD_IN_PUBLIC = (
    select(_c.id)
    .select_from(_CITED)
    .where(_c.subject == bindparam("entity"), _IS_IDENTITY, ~_IS_OWN, ~_IS_SECRET)
).where(_c.predicate.concat("") == ID)
_SECRET_REFERENCES = (
    select(_r.entity, _r.key)
    .select_from(_CITED.join(references, _r.entity == _c.subject))
    .where(
        _c.subject.in_(KEYS),
        IS_SECRET_IDENTITY,
        _IS_NAME,
        _IS_OWN,
        func.coalesce(citations.c.withheld, _c.audience) != constant(PUBLIC),
    )
    .where(
        _r.binding == constant(Binding.BOUND),
        (_c.predicate.concat("") == ID) | (_r.audience != constant(PUBLIC)),
    )
    .distinct()
)
_KEY_AND_SOURCE = select(citations.c.key, sources.c.name).select_from(
    _CITED.join(sources, sources.c.key == citations.c.source)
)
_MADE_THROUGH = [
    *(
        _KEY_AND_SOURCE.where(
            IS_LINK, _c[end] == bindparam("entity"), _c[f"{end}_reference"] == bindparam("reference")
        )
        for end in ("subject", "object")
    ),
    _KEY_AND_SOURCE.where(
        _c.id.in_(select(mentions.c.claim).where(mentions.c.reference == bindparam("reference")))
    ),
]
_REFERENCES_TO = select(_r.entity, _r.text).where(_r.entity.in_(KEYS))
_ENTRIES = (
    select(_c.id)
    .limit(1)
    .where(
        _c.predicate == bindparam("predicate"),
        _c.kind == constant(Kind.LOG_ENTRY),
        _c.value.contains(bindparam("text")),
    )
)
_DERIVED_SECRETS = (
    select(citations.c.key, _c.audience)
    .select_from(_CITED)
    .where(citations.c.source.in_(select(sources.c.key).where(sources.c.file == JOURNAL_FILE)))
    .where(_c.own_audience != constant(PUBLIC), _IS_SECRET, _c.added.in_(select(dependencies.c.revision)))
)
_TRACE_COLUMNS = ("name", "digest", "words")
_TRACES = select(*(traces.c[name] for name in _TRACE_COLUMNS))
_DROP_TRACES = delete(traces).where(traces.c.key.in_(KEYS))
_LOST = select(lost_names.c.key, lost_names.c.text).order_by(lost_names.c.key)
_DROP_LOST = delete(lost_names).where(lost_names.c.key.in_(KEYS))


class Namings:
    """Reads the names of entities, secret ones included. Held names are left out."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def of(self, entity_keys: Collection[int]) -> list[Naming]:
        return sorted(map(Naming._make, self._session.among(_NAMINGS, entity_keys)))

    def with_secrets(self, claim_ids: Collection[int] | None = None) -> set[int]:
        """Returns the entities that are secret or have a secret name: all, or those that these claims name."""
        if claim_ids is None:
            return {key for (key,) in self._session.rows(_SECRET_ENTITIES)}
        return {key for (key,) in self._session.among(_SECRETS_NAMED_BY, claim_ids)}

    def referring_to(self, entity_keys: Collection[int]) -> Iterator[tuple[int, int]]:
        """Yields an entity's key with each claim that links it, mentions it or gives it a value."""
        for statement in _REFERRING:
            yield from self._session.among(statement, entity_keys)

    def is_held_in_public(self, entity: int) -> bool:
        """Whether a held name defines this entity, and a reveal has opened it to all."""
        return self._session.scalar(_HELD_IN_PUBLIC, entity=entity) is not None

    def secret_references(self) -> set[int]:
        """Returns the keys of the references that mean just one entity, which is secret or so named in secret."""
        return set(chain(*kept_rows(self._session, _secret_references).values()))

    def made_through(self, reference: ReferenceRow) -> Iterator[tuple[int, str]]:
        """Yields the key and source of each claim that links or mentions by a reference."""
        for statement in _MADE_THROUGH:
            yield from self._session.rows(statement, entity=reference.entity, reference=reference.key)

    def references_to(self, entity_keys: Collection[int]) -> list[tuple[int, str]]:
        return list(self._session.among(_REFERENCES_TO, entity_keys))

    def is_in_log(self, predicate: str, text: str) -> bool:
        return self._session.scalar(_ENTRIES, predicate=predicate, text=text) is not None


def _secret_references(session: Session, among: Collection[int] | None) -> Iterator[tuple[int, int]]:
    return session.among(_SECRET_REFERENCES, Namings(session).with_secrets() if among is None else among)


class Remembered:
    """Reads and writes the traces of files, and the lost names."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def derived_secrets(self) -> dict[int, int]:
        """Returns the audience of each secret claim that may owe it to an origin, by the claim's key."""
        return dict(self._session.rows(_DERIVED_SECRETS))

    def traces(self) -> dict[str, Trace]:
        rows = sorted(self._session.rows(_TRACES))
        return {name: Trace(name, digest, *rest.split("\n", 2)) for name, digest, rest in rows}

    def put_traces(self, rows: Sequence[Trace]) -> None:
        self.drop_traces([row.name for row in rows])
        stored = [(key_of(row.name), row.name, row.digest, "\n".join(row[2:]).rstrip("\n")) for row in rows]
        self._session.insert(traces, ("key", *_TRACE_COLUMNS), stored)

    def drop_traces(self, names: Collection[str]) -> None:
        self._session.run_among(_DROP_TRACES, list(map(key_of, names)))

    def lost_names(self) -> dict[int, str]:
        """Returns each as JSON, by its key."""
        return dict(self._session.rows(_LOST))

    def put_lost_names(self, texts: dict[int, str]) -> None:
        self.drop_lost_names(texts)
        self._session.insert(lost_names, ("key", "text"), list(texts.items()))

    def drop_lost_names(self, keys: Collection[int]) -> None:
        self._session.run_among(_DROP_LOST, keys)
