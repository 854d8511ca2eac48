"""Grants: what an assistant is given when a player signs in by OAuth with their token.

A grant has no rights of its own. It names its token, which is looked up at each use. It begins as a code,
which is exchanged once for an access token and a refresh token, and each refresh replaces both.
"""

import hmac
import re
import secrets
import time
from typing import NamedTuple

from lore_engine.store.database import Store
from lore_engine.store.session import Session
from lore_engine.store.write.grants import GrantRow, GrantRows
from lore_engine.writes.tokens import Token, hash_of, live_token

CODE_SECONDS = 300
"""Cap: Seconds that an OAuth code lasts. It works once."""
ACCESS_SECONDS = 3600
"""Cap: Seconds that an OAuth access token lasts. A refresh token gets another, and works once."""
REFRESH_SECONDS = 90 * 24 * 3600
MOST_FOR_A_TOKEN = 1000
"""Cap: OAuth grants of one token. Many readers may share a token."""

_RETRY_SECONDS = 60
"""A client may send one refresh token twice in a race with itself. Any later, it has been copied."""

_FORM = re.compile(r"lore_grant_([0-9a-f]{16})_[0-9a-f]{64}")


class Terms(NamedTuple):
    """What a client asked for when the player signed in."""

    client: str
    audience: str
    """The address at which the grant may be used."""
    scope: str
    redirect: str
    """Empty if the client named none."""
    challenge: str


class Grant(NamedTuple):
    token: Token
    terms: Terms


class Secrets(NamedTuple):
    access: str
    refresh: str


class Grants:
    """Makes, finds, renews and ends one world's grants. They are no claims, so views keep their caches."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def begin(self, token: Token, terms: Terms) -> str:
        """Makes a grant, and returns its code. Only the same token's grants are dropped to make room."""
        grant_id = secrets.token_hex(8)
        code = _new_secret(grant_id)
        with self._store.caching() as session:
            rows = GrantRows(session)
            rows.remove_older(_now() - REFRESH_SECONDS * 1000)
            for surplus in rows.ids_of(token.id)[MOST_FOR_A_TOKEN - 1 :]:
                rows.remove(surplus)
            rows.put(GrantRow(grant_id, token.id, *terms, _now(), hash_of(code)))
        return code

    def by_code(self, code: str) -> Grant | None:
        return self._find(code, CODE_SECONDS, "code")

    def by_access(self, access: str) -> Grant | None:
        return self._find(access, ACCESS_SECONDS, "access")

    def by_refresh(self, refresh: str) -> Grant | None:
        return self._find(refresh, REFRESH_SECONDS, "refresh", "spent")

    def exchange(self, secret: str) -> Secrets | None:
        """Spends a code or a refresh token. One that is spent already has been stolen, and ends its grant."""
        with self._store.caching() as session:
            if not (row := _row_of(session, secret)):
                return None
            rows, given = GrantRows(session), hash_of(secret)
            if given == (row.refresh or row.code):
                new = Secrets(_new_secret(row.id), _new_secret(row.id))
                access, refresh = map(hash_of, new)
                rows.put(row._replace(renewed=_now(), access=access, refresh=refresh, spent=row.refresh))
                return new
            if given == row.code or (given == row.spent and _is_older(row, _RETRY_SECONDS)):
                rows.remove(row.id)
            return None

    def end(self, secret: str) -> None:
        """Ends the grant that has this access or refresh token."""
        with self._store.caching() as session:
            if (row := _row_of(session, secret)) and hash_of(secret) in (row.access, row.refresh, row.spent):
                GrantRows(session).remove(row.id)

    def _find(self, secret: str, life: int, *columns: str) -> Grant | None:
        with self._store.reading() as session:
            row = _row_of(session, secret)
            if row is None or _is_older(row, life):
                return None
            if not any(hmac.compare_digest(getattr(row, column), hash_of(secret)) for column in columns):
                return None
            token = live_token(session, row.token)
        terms = Terms(row.client, row.audience, row.scope, row.redirect, row.challenge)
        return Grant(token, terms) if token else None


def is_of_a_grant(secret: str) -> bool:
    return _FORM.fullmatch(secret) is not None


def _new_secret(grant_id: str) -> str:
    return f"lore_grant_{grant_id}_{secrets.token_hex(32)}"


def _row_of(session: Session, secret: str) -> GrantRow | None:
    form = _FORM.fullmatch(secret)
    return GrantRows(session).get(form[1]) if form else None


def _is_older(row: GrantRow, seconds: int) -> bool:
    return _now() - row.renewed > seconds * 1000


def _now() -> int:
    return int(time.time() * 1000)
