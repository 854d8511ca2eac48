"""Choosing a world's store."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from lore_engine.model.environment import Variable
from lore_engine.model.problem import StoreError, needs_extra
from lore_engine.store.database import STORE_FILE, Store
from lore_engine.store.files import keep_store_out_of_git
from lore_engine.store.sqlite.store import SqliteStore

DATABASE_URL, REPLICA_URL = Variable.LORE_DATABASE_URL, Variable.LORE_DATABASE_REPLICA_URL


def needs_folder() -> bool:
    return not os.environ.get(DATABASE_URL)


def open_store(root: Path, settings: Mapping[str, str] = os.environ) -> Store:
    if not settings.get(DATABASE_URL):
        if settings.get(REPLICA_URL):
            raise StoreError(f"{REPLICA_URL} is set, so set {DATABASE_URL} to its primary too")
        keep_store_out_of_git(root)
        return SqliteStore(root / STORE_FILE)
    if not find_spec("psycopg"):
        raise StoreError(needs_extra("PostgreSQL", "postgres"))
    from lore_engine.store.postgres.pool import Address
    from lore_engine.store.postgres.store import PostgresStore

    replica = Address(REPLICA_URL, settings[REPLICA_URL]) if settings.get(REPLICA_URL) else None
    return PostgresStore(Address(DATABASE_URL, settings[DATABASE_URL]), replica)
