"""Grants, by which an assistant uses a token that it never sees. Only the hashes of their secrets are kept."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from lore_engine.store.schema import grants
from lore_engine.store.session import Session


class GrantRow(NamedTuple):
    """A row of `schema.grants`."""

    id: str
    token: str
    client: str
    audience: str
    scope: str
    redirect: str
    challenge: str
    renewed: int
    """When its newest secrets were made, in milliseconds."""
    code: str
    access: str = ""
    refresh: str = ""
    spent: str = ""
    """The refresh token before this one."""


_ONE = select(grants).where(grants.c.id == bindparam("wanted"))
_OF_TOKEN = (
    select(grants.c.id)
    .where(grants.c.token == bindparam("wanted"))
    .order_by(grants.c.access == "", grants.c.renewed.desc())
)
_CLEAR = delete(grants)
_REMOVE = _CLEAR.where(grants.c.id == bindparam("wanted"))
_REMOVE_OLD = _CLEAR.where(grants.c.renewed < bindparam("before"))


class GrantRows:
    """Reads and writes the `grants` table."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def get(self, grant_id: str) -> GrantRow | None:
        return next(map(GrantRow._make, self._session.rows(_ONE, wanted=grant_id)), None)

    def ids_of(self, token_id: str) -> list[str]:
        """Returns a token's grants: first those in use, and the most recent of those first."""
        return [grant_id for (grant_id,) in self._session.rows(_OF_TOKEN, wanted=token_id)]

    def put(self, row: GrantRow) -> None:
        self.remove(row.id)
        self._session.insert(grants, GrantRow._fields, [row])

    def remove(self, grant_id: str) -> None:
        self._session.run(_REMOVE, wanted=grant_id)

    def remove_older(self, before: int) -> None:
        self._session.run(_REMOVE_OLD, before=before)

    def clear(self) -> None:
        self._session.run(_CLEAR)
