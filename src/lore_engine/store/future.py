"""Counting what lies after the present."""

from collections import Counter

from sqlalchemy import bindparam, case, func, select

from lore_engine.model.claim import ID
from lore_engine.store.rows import Kind
from lore_engine.store.schema import claims
from lore_engine.store.session import Session
from lore_engine.store.sight import EVERYTHING, Lens, Sight, constant
from lore_engine.store.statements import Statement, prebuilt

_c = claims.c
_IN_SETTING = _c.setting == bindparam("setting")
_NOUNS = {
    Kind.RELATION: "facts",
    Kind.PASSAGE: "passages",
    Kind.IMAGE: "images",
    Kind.LOG_ENTRY: "log entries",
}
_DATED = select(func.count(), func.count(case((_c.from_earliest > bindparam("today"), 1)))).where(
    _c.from_label != "", _IN_SETTING, EVERYTHING.admits(claims)
)


def count_dated(session: Session, setting: str, today: int) -> tuple[int, int]:
    """How many claims have a start, and how many of those start after a day."""
    [(dated, later)] = session.rows(_DATED, setting=setting, today=today)
    return dated, later


def count_hidden(session: Session, setting: str, sight: Sight, wider: Sight) -> Counter[str]:
    """What a wider sight sees and this one does not, by kind."""
    return _count_seen(session, setting, wider) - _count_seen(session, setting, sight)


def _count_seen(session: Session, setting: str, sight: Sight) -> Counter[str]:
    seen = Counter[str](entities=0)
    rows = session.rows(_by_kind(sight.lens), setting=setting, **sight.parameters)
    for kind, count, defined, ends in rows:
        seen["entities"] += defined
        if kind != Kind.IDENTITY:
            seen[_NOUNS.get(kind, "other details")] += count
        seen["end dates"] += ends
    return seen


@prebuilt
def _by_kind(lens: Lens) -> Statement:
    has_end = (lens.columns(claims)["until_label"] != "") & (_c.until_label != _c.from_label)
    counts = (
        func.count(),
        func.count(case((_c.predicate == ID, _c.subject)).distinct()),
        func.count(case((has_end, constant(1)))),
    )
    return select(_c.kind, *counts).where(_IN_SETTING, lens.admits(claims)).group_by(_c.kind)
