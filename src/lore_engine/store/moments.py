"""The moments that claims are dated by: their table, and what a viewer's place in the story adds to a filter.

A claim keeps a moment as written, with unknown bounds, since those differ from viewer to viewer. Python works
out which moments a viewer has reached, and SQL is given the answer as a text with two digits for each.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    FromClause,
    Integer,
    Text,
    and_,
    bindparam,
    case,
    cast,
    func,
    or_,
    select,
)

from lore_engine.model.template import real_setting
from lore_engine.store.dialects import Listed, constant
from lore_engine.store.rows import IS_MOMENT
from lore_engine.store.schema import claims, moments
from lore_engine.store.session import Session
from lore_engine.time.date import BEGINNING, END

# A moment's stage, for one viewer. One that they have reached has a lower number: how many of their
# memberships may have ended before it.
DOUBTFUL, UNREAD, TO_COME = 97, 98, 99

_DAY_WIDTH = 20
_ALL = select(moments.c.text, moments.c.id)
_c = claims.c
_TEXTS = select(moments.c.text).where(moments.c.id.in_(Listed("moments")))
_IS_DATED_BY = and_(
    _c.approximate >= constant(IS_MOMENT), or_(_c.from_label.in_(_TEXTS), _c.until_label.in_(_TEXTS))
)
_DATED_BY = select(_c.id, _c.from_label, _c.until_label, _c.audience, _c.setting).where(
    _c.retracted == constant(0), or_(_IS_DATED_BY, _c.audience.in_(Listed("audiences")))
)


def stored_moments(session: Session) -> dict[str, int]:
    """Returns the number of each moment that a claim has ever been dated by, in any setting."""
    return dict(session.rows(_ALL))


def add_moments(session: Session, texts: Collection[str]) -> None:
    known = stored_moments(session) if texts else {}
    new = sorted(set(texts) - known.keys())
    if new:
        session.insert(moments, ["id", "text"], list(enumerate(new, len(known) + 1)))


def claims_dated_by(
    session: Session, setting: str, texts: Collection[str], audiences: Collection[int]
) -> list[tuple[int, str, str, int]]:
    """Returns the id, dates and audience of each claim that is meant to have one of these moments, or audiences."""
    numbers = [number for text, number in stored_moments(session).items() if text in texts]
    given = {"moments": json.dumps(numbers), "audiences": json.dumps(list(audiences))}
    return [row[:-1] for row in session.rows(_DATED_BY, **given) if real_setting(row[-1]) == setting]


class StoryLimits(NamedTuple):
    """What a viewer's place in the story hides from them."""

    stages: Mapping[int, int]
    """By each moment's number."""
    stage_days: Sequence[int]
    """For each stage that has been reached, the day that stands for it beside the last days of memberships."""
    heard: Collection[int] = ()
    """The audiences whose secrets the viewer has learned in a scene. Those need only not lie in the future."""
    latest_today: int = END
    unborn: Collection[int] = ()
    met: Collection[int] = ()
    """The entities that have been in a scene, and so exist whatever their dates leave open."""
    readable: Collection[int] = ()
    """The passages of scenes that the viewer may read."""
    nobody: int = 0
    """The key of the owner of all such passages."""
    lived: Collection[int] = ()
    """The claims of the sessions that are over for the viewer, whatever day those are dated."""

    @property
    def parameters(self) -> dict[str, Any]:
        days = dict(enumerate(self.stage_days)) | {UNREAD: BEGINNING}
        lists = {
            name: json.dumps(sorted(getattr(self, name)))
            for name in ("heard", "unborn", "met", "readable", "lived")
        }
        return lists | {
            "stages": "".join(f"{self.stages[number]:02}" for number in range(1, len(self.stages) + 1)),
            "stage_days": "".join(f"{days.get(stage, END):{_DAY_WIDTH}}" for stage in range(TO_COME + 1)),
            "latest_today": self.latest_today,
            "nobody": self.nobody,
        }


def is_unplaced(claim: FromClause, end: str) -> ColumnElement[bool]:
    """Whether a claim's `from` or `until` has no bounds: it is a moment, unknown, or unreadable."""
    c = claim.c
    return and_(c[f"{end}_earliest"] == constant(BEGINNING), c[f"{end}_latest"] == constant(END))


def stage(claim: FromClause, end: str, whose: str) -> ColumnElement[int]:
    """The stage of a claim's `from` or `until`. NULL unless that is a moment."""
    known = moments.alias()
    digits = _piece(whose + "stages", known.c.id - constant(1), 2)
    found = select(cast(digits, Integer)).where(known.c.text == claim.c[f"{end}_label"])
    return case((is_unplaced(claim, end), found.correlate_except(known).scalar_subquery()))


def stage_day(claim: FromClause, whose: str) -> ColumnElement[int]:
    """The day that stands for the start of a claim. NULL unless that is a moment."""
    return cast(_piece(whose + "stage_days", stage(claim, "from", whose), _DAY_WIDTH), BigInteger)


def _piece(parameter: str, place: ColumnElement[int], width: int) -> ColumnElement[str]:
    return func.substr(
        cast(bindparam(parameter), Text), place * constant(width) + constant(1), constant(width)
    )
