"""Making, finding and revoking tokens. They are secrets of one store, so the journal never holds them.

That a world has ever had one is marked by a file in its folder, so that losing the store opens no server.
"""

import hashlib
import hmac
import os
import re
import secrets
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from lore_engine.ingest.folder import TOKENS_REQUIRED, has_folder, is_there
from lore_engine.model.problem import BadCallError, StoreError, UnknownNameError
from lore_engine.model.secrecy import Viewer
from lore_engine.store import files
from lore_engine.store.database import Store
from lore_engine.store.files import ignored_folder
from lore_engine.store.session import Session
from lore_engine.store.write.grants import GrantRows
from lore_engine.store.write.tokens import TokenRow, TokenRows

DEFAULT_RATE = 600
TOKENS_LOST = (
    "This world has had tokens, and its store now has none, so the server refuses every request. "
    "Make new ones with `lore token create`, or open it to every caller on loopback with `lore token reset`."
)

_LOCAL_MARKER = Path(".lore", "local", TOKENS_REQUIRED)
"""The marker's twin, which git ignores, and so leaves in place on a branch that lacks the marker."""
_EXPLANATION = b"""\
This world has had tokens, so `lore serve` refuses every request without one, even if lore.db is lost.
Keep this file with the world, in git too. It holds no secret.
`lore token create` makes a token. `lore token reset` forgets them all, and opens the server again.
"""

_FORM = re.compile(r"lore_([0-9a-f]{8})_[0-9a-f]{64}")


class Token(NamedTuple):
    id: str
    name: str
    viewer: Viewer
    writes: bool
    tools: str
    """The tool groups, with commas between. Empty for all that its viewer may have."""
    rate: int
    """Requests a minute."""
    created: str
    revoked: bool


class Tokens:
    """Creates, checks and revokes one world's access tokens."""

    def __init__(self, store: Store, root: Path) -> None:
        self._store = store
        self._root = root
        # Tokens may have been made by an older version, or on a server that lacks this folder.
        if not os.path.lexists(root / _LOCAL_MARKER):
            with suppress(OSError, StoreError), store.reading() as session:
                if TokenRows(session).any() and has_folder(session, root):
                    require_tokens(root)

    def create(self, viewer: Viewer, name: str, writes: bool, tools: str, rate: int) -> tuple[str, Token]:
        """Makes a token, and returns it with its secret, which is not stored and so is shown only once."""
        if writes and not viewer.is_author:
            raise BadCallError("only the author writes; --write goes with --author")
        token_id, created = secrets.token_hex(4), datetime.now(UTC).strftime("%Y-%m-%d %H:%M:%SZ")
        secret = f"lore_{token_id}_{secrets.token_hex(32)}"
        who = viewer.character, viewer.at, viewer.tier
        row = TokenRow(
            token_id, hash_of(secret), name, *who, int(writes), tools, rate, created, 0, viewer.upto
        )
        with self._store.writing() as session:
            try:
                require_tokens(self._root)
            except OSError:
                if not session.is_shared:  # A shared store's server may have no folder to write in.
                    raise
            TokenRows(session).add(row)
        return secret, _token(row)

    def reset(self) -> int:
        """Forgets every token and that there were any, which opens the server. Returns how many there were."""
        with self._store.writing() as session:
            for marker in filter(os.path.lexists, self._markers):
                marker.unlink()
            rows = TokenRows(session)
            count = len(rows.all())
            rows.clear()
            GrantRows(session).clear()
        return count

    def are_required(self) -> bool:
        """Whether any token has ever been made, though the store may have lost it."""
        return self.check("")[1]

    @property
    def _markers(self) -> tuple[Path, Path]:
        return self._root / TOKENS_REQUIRED, self._root / _LOCAL_MARKER

    def all(self) -> list[Token]:
        with self._store.reading() as session:
            return list(map(_token, TokenRows(session).all()))

    def revoke(self, which: str) -> list[Token]:
        """Revokes by id, name or secret. The row stays, so that the server still requires a token."""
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
        """Returns the live token that has this secret, and whether any token has ever been made."""
        form = _FORM.fullmatch(secret)
        with self._store.reading() as session:
            rows = TokenRows(session)
            row = rows.get(form[1]) if form else None
            live = row and not row.revoked and hmac.compare_digest(row.hash, hash_of(secret))
            any_made = rows.any() or any(map(is_there, self._markers))
            return _token(row) if row and live else None, any_made


def live_token(session: Session, token_id: str) -> Token | None:
    row = TokenRows(session).get(token_id)
    return _token(row) if row and not row.revoked else None


def require_tokens(root: Path) -> None:
    """Marks a world's folder as one whose server needs tokens."""
    if not os.path.lexists(root / TOKENS_REQUIRED):
        files.replace(root / TOKENS_REQUIRED, _EXPLANATION)
    ignored_folder(root / _LOCAL_MARKER.parent)
    (root / _LOCAL_MARKER).touch()


def hash_of(secret: str) -> str:
    # A slow hash protects passwords that can be guessed. 256 random bits cannot be.
    return hashlib.sha256(secret.encode()).hexdigest()


def _token(row: TokenRow) -> Token:
    viewer = Viewer(row.character, row.at, row.tier, row.upto)
    return Token(
        row.id, row.name, viewer, bool(row.writes), row.tools, row.rate, row.created, bool(row.revoked)
    )
