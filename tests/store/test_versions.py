import shutil

import pytest
from alembic.script import ScriptDirectory

from lore_engine import LoreError, World
from lore_engine.store import schema, versions

MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{previous}"

def upgrade():
    op.add_column("claims", sa.Column("mood", sa.Text))
    {then}
"""


def sql(desk, statement):
    with desk.world._engine._store.caching() as session:
        result = session.connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    def add(then="pass"):
        migrations = shutil.copytree(versions.MIGRATIONS, tmp_path / "migrations")
        (migrations / "versions" / "9000.py").write_text(MIGRATION.format(previous=schema.FORMAT, then=then))
        monkeypatch.setattr(versions, "MIGRATIONS", migrations)
        monkeypatch.setattr(schema, "FORMAT", "9000")

    return add


def test_the_format_is_that_of_the_last_migration():
    assert ScriptDirectory(versions.MIGRATIONS).get_current_head() == schema.FORMAT


def test_an_older_store_is_migrated_with_its_lore(build, next_format):
    desk = build("entities: [Ann]")
    next_format()
    with World.open(desk.root) as world:
        assert world.call("entity_context", name="Ann")["found"]
    assert sql(desk, "SELECT DISTINCT version_num, mood FROM alembic_version, claims") == [("9000", None)]


def test_a_migration_that_fails_changes_nothing(build, next_format):
    desk = build("entities: [Ann]")
    before = sql(desk, "SELECT * FROM alembic_version, claims ORDER BY id")
    next_format(then="raise KeyboardInterrupt")
    with pytest.raises(KeyboardInterrupt):
        World.open(desk.root)
    assert sql(desk, "SELECT * FROM alembic_version, claims ORDER BY id") == before


def test_a_newer_store_is_refused(build):
    desk = build("entities: [Ann]")
    sql(desk, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(LoreError, match="a newer Lore Engine wrote it"):
        World.open(desk.root)


@pytest.mark.sqlite_only
def test_a_file_that_is_no_store_is_named_and_left_alone(tmp_path):
    (tmp_path / "lore.db").write_text("my notes " * 100)
    with pytest.raises(LoreError, match=r"lore\.db: it is corrupt, or not a store"):
        World.open(tmp_path)
    assert (tmp_path / "lore.db").read_text() == "my notes " * 100
