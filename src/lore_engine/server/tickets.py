"""Tickets, by which `lore open` signs the author's browser in to a world that has tokens.

Whoever can write in a world's folder can make a token anyway. A token itself must not go in the address,
which stays in the browser's history, so a ticket does: it works once, soon, and on this computer alone.
"""

import hashlib
import secrets
import time
from pathlib import Path

from lore_engine.engine import Engine
from lore_engine.model.secrecy import AUTHOR
from lore_engine.server.auth import LOGIN
from lore_engine.writes.local_files import LOCAL_FOLDER, write_local
from lore_engine.writes.tokens import DEFAULT_RATE

FIRST_PAGE = "/start"

_LIFE_SECONDS = 600
_TOKEN_NAME = "lore-open"


def ticket_path(root: Path) -> str:
    """Makes a ticket, and returns the path and query that redeem it."""
    ticket = secrets.token_hex(32)
    write_local(root, _file_of(ticket), "")
    return f"{LOGIN}?ticket={ticket}"


def redeem(engine: Engine, ticket: str, held: str) -> str | None:
    """Spends a ticket, and returns the secret of a token that writes: the one `held`, if it will do."""
    file = engine.root / LOCAL_FOLDER / _file_of(ticket)
    try:
        age = time.time() - file.stat().st_mtime
        file.unlink()
    except OSError:
        return None
    token, are_required = engine.tokens.check(held)
    if abs(age) > _LIFE_SECONDS or not are_required:  # The first token would lock out every other caller.
        return None
    if token and token.writes and not token.tools:
        return held
    return engine.tokens.create(AUTHOR, _TOKEN_NAME, True, "", DEFAULT_RATE)[0]


def _file_of(ticket: str) -> str:
    return f"ticket-{hashlib.sha256(ticket.encode()).hexdigest()}"
