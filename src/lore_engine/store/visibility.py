"""What one viewer may read, as a condition on claims. Nothing else decides it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    FromClause,
    and_,
    bindparam,
    case,
    exists,
    false,
    func,
    literal_column,
    or_,
    select,
    true,
)

from lore_engine.model.claim import BIRTHS, DEATHS, TIER, TYPE, Status
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.dialects import Listed, at_most, constant
from lore_engine.store.moments import DOUBTFUL, TO_COME, UNREAD, StoryLimits, stage, stage_day
from lore_engine.store.rows import IS_MOMENT, Kind
from lore_engine.store.schema import claims, entities, mentions, references
from lore_engine.time.date import BEGINNING, END

_OUTER = "outer_"
"""Begins the names of the outer viewer's parameters."""


class VisibilityMode(NamedTuple):
    """Flags that choose the SQL visibility filter. Statements are cached for each combination."""

    restricted: bool = False
    beliefs: bool = False
    timed: bool = False
    lenient: bool = False
    """As for a `Clock`: a date that may or may not have passed counts as past."""
    outer: "VisibilityMode | None" = None
    """The mode of a restricted viewer who is asking as a character. It must admit a claim too."""
    needing_existence: tuple[frozenset[str], frozenset[str]] = (frozenset(), frozenset())
    """The relations that show their subject to have existed at their dates, and those that show their object."""
    storied: bool = False
    """Whether claims may be dated by moments, so that `StoryLimits` apply."""
    in_scenes: bool = False
    """Whether the text of scenes is open only as those limits list it."""
    tierless: frozenset[str] | None = None
    """The types whose `tier` is left out, as it is on memberships and the untyped. None leaves all in."""

    def admits(self, claim: FromClause) -> ColumnElement[bool]:
        status = Status.BELIEF if self.beliefs else Status.CANON
        conditions = [claim.c.retracted == constant(0), claim.c.status <= constant(status)]
        if self.restricted:
            conditions.append(self._knows(claim, ""))
        if self.tierless is not None:
            conditions.append(~self._is_tier(claim, self.tierless))
        if self.outer:
            conditions.append(self.outer._knows(claim, _OUTER))
        return and_(*conditions)

    def withholds(self, mention: FromClause, claim: FromClause) -> ColumnElement[bool]:
        """Whether a claim's mention is of something that the viewer may not know."""
        modes = [(self, ""), *([(self.outer, _OUTER)] if self.outer else [])]
        return or_(*(mode._is_unknown(mention, mode._begun(claim, whose), whose) for mode, whose in modes))

    def columns(self, claim: FromClause) -> Mapping[str, ColumnElement[Any]]:
        """A claim's columns, in which an end that is still to come looks like no end."""
        c = dict(claim.c.items())
        if not self.timed:
            return c
        to_come = ~self._has_reached(claim, "until", "")
        open_end = {
            "until_label": literal_column("''"),
            "until_earliest": constant(END),
            "until_latest": constant(END),
            "approximate": c["approximate"].bitwise_and(constant(1 | IS_MOMENT)),
        }
        return c | {name: case((to_come, value), else_=c[name]) for name, value in open_end.items()}

    def _is_tier(self, claim: FromClause, types: frozenset[str]) -> ColumnElement[bool]:
        """Whether a claim is a character's tier. Only types that the viewer can surely see decide that."""
        typing = claims.alias()
        t = typing.c
        is_character = select(func.max(case((among(t.value, types), constant(1)), else_=constant(0)))).where(
            t.subject == claim.c.subject,
            t.object.is_(None),
            among(t.predicate.concat(literal_column("''")), [TYPE]),
            t.from_label == literal_column("''"),
            t.retracted == constant(0),
            t.status == constant(Status.CANON),
            *(_is_in(t.audience, whose) for whose in ("", _OUTER)[: 2 if self.outer else 1]),
        )
        return and_(
            claim.c.kind == constant(Kind.PROPERTY),
            among(func.lower(claim.c.predicate), [TIER]),
            func.coalesce(is_character.correlate_except(typing).scalar_subquery(), constant(1))
            == constant(1),
        )

    def _knows(self, claim: FromClause, whose: str) -> ColumnElement[bool]:
        known = self._may_know(claim, whose)
        return and_(known, ~self._is_outlived(claim, whose)) if self.timed else known

    def _is_outlived(self, end: FromClause, whose: str) -> ColumnElement[bool]:
        """Whether a claim is an entity's undated or vague end, and the entity is known to last beyond today."""
        today, entity = bindparam(whose + "today", type_=end.c.from_latest.type), end.c.subject
        sign, child = claims.alias(), entities.alias()
        s, (subjects, objects) = sign.c, self.needing_existence
        predicate = s.predicate.concat(literal_column("''"))
        is_later = or_(
            s.from_earliest > today, and_(s.until_earliest > today, s.until_earliest < constant(END))
        )
        if self.storied:
            is_later = or_(
                is_later, *(stage(sign, end, whose) == constant(TO_COME) for end in ("from", "until"))
            )
        is_link = s.object.is_not(None)
        is_value = and_(s.object.is_(None), s.kind.between(constant(Kind.IDENTITY), constant(Kind.PROPERTY)))
        born_later = exists().where(child.c.key == s.object, child.c.born_earliest > today)
        shown_by_link = or_(
            and_(is_later, among(predicate, subjects)),
            and_(among(predicate, ["PARENT_OF"]), born_later.correlate_except(child)),
        )
        signs = or_(
            and_(is_value, s.subject == entity, is_later),
            and_(is_link, s.subject == entity, shown_by_link),
            and_(is_link, s.object == entity, is_later, among(predicate, objects)),
        )
        # A sign that is secret as well as future does not count, or the missing end would betray it.
        party, name = entities.alias(), references.alias()
        secret_party = exists().where(
            party.c.key.in_([s.subject, s.object]), party.c.key != entity, ~_is_in(party.c.audience, whose)
        )
        secret_name = exists().where(
            name.c.key.in_([s.subject_reference, s.object_reference]), ~_is_in(name.c.audience, whose)
        )
        lasts = exists().where(
            signs,
            s.retracted == constant(0),
            s.status == constant(Status.CANON),
            _is_in(s.audience, whose),
            ~secret_party.correlate_except(party),
            ~secret_name.correlate_except(name),
        )
        return and_(
            end.c.kind == constant(Kind.EXISTENCE),
            end.c.from_latest > today,
            func.coalesce(stage(end, "from", whose), constant(UNREAD)) == constant(UNREAD)
            if self.storied
            else true(),
            among(end.c.predicate, DEATHS),
            lasts.correlate_except(sign),
        )

    def _may_know(self, claim: FromClause, whose: str) -> ColumnElement[bool]:
        c, name = claim.c, references.alias()
        begun = self._begun(claim, whose)
        hidden_name = exists().where(
            name.c.key.in_([c.subject_reference, c.object_reference]), ~_open(name.c.audience, begun, whose)
        )
        told = or_(and_(_open(c.audience, begun, whose), ~hidden_name), c.id.in_(Listed(whose + "own")))
        is_exempt = or_(c.kind == constant(Kind.IDENTITY), c.kind == constant(Kind.LOG_ENTRY))
        discreet = or_(is_exempt, ~self._mentions_the_hidden(claim, begun, whose))
        known = [
            self._has_started(claim, whose),
            told,
            ~self._any_hidden([c.subject, c.object], whose),
            discreet,
        ]
        if self.in_scenes:
            is_story = and_(c.kind == constant(Kind.PASSAGE), c.subject == bindparam(whose + "nobody"))
            known.insert(0, or_(~is_story, c.id.in_(Listed(whose + "readable"))))
        return and_(*known)

    def _begun(self, claim: FromClause, whose: str) -> ColumnElement[int]:
        """Returns the day that decides whether a former member knows a claim."""
        day = self._day(claim.c.from_earliest, claim.c.from_latest)
        return func.coalesce(stage_day(claim, whose), day) if self.storied else day

    def _has_started(self, claim: FromClause, whose: str) -> ColumnElement[bool]:
        reached = self._has_reached(claim, "from", whose)
        if not (self.storied and self.timed):
            return reached
        heard = and_(
            claim.c.audience.in_(Listed(whose + "heard")),
            claim.c.from_earliest <= bindparam(whose + "latest_today"),
            func.coalesce(stage(claim, "from", whose), constant(0)) < constant(TO_COME),
        )
        return or_(reached, heard, claim.c.id.in_(Listed(whose + "lived")))

    def _has_reached(self, claim: FromClause, end: str, whose: str) -> ColumnElement[bool]:
        """Whether a claim's `from` or `until` has come."""
        by_day = self._has_come(self._day(claim.c[f"{end}_earliest"], claim.c[f"{end}_latest"]), whose)
        if not (self.storied and self.timed):
            return by_day
        own = func.coalesce(stage(claim, end, whose), constant(0))
        is_just_text = and_(claim.c.approximate < constant(IS_MOMENT), own == constant(UNREAD))
        return and_(by_day, or_(own < constant(DOUBTFUL), is_just_text))

    def _any_hidden(self, keys: list[Any], whose: str) -> ColumnElement[bool]:
        party = entities.alias()
        born = self._birthday(party)
        is_born = self._has_come(born, whose)
        if self.storied:
            is_met, is_unborn = (party.c.key.in_(Listed(whose + name)) for name in ("met", "unborn"))
            is_born = and_(or_(is_born, is_met), ~is_unborn)
        hidden = exists().where(
            party.c.key.in_(keys),
            ~and_(_open(party.c.audience, born, whose), is_born),
            party.c.key.not_in(Listed(whose + "familiar")),
        )
        return hidden.correlate_except(party)

    def _mentions_the_hidden(
        self, claim: FromClause, begun: ColumnElement[int], whose: str
    ) -> ColumnElement[bool]:
        mention = mentions.alias()
        of_claim = mention.c.claim == claim.c.id, mention.c.field == literal_column("''")
        return exists().where(*of_claim, self._is_unknown(mention, begun, whose))

    def _is_unknown(self, mention: FromClause, begun: ColumnElement[int], whose: str) -> ColumnElement[bool]:
        """Whether the viewer may not know a mention. For a part of a name, knowing any name with it is enough."""
        meant, name = mentions.alias(), references.alias()
        known = exists().where(
            *(meant.c[column] == mention.c[column] for column in ("claim", "part", "field")),
            or_(mention.c.part != constant(0), meant.c.reference == mention.c.reference),
            name.c.key == meant.c.reference,
            _open(name.c.audience, begun, whose),
            ~self._any_hidden([name.c.entity], whose),
        )
        return ~known.correlate_except(meant, name)

    def _birthday(self, party: FromClause) -> ColumnElement[int]:
        born = self._day(party.c.born_earliest, party.c.born_latest)
        if not self.outer:
            return born
        # Only public births count here: by asking about one year after another, a viewer could date a secret one.
        birth = claims.alias().c
        public = select(func.min(self._day(birth.from_earliest, birth.from_latest))).where(
            birth.subject == party.c.key,
            birth.object.is_(None),
            among(birth.predicate.concat(literal_column("''")), BIRTHS),
            birth.audience == constant(PUBLIC),
            birth.status == constant(Status.CANON),
            birth.retracted == constant(0),
        )
        earliest = func.coalesce(public.correlate(party).scalar_subquery(), constant(BEGINNING))
        return case((party.c.intricate == constant(0), born), else_=earliest)

    def _day(self, earliest: ColumnElement[int], latest: ColumnElement[int]) -> ColumnElement[int]:
        """Returns the day from which a date counts as past."""
        return earliest if self.lenient else case((latest == constant(END), earliest), else_=latest)

    def _has_come(self, day: ColumnElement[int], whose: str) -> ColumnElement[bool]:
        return day <= bindparam(whose + "today") if self.timed else true()


