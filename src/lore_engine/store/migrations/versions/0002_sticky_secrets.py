"""Format 0002: secrecy that outlasts changes to files, and journals that merge."""

from alembic import op
from sqlalchemy import BigInteger, Column

from lore_engine.store.schema import Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_revision_targets()
    _add_dependencies()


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
