"""Records that a world is being served on this computer, so that a second `lore open` starts no second server."""

import hashlib
import os
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from lore_engine.writes.local_files import LOCAL_FOLDER, write_local

LOOPBACK = "127.0.0.1"
RUN_HEADER = "Lore-Run"

_RECORD = "server"
_PATIENCE_SECONDS = 10


@contextmanager
def recorded(root: Path, port: int) -> Iterator[str]:
    """Keeps the record while a server runs. Yields the value of the header by which that server is known."""
    record = f"{port} {secrets.token_hex(16)}"
    with suppress(OSError):  # A folder that cannot be written is served all the same.
        write_local(root, _RECORD, record)
    try:
        yield _run_id(root, record)
    finally:
        with suppress(OSError):
            if _read(root) == record:
                (root / LOCAL_FOLDER / _RECORD).unlink()


def running_port(root: Path) -> int | None:
    """Returns the port of this world's server. A crash leaves the record, and another may now have its port."""
    try:
        record = _read(root)
        port = int(record.partition(" ")[0])
        with closing(HTTPConnection(LOOPBACK, port, timeout=_PATIENCE_SECONDS)) as connection:
            connection.request("GET", "/healthz")
            return port if connection.getresponse().getheader(RUN_HEADER) == _run_id(root, record) else None
    except (OSError, ValueError, OverflowError, HTTPException):
        return None


def _read(root: Path) -> str:
    return (root / LOCAL_FOLDER / _RECORD).read_text(encoding="utf-8", errors="replace")


def _run_id(root: Path, record: str) -> str:
    """The folder is part of it, as a copy of a world has the record of the original's server."""
    return hashlib.sha256(record.encode() + os.fsencode(root)).hexdigest()[:32]
