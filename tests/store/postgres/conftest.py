import os
from itertools import count

import pytest

from tests.conftest import Desk
from tests.store.postgres.cluster import Cluster, is_installed

LORE = """\
entities:
  - {id: ann, name: Ann Vale, type: Person, born: 10 TA, observations: [She was running to the café.]}
  - {id: keep, name: Old Keep, type: Location}
facts:
  - {subject: ann, relation: RULED, object: keep, valid_from: 30 TA}
"""

_numbers = count()


@pytest.fixture(scope="session")
def cluster(pytestconfig):
    if pytestconfig.getoption("postgres"):
        pytest.skip("these choose their own stores")
    if not is_installed():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no PostgreSQL with pgvector; see .ci/servers")
    with Cluster(durable=True) as cluster:
        yield cluster


@pytest.fixture
def database(cluster, monkeypatch):
    """The name of an empty database, which LORE_DATABASE_URL is set to."""
    name = f"world_{next(_numbers)}"
    cluster.sql(f"CREATE DATABASE {name}")
    monkeypatch.setenv("LORE_DATABASE_URL", cluster.url(name))
    return name


@pytest.fixture
def studio(database, tmp_path):
    """A small world in that database."""
    desk = Desk(tmp_path / "studio")
    assert desk.write({"lore.yaml": "calendar: {now: 50 TA}", "world.yaml": LORE})["errors"] == []
    yield desk
    desk.world.close()
