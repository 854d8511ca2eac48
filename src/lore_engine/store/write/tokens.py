"""Tokens for the HTTP server. Only their hashes are kept."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from lore_engine.store.schema import tokens
from lore_engine.store.session import Session


class TokenRow(NamedTuple):
    """A row of `schema.tokens`."""

    id: str
    hash: str
    name: str
    character: str | None
    at: str | None
    tier: str | None
    writes: int
    tools: str
    rate: int
    created: str
    revoked: int
    upto: str | None


_ALL = select(tokens).order_by(tokens.c.created, tokens.c.id)
_ONE = select(tokens).where(tokens.c.id == bindparam("token"))
_ANY = select(tokens.c.id).limit(1)
_CLEAR = delete(tokens)
_REVOKE = update(tokens).where(tokens.c.id == bindparam("token")).values(revoked=1)


class TokenRows:
    """Reads and writes the `tokens` table."""

    def __init__(self, session: Session) -> None:
        self._session = session

    def all(self) -> list[TokenRow]:
        return list(map(TokenRow._make, self._session.rows(_ALL)))

    def get(self, token_id: str) -> TokenRow | None:
        return next(map(TokenRow._make, self._session.rows(_ONE, token=token_id)), None)

    def any(self) -> bool:
        return self._session.scalar(_ANY) is not None

    def add(self, row: TokenRow) -> None:
        self._session.insert(tokens, TokenRow._fields, [row])

    def clear(self) -> None:
        self._session.run(_CLEAR)

    def revoke(self, token_id: str) -> None:
        self._session.run(_REVOKE, token=token_id)
