"""Counts what the store holds: by kind, by secrecy, and by whether it lies after the present."""

from collections import Counter
from collections.abc import Collection

from sqlalchemy import bindparam, case, func, select

from lore_engine.model.census import Census, DateCount
from lore_engine.model.claim import ID, PASSAGE, PATH
from lore_engine.model.config import Config
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.dialects import constant
from lore_engine.store.moments import is_unplaced
from lore_engine.store.read.statements import Statement, prebuilt
from lore_engine.store.rows import Kind
from lore_engine.store.schema import citations, claims, entities
from lore_engine.store.session import KEYS, Session
from lore_engine.store.visibility import EVERYTHING, Visibility, VisibilityMode

_c = claims.c
_IN_SETTING = _c.setting == bindparam("setting")
NOUNS = {
    Kind.RELATION: "facts",
    Kind.PASSAGE: "passages",
    Kind.IMAGE: "images",
    Kind.LOG_ENTRY: "log entries",
}
_DATED = select(func.count(), func.count(case((_c.from_earliest > bindparam("today"), 1)))).where(
    _c.from_label != "", _c.kind != constant(Kind.SCENE), _IN_SETTING, EVERYTHING.admits(claims)
)
_UNPLACED = (
    select(_c.from_label, func.count())
    .where(
        is_unplaced(claims, "from"), _c.kind != constant(Kind.SCENE), _IN_SETTING, EVERYTHING.admits(claims)
    )
    .group_by(_c.from_label)
)

_e = entities.c
_ENTITIES = select(_e.types, _e.audience, func.count()).group_by(_e.types, _e.audience)
_PASSAGES = (
    select(_c.audience, _e.audience, func.count())
    .outerjoin(entities, _e.key == _c.subject)  # A chapter's passages belong to no entity.
    .where(_c.predicate == PASSAGE, _c.retracted == 0)
    .group_by(_c.audience, _e.audience)
)
_UNTYPED = select(_c.value).join(entities, _e.key == _c.subject).where(_c.predicate == PATH, _e.types == "")
_RELATIONS = (
    select(_c.predicate, func.count())
    .select_from(citations.join(claims, _c.id == citations.c.claim))
    .where(citations.c.source.in_(KEYS), _c.kind == Kind.RELATION)
    .group_by(_c.predicate)
)


def count_dated(session: Session, setting: str, today: int) -> tuple[int, int]:
    """How many claims have a start, and how many of those start after a day."""
    [(dated, later)] = session.rows(_DATED, setting=setting, today=today)
    return dated, later


def starts_by_moment(session: Session, setting: str) -> dict[str, int]:
    """Returns how many claims start at each text that has no bounds."""
    return dict(session.rows(_UNPLACED, setting=setting))


def count_hidden(session: Session, setting: str, visibility: Visibility, wider: Visibility) -> Counter[str]:
    """Counts, by kind, what `wider` admits and `visibility` does not."""
    return _count_seen(session, setting, wider) - _count_seen(session, setting, visibility)


def _count_seen(session: Session, setting: str, visibility: Visibility) -> Counter[str]:
    seen = Counter[str](entities=0)
    rows = session.rows(_by_kind(visibility.mode), setting=setting, **visibility.parameters)
    for kind, count, defined, ends in rows:
        seen["entities"] += defined
        if kind not in (Kind.IDENTITY, Kind.SCENE):
            seen[NOUNS.get(kind, "other details")] += count
        seen["end dates"] += ends if kind != Kind.SCENE else 0
    return seen


@prebuilt
def _by_kind(mode: VisibilityMode) -> Statement:
    has_end = (mode.columns(claims)["until_label"] != "") & (_c.until_label != _c.from_label)
    counts = (
        func.count(),
        func.count(case((_c.predicate == ID, _c.subject)).distinct()),
        func.count(case((has_end, constant(1)))),
    )
    return select(_c.kind, *counts).where(_IN_SETTING, mode.admits(claims)).group_by(_c.kind)


def take_census(
    session: Session, notes: Collection[int], config: Config, dates: dict[str, DateCount]
) -> Census:
    """Counts the whole store. `notes` are the keys of the sources that are notes."""
    types: Counter[str] = Counter()
    secret_entities = 0
    for names, audience, count in session.rows(_ENTITIES):
        types[names.replace("|", " and ")] += count
        secret_entities += count if audience != PUBLIC else 0
    passages = session.rows(_PASSAGES)
    keys: Counter[str] = Counter()
    for relation, count in session.among(_RELATIONS, notes):
        if not config.ontology.relation(relation)[0].declared:
            keys[relation.lower()] += count
    return Census(
        types,
        secret_entities,
        sum(count for _, _, count in passages),
        sum(count for own, owners, count in passages if own != PUBLIC or owners not in (None, PUBLIC)),
        sorted(path for (path,) in session.rows(_UNTYPED)),
        keys,
        dates,
    )
