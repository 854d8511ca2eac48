"""What to tell a user of each way in which SQLite can fail."""

import sqlite3

CORRUPT = (
    "it is corrupt, or not a store. Move it aside and run `lore ingest`, which builds it again "
    "with all but its tokens"
)
LOCKED = "another process has it locked. Try again when that one is done"
REPLACED = "it was moved or deleted while this program had it open. Start the program again"

_READ_ONLY = (
    "it cannot be opened for writing. Check that you may write to its folder, and to each lore.db* in it"
)

_BY_CODE = {
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again; nothing was written",
    sqlite3.SQLITE_IOERR: "the disk refused a read or a write. Check its free space; nothing was written",
    sqlite3.SQLITE_CORRUPT: CORRUPT,
    sqlite3.SQLITE_NOTADB: CORRUPT,
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: _READ_ONLY,
}


def advice_on(error: Exception) -> str | None:
    """None for what can only be a bug."""
    cause = getattr(error, "orig", error)
    if str(cause).startswith("Could not decode to UTF-8"):  # The driver's own, which has no code.
        return CORRUPT
    return _BY_CODE.get(getattr(cause, "sqlite_errorcode", 0) & 0xFF)
