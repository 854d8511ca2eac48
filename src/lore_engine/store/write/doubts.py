"""The files that are in doubt, being broken or only just saved, and withholding their claims."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from lore_engine.model.claim import PLACING
from lore_engine.model.names import key_of
from lore_engine.store.rows import Kind, read_detail
from lore_engine.store.schema import citations, claims, doubts
from lore_engine.store.session import KEYS, Session
from lore_engine.store.write.sources import IN_PART, Part


class Doubt(NamedTuple):
    """A file whose claims are withheld until it is fixed, or has stopped changing."""

    name: str
    until: int = 0
    """When it will have settled, in milliseconds of the Unix clock. 0 for a file that waits to be fixed."""
    refuses: int = 0
    """Whether it may hide things that cannot be told, so that only the author is answered."""


_c, _t = claims.c, citations.c
_OF_SOURCE = _t.source == bindparam("owner")

_ALL = select(*(doubts.c[name] for name in Doubt._fields))
_DROP = delete(doubts).where(doubts.c.key == bindparam("file"))
_SHOWN = (
    select(_c.id, _t.key, _c.own_audience)
    .join_from(citations, claims, _c.id == _t.claim)
    .where(_t.withheld.is_(None))
)
_SHOWN_OF = _SHOWN.where(_OF_SOURCE)
_SHOWN_AFTER = _SHOWN.where(_t.claim > bindparam("last"))
_WORDINGS = (
    select(
        _c.id, _c.detail, *_c["subject", "value", "from_label", "until_label", "own_audience", "own_status"]
    )
    .join_from(citations, claims, _c.id == _t.claim)
    .where(IN_PART, _t.withheld.is_(None), _c.kind == Kind.PASSAGE.value)
)
_WITHHELD = select(_t.claim).where(_OF_SOURCE, _t.withheld.is_not(None))
_SET_ASIDE = (
    update(citations)
    .where(_t.claim.in_(KEYS))
    .values(withheld=select(_c.audience).where(_c.id == _t.claim).scalar_subquery())
)
_HIDE = update(claims).where(_c.id.in_(KEYS))
_PUT_BACK = _HIDE.values(audience=select(_t.withheld).where(_t.claim == _c.id).scalar_subquery())
_CLEAR = update(citations).where(_t.claim.in_(KEYS))


class DoubtRows:
    """Reads and writes the `doubts` table, and withholds or restores claims."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def all(self) -> dict[str, Doubt]:
        return {row[0]: Doubt._make(row) for row in sorted(self._session.rows(_ALL))}

    def refusing(self) -> list[str]:
        """Returns the files because of which only the author is answered."""
        return [doubt.name for doubt in self.all().values() if doubt.refuses]

    def put(self, doubt: Doubt) -> None:
        self.drop(doubt.name)
        self._session.insert(doubts, ("key", *Doubt._fields), [(key_of(doubt.name), *doubt)])

    def drop(self, name: str) -> None:
        self._session.run(_DROP, file=key_of(name))

    def shown(self, source: int) -> dict[int, tuple[int, int]]:
        """Returns the key and own audience of each claim of a source that is not withheld, by its id."""
        return {claim: (key, own) for claim, key, own in self._session.stream(_SHOWN_OF, owner=source)}

    def shown_after(self, last_id: int) -> dict[int, tuple[int, int]]:
        """Returns what `shown` does, for the claims added after this id."""
        return {claim: (key, own) for claim, key, own in self._session.stream(_SHOWN_AFTER, last=last_id)}

    def wordings(self, source: int, part: Part) -> dict[int, Hashable]:
        """Returns what each passage of a source that is not withheld says, and to whom, by its id."""
        return {
            claim: (read_detail(detail).without(PLACING).qualifiers, *said)
            for claim, detail, *said in part.rows(self._session, _WORDINGS, source)
        }

    def withhold(self, claim_ids: Collection[int], audience: int) -> None:
        self._session.run_among(_SET_ASIDE, claim_ids)
        self._session.run_among(_HIDE, claim_ids, audience=audience)
        self._session.written.note_claims(claim_ids)

    def put_back(self, source: int) -> list[int]:
        """Gives a source's withheld claims the audiences that they had, and returns their ids."""
        claim_ids = [claim for (claim,) in self._session.rows(_WITHHELD, owner=source)]
        self._session.run_among(_PUT_BACK, claim_ids)
        self._session.run_among(_CLEAR, claim_ids, withheld=None)
        self._session.written.note_claims(claim_ids)
        return claim_ids
