"""Format 0002: adds what keeps secrets hidden after their files change, what lets journals merge, and readers."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, SmallInteger

from lore_engine.store.schema import Key, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_revision_targets()
    _add_dependencies()
    _widen_mentions()
    _add_holds()
    _add_moments()
    _add_grants()
    _add_pieces()
    _widen_links_index()
    op.add_column("tokens", Column("upto", Text))


def _add_revision_targets() -> None:
    op.add_column("revisions", Column("targets", Text))
    op.execute("UPDATE revisions SET targets = ''")


def _add_dependencies() -> None:
    op.create_table(
        "dependencies",
        Column("key", BigInteger, primary_key=True, autoincrement=False),
        Column("revision", BigInteger, primary_key=True, autoincrement=False, index=True),
        sqlite_with_rowid=False,
    )


def _widen_mentions() -> None:
    """Lets a mention be of a part of a name, and stand in one field of a claim."""
    op.execute("CREATE TABLE old_mentions AS SELECT claim, reference FROM mentions")
    op.drop_table("mentions")
    keys = (
        Column(name, BigInteger, primary_key=True, autoincrement=False)
        for name in ("claim", "reference", "part")
    )
    op.create_table("mentions", *keys, Column("field", Text, primary_key=True), sqlite_with_rowid=False)
    op.execute("INSERT INTO mentions SELECT claim, reference, 0, '' FROM old_mentions")
    op.drop_table("old_mentions")
    op.create_index("ix_mentions_reference", "mentions", ["reference"])
    op.execute("CREATE INDEX mentions_in_fields ON mentions (claim) WHERE field != ''")
    op.execute(
        "CREATE INDEX claims_secret_identities ON claims (subject) WHERE audience != 0 AND kind BETWEEN 1 AND 1"
    )


def _add_holds() -> None:
    op.add_column("citations", Column("withheld", BigInteger))
    op.execute("CREATE INDEX citations_withheld ON citations (source) WHERE withheld IS NOT NULL")
    op.add_column("sources", Column("size", BigInteger))
    op.add_column("sources", Column("head", Text))
    op.execute("UPDATE sources SET size = 0, head = ''")
    _add_table("doubts", name=Text, until=BigInteger, refuses=SmallInteger)
    _add_table("traces", name=Text, digest=Text, words=Text)
    _add_table("lost_names", text=Text)


def _add_moments() -> None:
    number = Column("id", Integer, primary_key=True, autoincrement=False)
    op.create_table("moments", number, Column("text", Text, index=True))


def _add_grants() -> None:
    op.create_table(
        "grants",
        Column("id", Text, primary_key=True),
        *(Column(name, Text) for name in ("token", "client", "audience", "scope", "redirect", "challenge")),
        Column("renewed", BigInteger),
        *(Column(name, Text) for name in ("code", "access", "refresh", "spent")),
    )


def _add_pieces() -> None:
    def keys() -> list[Column[int]]:
        return [
            Column(name, BigInteger, primary_key=True, autoincrement=False) for name in ("source", "filed")
        ]

    numbers = (Column(name, BigInteger) for name in ("shift", "size", "lines", "digest"))
    op.create_table("pieces", *keys(), *numbers, Column("opening", LargeBinary), sqlite_with_rowid=False)
    op.create_table("piece_keys", *keys(), Column("stated", LargeBinary))
    op.drop_index("citations_source")
    op.create_index("citations_source", "citations", ["source", "position"])


def _widen_links_index() -> None:
    op.drop_index("claims_from")
    columns = "subject, from_earliest, predicate, object, until_latest"
    op.execute(f"CREATE INDEX claims_from ON claims ({columns}) WHERE object IS NOT NULL")


def _add_table(table: str, /, **columns: Any) -> None:
    key = Column("key", Key, primary_key=True, autoincrement=False)
    op.create_table(table, key, *(Column(name, kind) for name, kind in columns.items()))
