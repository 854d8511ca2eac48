"""Format 0002: secrecy that outlasts changes to files, and journals that merge."""

from alembic import op
from sqlalchemy import Column

from lore_engine.store.schema import Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _add_revision_targets()


def _add_revision_targets() -> None:
    op.add_column("revisions", Column("targets", Text))
    op.execute("UPDATE revisions SET targets = ''")
