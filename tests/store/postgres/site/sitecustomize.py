"""Under `pytest --postgres`, gives each world a schema of its own, in the tests and in the programs that they start."""

import os
from contextlib import contextmanager
from functools import partial
from hashlib import sha256
from uuid import uuid4

import psycopg

from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store import connect
from lore_engine.writes.journal.shared import journal_text

URL = os.environ["LORE_TEST_DATABASE_URL"]


def open_in_own_schema(root, settings=os.environ, open_store=connect.open_store):
    """A stand-in for lore.db names it, so that a test which deletes that file gets a new store."""
    if settings.get(connect.DATABASE_URL):
        return open_store(root, settings)
    stand_in = root / "lore.db"
    with psycopg.connect(URL) as connection:
        connection.execute("SELECT pg_advisory_xact_lock(hashtext(%s))", [str(root)])
        if not stand_in.exists():
            stand_in.write_text(uuid4().hex)
        schema = "world_" + sha256(stand_in.read_bytes()).hexdigest()[:20]
        connection.execute(f"CREATE SCHEMA IF NOT EXISTS {schema}")
    store = open_store(root, {connect.DATABASE_URL: f"{URL}?options=-csearch_path%3D{schema}"})
    store.writing = partial(writing_out_the_journal, store.writing, root / JOURNAL_FILE)
    return store


@contextmanager
def writing_out_the_journal(writing, file, journalled=False):
    """As a backup would. So tests that rebuild a world from its folder show that the table is a whole journal."""
    with writing(journalled) as session:
        yield session
        whole, written = journal_text(session).encode(), file.read_bytes() if file.exists() else b""
        if whole != written and whole.startswith(written):
            file.write_bytes(whole)


connect.open_store = open_in_own_schema
