"""No commit may land while another process checkpoints, which is what SQLite's WAL-reset bug needs."""

import signal
import sqlite3
from contextlib import closing

import pytest

from lore_engine import LoreError, World
from lore_engine.store.sqlite import store, wal
from lore_engine.store.sqlite.store import SqliteStore
from tests.faults.children import child

pytestmark = [pytest.mark.posix, pytest.mark.sqlite_only]

WRITES = {
    "a write": SqliteStore.writing,
    "a journalled write": lambda opened: opened.writing(journalled=True),
    "a cache": SqliteStore.caching,
    "a dry run": SqliteStore.dry_run,
}


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(store, "LOCK_SECONDS", 0.05)
    monkeypatch.setattr(store, "_BUSY_SECONDS", 0.01)
    (tmp_path / "lore.yaml").touch()
    with World.open(tmp_path) as world:
        world.ingest()
    return tmp_path / "lore.db"


@pytest.mark.parametrize("first", WRITES)
def test_between_a_commit_and_the_end_of_its_checkpoint_others_read_but_do_not_write(
    file, monkeypatch, first
):
    def stop_in_the_checkpoint(tell):
        monkeypatch.setattr(wal.WriteAheadLog, "shorten", lambda _: (tell("checkpointing"), signal.pause()))
        with WRITES[first](SqliteStore(file)) as session:
            session.set_state(journal="[]")

    with child(stop_in_the_checkpoint) as checkpointer:
        checkpointer.hear()
        with closing(sqlite3.connect(file, timeout=0)) as bare:
            bare.execute("BEGIN IMMEDIATE")  # SQLite itself would let a write through.
        with closing(SqliteStore(file)) as other:
            with other.reading() as session:
                assert (session.state().journal == "[]") == (first != "a dry run")
            for write in WRITES.values():
                with pytest.raises(LoreError, match="another process has it locked"), write(other):
                    pass
            checkpointer.kill()
            with other.writing() as session:
                session.set_state(journal='["later"]')


def test_a_lock_file_that_was_deleted_while_idle_still_keeps_writers_apart(file):
    with closing(SqliteStore(file)) as early:
        with early.writing():
            pass
        file.with_name("lore.db-lock").unlink()
        with closing(wal.take_write_lock(file, 0)), pytest.raises(LoreError, match="locked"), early.writing():
            pass