@dataclass(frozen=True)
class Visibility:
    """Which claims one viewer may read: a mode, and the values of its SQL parameters."""

    mode: VisibilityMode = field(default_factory=VisibilityMode)
    audiences: Mapping[int, int] = field(default_factory=dict)
    """The audiences that the viewer is in, each with the last day on which what it hides may have begun."""
    today: int = END
    familiar: frozenset[int] = frozenset()
    """Entities that the viewer knows, however secret: themselves and their factions."""
    own: frozenset[int] = frozenset()
    """The claims that define those, and their own memberships."""
    undefined: Mapping[int, str] = field(default_factory=dict)
    """The ids of familiar placeholders, which no visible claim may happen to mention."""
    outer: "Visibility | None" = None
    story: StoryLimits | None = None

    def admits(self, claim: FromClause) -> ColumnElement[bool]:
        return self.mode.admits(claim)

    def with_tiers(self) -> "Visibility":
        return replace(self, mode=self.mode._replace(tierless=None))

    def within(self, outer: "Visibility") -> "Visibility":
        """Returns the visibility of what both this viewer and `outer` may read."""
        if not outer.mode.restricted:
            return self
        timed = [mode for mode in (self.mode, outer.mode) if mode.timed]
        lenient = all(mode.lenient for mode in timed)
        mode = self.mode._replace(timed=bool(timed), lenient=lenient, outer=outer.mode)
        return replace(self, mode=mode, today=min(self.today, outer.today), outer=outer)

    @cached_property
    def parameters(self) -> dict[str, Any]:
        if not self.mode.restricted:
            return {}
        lists = {
            "audiences": [key for key, last in self.audiences.items() if last == END],
            "left": {str(key): last for key, last in self.audiences.items() if last != END},
            "familiar": list(self.familiar),
            "own": list(self.own),
        }
        own = {name: json.dumps(value) for name, value in lists.items()} | {"today": self.today}
        own |= self.story.parameters if self.story else {}
        outer = self.outer.parameters if self.outer else {}
        return own | {_OUTER + name: value for name, value in outer.items()}


EVERYTHING = Visibility()
"""Canon, whoever it is kept from."""
ANYONE = Visibility(VisibilityMode(restricted=True))
WITH_BELIEFS = Visibility(VisibilityMode(beliefs=True))


def _open(audience: ColumnElement[int], begun: ColumnElement[int], whose: str) -> ColumnElement[bool]:
    """Whether the viewer is in an audience, or was until after something began."""
    return or_(_is_in(audience, whose), at_most(begun, whose + "left", audience))


def _is_in(audience: ColumnElement[int], whose: str) -> ColumnElement[bool]:
    return or_(audience == constant(PUBLIC), audience.in_(Listed(whose + "audiences")))


def among(column: ColumnElement[Any], choices: Iterable[str]) -> ColumnElement[bool]:
    """`IN` with its words written into the statement."""
    written = sorted("'" + choice.replace("'", "''") + "'" for choice in choices)
    return column.bool_op("IN")(literal_column(f"({', '.join(written)})")) if written else false()
