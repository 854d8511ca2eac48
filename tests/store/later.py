"""Playing a later version of Lore Engine, which has one more migration."""

import shutil

from lore_engine.store import schema, versions

MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{previous}"

def upgrade():
    op.add_column("claims", sa.Column("mood", sa.Text))
    {then}
"""


def add_format(folder, monkeypatch, then="pass"):
    migrations = shutil.copytree(versions.MIGRATIONS, folder / "migrations")
    (migrations / "versions" / "9000.py").write_text(MIGRATION.format(previous=schema.FORMAT, then=then))
    monkeypatch.setattr(versions, "MIGRATIONS", migrations)
    monkeypatch.setattr(schema, "FORMAT", "9000")
