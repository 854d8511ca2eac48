import os
import socket
import threading

import pytest

from lore_engine import LoreError, World
from tests.store.postgres.cluster import PASSWORD

psycopg = pytest.importorskip("psycopg")


def refusal(url, monkeypatch, root):
    monkeypatch.setenv("LORE_DATABASE_URL", url)
    with pytest.raises(LoreError) as raised:
        World.open(root)
    assert "\n" not in str(raised.value)
    assert PASSWORD not in str(raised.value)
    return str(raised.value)


def test_each_mistake_in_the_url_gets_one_line_without_the_password(cluster, monkeypatch, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        cases = {
            cluster.url().replace(str(cluster.port), str(deaf.getsockname()[1])): "does not answer",
            cluster.url(password=f"not-{PASSWORD}"): "refused the user name or the password",
            cluster.url("absent"): "no such database",
            cluster.url(password=f"{PASSWORD}%zz"): "cannot be read",
            cluster.url().replace("postgresql", "mysql"): "cannot be read",
            cluster.url() + "?sslmode=on": "cannot be read",
            cluster.url() + "?connect_timeout=soon": "cannot be read",
            cluster.url().replace("127.0.0.1", "127..0.1"): "cannot be read",
        }
        for url, advice in cases.items():
            assert advice in refusal(url, monkeypatch, tmp_path)


def test_a_missing_extension_is_named_with_its_fix(cluster, monkeypatch, tmp_path):
    cluster.sql(f"CREATE USER plain PASSWORD '{PASSWORD}'")
    cluster.sql("CREATE DATABASE plain OWNER plain")
    assert "CREATE EXTENSION vector" in refusal(cluster.url("plain", "plain"), monkeypatch, tmp_path)
    cluster.sql("CREATE EXTENSION vector", "plain")
    with World.open(tmp_path) as world:
        assert world.ingest()["ok"]


def test_a_crash_among_writes_loses_none_that_was_acknowledged(cluster, studio):
    acknowledged, under_way = [], threading.Event()

    def record(item):
        studio.call("record_facts", facts=[{"subject": "ann", "relation": "POSSESSES", "object": item}])
        acknowledged.append(item)
        if len(acknowledged) == 3:
            under_way.set()

    def crash():
        under_way.wait(60)
        cluster.crash()

    (crashing := threading.Thread(target=crash)).start()
    try:
        with pytest.raises(LoreError, match=r"does not answer|went away"):
            list(map(record, (f"item_{number}" for number in range(5000))))
    finally:
        crashing.join()
        cluster.start()
    record("after")
    for item in acknowledged:
        assert studio.call("find_facts", relation="POSSESSES", object=item)["facts"]


def test_a_server_stops_writing_once_another_has_upgraded_the_store(studio, database):
    with psycopg.connect(os.environ["LORE_DATABASE_URL"]) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(LoreError, match="a newer Lore Engine wrote it"):
        studio.call("record_facts", entities=[{"name": "Latecomer"}])
