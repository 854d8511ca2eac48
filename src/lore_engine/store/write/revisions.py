"""The store's copy of the journal, and the marks that its revisions leave."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from lore_engine.store.schema import citations, claims, marks, revisions
from lore_engine.store.session import KEYS, Session

_c, _m, _r = claims.c, marks.c, revisions.c


class MarkKind(StrEnum):
    """What a mark does to its target."""

    RETRACT = "retract"
    ACCEPT = "accept"
    REJECT = "reject"
    REVEAL = "reveal"
    REVEAL_NAME = "reveal name"
    HIDE = "hide"
    """It also ends the reveals before it."""
    VEIL = "veil"
    """Its detail is the audience that a claim keeps, though the name of its entity has been revealed."""
    PARAGRAPHS = "paragraphs"
    """Its detail is a setting, an entity and the revealed paragraphs of its note."""
    CARRY = "carry"
    """Its detail is a key that the claim had before its note was renamed."""
    DISMISS = "dismiss"
    MERGE = "merge"
    NOW = "now"
    UPLOAD = "upload"
    HOLD = "hold"
    GUARD = "guard"
    RELEASE = "release"
    HELD_CLAIM = "held claim"
    """Its detail is the id of the hold, which must be in force for it to count."""


ON_CLAIMS = (
    MarkKind.RETRACT,
    MarkKind.ACCEPT,
    MarkKind.REJECT,
    MarkKind.REVEAL,
    MarkKind.REVEAL_NAME,
    MarkKind.HIDE,
    MarkKind.VEIL,
    MarkKind.CARRY,
    MarkKind.HELD_CLAIM,
)


class Mark(NamedTuple):
    """What a revision in force says of something that it does not own."""

    revision: int
    kind: str
    key: int
    detail: str = ""


def last_hidden(marks: Iterable[Mark]) -> int:
    """Returns the latest revision that hides, among some marks, or 0. No reveal before it counts."""
    return max((mark.revision for mark in marks if mark.kind == MarkKind.HIDE), default=0)


class RevisionRow(NamedTuple):
    """A row of `schema.revisions`."""

    number: int
    line: int
    text: str
    undoes: int
    proposes: int
    in_force: int
    targets: str


class Marked(NamedTuple):
    """A claim's status and audience, both as written and after its marks."""

    id: int
    key: int
    added: int
    own_status: int
    own_audience: int
    retracted: int
    status: int
    audience: int
    withheld: bool
    """Whether its file is in doubt."""

    @property
    def is_canon(self) -> bool:
        return not (self.retracted or self.status)


_ALL = select(revisions).order_by(_r.number)
_ONE = select(revisions).where(_r.number == bindparam("number"))
_DROP = delete(revisions).where(_r.number == bindparam("number"))
_LATEST_FIRST = select(revisions).order_by(_r.number.desc())
_PROPOSING = select(revisions).where(_r.proposes == 1, _r.in_force == 1).order_by(_r.number)
_ANY_PROPOSING = _PROPOSING.with_only_columns(_r.number).limit(1)
_IN_FORCE = select(_r.number, _r.in_force)
_AFTER = select(_r.number).where(_r.number > bindparam("number"), _r.in_force == 1)
_UNDOES = select(_r.number, _r.undoes).where(_r.undoes != 0)
_WITHDRAW = update(revisions).where(_r.number == bindparam("revision")).values(in_force=0)
_MARKS_OF_KIND = select(marks).where(_m.kind == bindparam("kind")).order_by(_m.revision)
_MARKS_ON = select(marks).where(_m.key.in_(KEYS)).order_by(_m.revision)
_UNMARK = delete(marks).where(_m.revision == bindparam("revision"))
_MARKS_OF = select(marks).where(_m.revision == bindparam("revision"))
_ANY_MARK = select(_m.key).where(_m.kind.in_(ON_CLAIMS)).limit(1)
_MARKED_FROM = select(citations.c.claim).where(
    citations.c.claim >= bindparam("first"), citations.c.key.in_(select(_m.key))
)
_WITH_KEYS = select(citations.c.claim).where(citations.c.key.in_(KEYS))
_STATUSES = (
    select(_c.id, citations.c.key, *(_c[name] for name in Marked._fields[2:-1]))
    .add_columns(citations.c.withheld.is_not(None))
    .join_from(claims, citations, citations.c.claim == _c.id)
    .where(_c.id.in_(KEYS))
)
_SET_STATUS = update(claims).where(_c.id == bindparam("claim"))


