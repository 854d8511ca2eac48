"""`pytest --postgres` runs the same tests on PostgreSQL, but for those marked `sqlite_only`."""

import os
import runpy
import sys
from pathlib import Path

import pytest
from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS

from lore_engine import engine
from tests.store.postgres.cluster import Cluster, is_installed

SITE = Path(__file__).with_name("site")


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="Keep every world in PostgreSQL.")


def pytest_configure(config):
    config.addinivalue_line("markers", "sqlite_only: it is about lore.db, or the journal's file beside it")
    for name in ("LORE_DATABASE_URL", "LORE_DATABASE_REPLICA_URL"):
        os.environ.pop(name, None)
    if config.getoption("postgres") and not is_installed():
        raise pytest.UsageError("PostgreSQL with pgvector is not on PATH; see .ci/servers")


def pytest_collection_modifyitems(config, items):
    if config.getoption("postgres"):
        items[:] = [item for item in items if not item.get_closest_marker("sqlite_only")]


@pytest.fixture(scope="session", autouse=True)
def _chosen_store(pytestconfig):
    if not pytestconfig.getoption("postgres"):
        yield
        return
    with Cluster() as cluster:
        # Scrambling a password is slow on purpose, and these tests connect thousands of times.
        cluster.sql("SET scram_iterations = 1; ALTER ROLE lore PASSWORD 'quick'")
        os.environ.update(LORE_TEST_DATABASE_URL=cluster.url(password="quick"), PYTHONPATH=str(SITE))
        sys.path.append(str(SITE))  # The engine's workers get this path in place of PYTHONPATH.
        DEFAULT_INHERITED_ENV_VARS.extend(["LORE_TEST_DATABASE_URL", "PYTHONPATH"])
        engine.open_store = runpy.run_path(SITE / "sitecustomize.py")["open_in_own_schema"]
        yield
