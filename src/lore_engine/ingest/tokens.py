"""Making, finding and revoking tokens. They are secrets of one store, so the journal never holds them."""

import hashlib
import hmac
import re
import secrets
from datetime import UTC, datetime
from typing import NamedTuple

from lore_engine.model.problem import BadCallError, UnknownNameError
from lore_engine.model.viewer import Viewer
from lore_engine.store.database import Store
from lore_engine.store.tokens import TokenRow, TokenRows

DEFAULT_RATE = 600

_FORM = re.compile(r"lore_([0-9a-f]{8})_[0-9a-f]{64}")


class Token(NamedTuple):
    id: str
    name: str
    viewer: Viewer
    writes: bool
    tools: str
    """Its groups, with commas between. Empty for all that its viewer may have."""
    rate: int
    """Requests a minute."""
    created: str
    revoked: bool


class Tokens:
    def __init__(self, store: Store) -> None:
        self._store = store

    def create(self, viewer: Viewer, name: str, writes: bool, tools: str, rate: int) -> tuple[str, Token]:
        """Gives the secret, which is shown this once."""
        if writes and not viewer.is_author:
            raise BadCallError("only the author writes; --write goes with --author")
        token_id, created = secrets.token_hex(4), datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%SZ")
        secret = f"lore_{token_id}_{secrets.token_hex(32)}"
        who = viewer.character, viewer.at, viewer.tier
        row = TokenRow(token_id, _hash(secret), name, *who, int(writes), tools, rate, created, 0)
        with self._store.writing() as session:
            TokenRows(session).add(row)
        return secret, _token(row)

    def all(self) -> list[Token]:
        with self._store.reading() as session:
            return list(map(_token, TokenRows(session).all()))

    def revoke(self, which: str) -> list[Token]:
        """Takes an id, a name, or the token itself. The row stays, so that the server stays shut."""
        form = _FORM.fullmatch(which)
        chosen = [
            token for token in self.all() if which and (form[1] if form else which) in (token.id, token.name)
        ]
        if not chosen:
            raise UnknownNameError("no token has that id or name; `lore token list` shows them")
        with self._store.writing() as session:
            for token in chosen:
                TokenRows(session).revoke(token.id)
        return chosen

    def check(self, secret: str) -> tuple[Token | None, bool]:
        """The live token that has this secret, and whether any token has ever been made."""
        form = _FORM.fullmatch(secret)
        with self._store.reading() as session:
            rows = TokenRows(session)
            row = rows.get(form[1]) if form else None
            live = row and not row.revoked and hmac.compare_digest(row.hash, _hash(secret))
            return _token(row) if row and live else None, rows.any()


def _hash(secret: str) -> str:
    # A slow hash protects passwords that can be guessed. 256 random bits cannot be.
    return hashlib.sha256(secret.encode()).hexdigest()


def _token(row: TokenRow) -> Token:
    viewer = Viewer(row.character, row.at, row.tier)
    return Token(
        row.id, row.name, viewer, bool(row.writes), row.tools, row.rate, row.created, bool(row.revoked)
    )