class Revisions:
    """Reads and writes the `revisions` and `marks` tables."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def all(self) -> dict[int, RevisionRow]:
        return {row.number: row for row in map(RevisionRow._make, self._session.rows(_ALL))}

    def get(self, number: int) -> RevisionRow | None:
        return next(map(RevisionRow._make, self._session.rows(_ONE, number=number)), None)

    def latest_first(self) -> Iterator[RevisionRow]:
        return map(RevisionRow._make, self._session.stream(_LATEST_FIRST))

    def proposing(self) -> list[RevisionRow]:
        return list(map(RevisionRow._make, self._session.rows(_PROPOSING)))

    def any_proposing(self) -> bool:
        return self._session.scalar(_ANY_PROPOSING) is not None

    def in_force(self) -> dict[int, int]:
        """Returns whether each revision is in force, by its number."""
        return dict(self._session.rows(_IN_FORCE))

    def after(self, number: int) -> set[int]:
        """Returns the later revisions that are in force."""
        return {later for (later,) in self._session.rows(_AFTER, number=number)}

    def undoes(self) -> dict[int, int]:
        """For each undo, the revision that it takes back."""
        return dict(self._session.rows(_UNDOES))

    def add(self, row: RevisionRow) -> None:
        self._session.insert(revisions, RevisionRow._fields, [row])

    def put(self, row: RevisionRow) -> None:
        self.drop(row.number)
        self.add(row)

    def drop(self, number: int) -> None:
        self._session.run(_DROP, number=number)

    def withdraw(self, number: int) -> None:
        self._session.run(_WITHDRAW, revision=number)

    def marks(self, kind: MarkKind) -> list[Mark]:
        return list(map(Mark._make, self._session.rows(_MARKS_OF_KIND, kind=kind.value)))

    def marks_on(self, keys: Collection[int]) -> list[Mark]:
        """Returns the marks on these keys, including marks carried over from their former keys."""
        own = list(map(Mark._make, self._session.among(_MARKS_ON, keys)))
        heirs = defaultdict(list)
        for mark in own:
            if mark.kind == MarkKind.CARRY:
                heirs[int(mark.detail)].append(mark.key)
        former = map(Mark._make, self._session.among(_MARKS_ON, heirs))
        return own + [mark._replace(key=key) for mark in former for key in heirs[mark.key]]

    def heirs_of(self, keys: Collection[int]) -> set[int]:
        return {mark.key for mark in self.marks(MarkKind.CARRY) if int(mark.detail) in keys}

    def marks_of(self, revision: int) -> list[Mark]:
        return list(map(Mark._make, self._session.rows(_MARKS_OF, revision=revision)))

    def replace_marks(self, revision: int, new: Sequence[Mark]) -> None:
        self._session.run(_UNMARK, revision=revision)
        self._session.insert(marks, Mark._fields, new)

    def marked_claims(self, first_id: int) -> list[int]:
        """Returns the claims, from this id on, that have a mark."""
        if self._session.scalar(_ANY_MARK) is None:
            return []
        return [claim for (claim,) in self._session.rows(_MARKED_FROM, first=first_id)]

    def claims_with(self, keys: Collection[int]) -> list[int]:
        """Returns the claims with these keys, by a full scan. An index would cost ingests more than it saves."""
        return [claim for (claim,) in self._session.among(_WITH_KEYS, keys)]

    def statuses(self, claim_ids: Collection[int]) -> list[Marked]:
        return list(map(Marked._make, self._session.among(_STATUSES, claim_ids)))

    def set_statuses(self, changed: Sequence[Marked]) -> None:
        values = [
            {"claim": one.id, "retracted": one.retracted, "status": one.status, "audience": one.audience}
            for one in changed
        ]
        self._session.run_for_each(_SET_STATUS, values)
        self._session.written.note_claims(one.id for one in changed)
