"""What to tell a user of each way in which PostgreSQL can fail. Its own messages may quote the URL, or lore."""

from psycopg import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

_DOWN = "PostgreSQL does not answer. Check that it is running, and the host and port; then try again"
_BUSY = "PostgreSQL has no connection to spare. Try again, or raise its max_connections"
BAD_URL = (
    "this cannot be read; write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
    "with any odd character percent-encoded, and check its options"
)
_TOO_LONG = "the server ended a long transaction. Raise its {}"
_PASSWORD = "PostgreSQL refused the user name or the password"

_BY_STATE = {
    "25006": "this server is read-only. Name the primary",
    "25P03": _TOO_LONG.format("idle_in_transaction_session_timeout"),
    "25P04": _TOO_LONG.format("transaction_timeout"),
    "3F000": "the schema in its search_path does not exist. Create it",
    "40001": "the replica cancelled this read. Try again, and turn its hot_standby_feedback on",
    "40P01": "this met another process that was rebuilding the store. Try again",
    "42501": "this user may not do that. Make it the owner of the database",
    "42P07": "the database holds another program's tables. Give the world a database of its own",
    "53100": "the server's disk is full. Free some space and try again; nothing was written",
    "53200": "the server ran out of memory; nothing was written",
    "54000": "a type, a key or a relation has a name too long to index. Shorten it to under 2,000 bytes",
    "55P03": "another process has the store locked. Try again when that one is done",
    "57014": "the server cancelled a statement. Try again, or raise its statement_timeout",
}
# A refused connection has words, but no state.
_BY_WORDS = {
    "authentication failed": _PASSWORD,
    "no password supplied": _PASSWORD,
    "pg_hba.conf": "PostgreSQL admits no such user from this host. Check its pg_hba.conf, and `sslmode`",
    "certificate": "the server's certificate cannot be verified. Check `sslmode` and `sslrootcert`",
    "SSL was required": "the server does not offer TLS, which `sslmode` asks for",
    "does not exist": "the server has no such database, or no such user. Create it, or correct the name",
    "too many": _BUSY,
    "connection slots": _BUSY,
    "invalid ": BAD_URL,
}


def advice_on(error: BaseException | None) -> str | None:
    """None for what can only be a bug."""
    if isinstance(error, PoolTimeoutError):
        return "every connection has been busy for too long. Try again"
    if advice := _BY_STATE.get(getattr(error, "sqlstate", "")):
        return advice
    if isinstance(error, OperationalError):
        return next((advice for words, advice in _BY_WORDS.items() if words in str(error)), _DOWN)
    return None
