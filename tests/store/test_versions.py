from functools import partial

import pytest
from alembic.script import ScriptDirectory

from lore_engine import LoreError, World
from lore_engine.store import schema, versions
from tests.store.later import add_format


def sql(desk, statement):
    with desk.world._engine._store.caching() as session:
        result = session.connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


@pytest.fixture
def next_format(tmp_path, monkeypatch):
    return partial(add_format, tmp_path, monkeypatch)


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
