"""Tokens, against a real server on loopback."""

import json
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import anyio
import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from starlette.testclient import TestClient

from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.cli.conftest import lore  # noqa: F401
from tests.server.conftest import Served

# ruff: noqa: F811

LORE = "entities: [{name: Ann, type: NPC}, {name: Vault, type: Building, secret: true}]"
VAULT = {"name": "Vault"}
NEWS = {"entities": [{"name": "Bo", "type": "NPC"}]}
ROUTES = ["/mcp", "/tools/list_worlds", "/openapi.json", "/ingest/structured", "/", "/healthz/", "/nowhere"]


class Proxied(Served):
    def __init__(self, root):
        self.root, self._log = root, root.parent / "proxied.log"
        options = ["--port", "0", "--world", root, "--allow-host", "https://Lore.example"]
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "lore_engine", "serve", *options], stderr=log
            )


@contextmanager
def running(server):
    try:
        server.wait_until_listening()
        yield server
    finally:
        server.interrupt()
    assert "Traceback" not in server.log


def small_world(root):
    root.mkdir()
    (root / "lore.yaml").write_text("")
    (root / "world.yaml").write_text(LORE)
    return root


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running(Served(small_world(tmp_path_factory.mktemp("tokens") / "world"))) as server:
        yield server


@pytest.fixture
def token(lore, server):
    def token(*options):
        made = lore("token", "create", "--world", server.root, *options)
        assert made.code == 0, made.err
        return made.out.strip()

    return token


def bearer(secret):
    return "-H", f"Authorization: Bearer {secret}"


def call(server, secret, tool, arguments=None):
    return server.curl(f"/tools/{tool}", *bearer(secret), "-d", json.dumps(arguments or {}))


@pytest.mark.long
def test_a_token_is_printed_alone_and_kept_only_as_a_hash(lore, server):
    made = lore("token", "create", "--world", server.root, "--as", "Ann", "--name", "table")
    assert re.fullmatch(r"lore_\w{73}\n", made.out)
    listed = lore("token", "list", "--world", server.root).out
    assert "ann  (table, 600/min)" in listed
    kept = b"".join(path.read_bytes() for path in server.root.iterdir() if path.is_file())
    assert made.out.strip()[-64:].encode() not in kept + (listed + made.err).encode()


@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--as", ""],
        ["--as", "Nobody"],
        ["--tier", "nobel"],
        ["--as", "Ann", "--at", "whenever"],
        ["--as", "Ann", "--author"],
        ["--as", "Ann", "--write"],
        ["--author", "--tools", ""],
        ["--author", "--tools", "cor"],
        ["--as", "Ann", "--tools", "checks"],
        ["--author", "--rate", "0"],
    ],
    ids=" ".join,
)
def test_a_doubtful_token_is_not_made(lore, tmp_path, options):
    root = small_world(tmp_path / "world")
    refused = lore("token", "create", "--world", root, *options)
    assert (refused.code > 0, refused.out) == (True, "")
    assert lore("token", "list", "--world", root, "--json").json == {"tokens": []}


@pytest.mark.long
def test_the_first_token_shuts_every_route_for_good(lore, tmp_path):
    with running(Served(small_world(tmp_path / "world"))) as server:
        assert server.call("entity_context", **VAULT)[1]["found"]
        secret = lore("token", "create", "--world", server.root, "--author").out.strip()
        assert {server.curl(route, "-d", "{}")[0] for route in ROUTES} == {401}
        assert lore("token", "revoke", "--world", server.root, secret).code == 0
    with running(Served(server.root)) as server:
        for options in ((), bearer(secret)):
            assert {server.curl(route, *options)[0] for route in ROUTES} == {401}
        assert server.curl("/healthz")[0] == 200


def lose_store(root):
    for path in root.glob("lore.db*"):
        path.unlink()


def status_without_a_token(root):
    with TestClient(application(Service(root, Toolbox())), "http://localhost") as client:
        return client.post("/tools/entity_context", json=VAULT).status_code


@pytest.mark.long
def test_losing_the_store_opens_nothing_until_a_reset(lore, tmp_path):
    root = small_world(tmp_path / "world")
    with running(Served(root)) as server:
        assert server.call("entity_context", **VAULT)[1]["found"]
        secret = lore("token", "create", "--world", root, "--tier", "public").out.strip()
        lose_store(root)
        assert {server.curl(route, "-d", "{}")[0] for route in ROUTES} <= {401, 503}
    with running(Served(root)) as server:
        for options in ((), bearer(secret)):
            assert {server.curl(route, *options)[0] for route in ROUTES} == {401}
        assert "lore token reset" in server.log
        assert "refuses every request" in lore("token", "list", "--world", root).out
        secret = lore("token", "create", "--world", root, "--author").out.strip()
        assert call(server, secret, "entity_context", VAULT)[1]["found"]
    assert not (root / "lore-journal.yaml").exists()
    assert "Passed over" not in lore("ingest", "--world", root).out
    assert lore("token", "reset", "--world", root, "--json").json == {"forgotten": 1}
    assert status_without_a_token(root) == 200


@pytest.mark.parametrize("mishap", ["copy", "branch", "backup", "older backup", "older version"])
def test_a_world_stays_shut_wherever_it_goes(lore, tmp_path, mishap):
    root, other = small_world(tmp_path / "world"), tmp_path / "other"
    assert lore("backup", "older.zip", "--world", root).code == 0
    assert lore("token", "create", "--world", root, "--tier", "public").code == 0
    if mishap in ("branch", "older version"):
        (root / "lore-tokens-required").unlink()
    if mishap == "older version":
        shutil.rmtree(root / ".lore")
        assert lore("ingest", "--world", root).code == 0
    lose_store(root)
    if mishap == "copy":
        root = shutil.copytree(root, other, ignore=shutil.ignore_patterns(".*"))
    elif mishap == "backup":
        assert lore("backup", "later.zip", "--world", root).code == 0
        assert lore("restore", "later.zip", "--world", other).code == 0
        root = other
    elif mishap == "older backup":
        assert lore("restore", "older.zip", "--world", root, "--replace").code == 0
    assert status_without_a_token(root) == 401


def test_a_wrong_token_reads_like_none(server, token):
    secret = token("--author")
    forged = secret[:-1] + ("1" if secret.endswith("0") else "0")
    refusal = server.curl("/openapi.json")
    assert refusal[0] == 401
    for header in (f"Bearer {forged}", f"Basic {secret}", secret, "Bearer", "Bearer é"):
        assert server.curl("/openapi.json", "-H", f"Authorization: {header}") == refusal


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_a_client_is_its_token_until_that_is_revoked(lore, server, token, mode):
    secret = token("--as", "Ann")

    async def converse():
        http = httpx2.AsyncClient(headers={"Authorization": f"Bearer {secret}"}, trust_env=False)
        async with (
            http,
            Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
        ):
            offered = {tool.name for tool in (await client.list_tools()).tools}
            assert offered & {"query_as_npc", "who_knows", "record_facts"} == {"query_as_npc"}
            assert not (await client.call_tool("entity_context", VAULT)).structured_content["found"]
            with pytest.raises(MCPError, match="unknown tool"):
                await client.call_tool("who_knows", {"subject": "Vault"})
            assert lore("token", "revoke", "--world", server.root, secret).code == 0
            with pytest.raises(MCPError):
                await client.call_tool("entity_context", {"name": "Ann"})

    anyio.run(converse)


def test_a_session_id_carries_no_rights(server, token):
    author, player = token("--author"), token("--tier", "public")

    def send(method, params, *options):
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        headers = (
            "-H",
            "Accept: application/json, text/event-stream",
            "-H",
            "Content-Type: application/json",
        )
        return server.curl("/mcp", "-i", *headers, *options, "-d", body)

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    session = "-H", re.search(r"mcp-session-id: \w+", send("initialize", hello, *bearer(author))[1])[0]
    look = "tools/call", {"name": "entity_context", "arguments": VAULT}
    assert '"found":true' in send(*look, *session, *bearer(author))[1]
    assert '"found":false' in send(*look, *session, *bearer(player))[1]
    assert send(*look, *session)[0] == 401


def test_a_hidden_tool_reads_like_an_unknown_one(server, token):
    secret = token("--author", "--tools", "npc")
    assert set(server.curl("/openapi.json", *bearer(secret))[1]["paths"]) == {
        "/tools/query_as_npc",
        "/healthz",
    }
    hidden, unknown = (call(server, secret, tool) for tool in ("who_knows", "who_snows"))
    assert hidden[0] == 404
    assert str(hidden).replace("knows", "snows") == str(unknown)


def test_an_authors_token_writes_only_if_made_to(server, token, tmp_path):
    (tmp_path / "more.yaml").write_text("entities: [{name: Cy, type: NPC}]")
    for options, statuses in ((["--author"], (404, 403)), (["--author", "--write"], (200, 200))):
        secret = token(*options)
        uploaded = server.curl("/ingest/structured", *bearer(secret), "-F", "file=@more.yaml", cwd=tmp_path)
        assert (call(server, secret, "record_facts", NEWS)[0], uploaded[0]) == statuses


def test_a_token_whose_character_is_gone_sees_nothing(lore, server, token):
    guest = server.root / "guest.yaml"
    guest.write_text("entities: [{name: Di, type: NPC}]")
    lore("ingest", "--world", server.root)
    secret = token("--as", "Di")
    guest.unlink()
    lore("ingest", "--world", server.root)
    assert call(server, secret, "entity_context", VAULT)[0] == 403


def test_each_token_has_its_own_rate_limit(server, token):
    slow, other = token("--author", "--rate", "1"), token("--author", "--rate", "1")
    assert [call(server, secret, "list_worlds")[0] for secret in (slow, other)] == [200, 200]
    status, reply = server.curl("/openapi.json", "-i", *bearer(slow))
    assert status == 429
    assert re.search(r"retry-after: \d+", reply)


@pytest.mark.parametrize("options", [("--host", "0.0.0.0"), ("--allow-host", "lore.example")])
def test_without_tokens_it_serves_only_loopback(lore, tmp_path, monkeypatch, options):
    monkeypatch.setattr("socket.create_server", lambda *_, **__: pytest.fail("it went on to listen"))
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)
    refused = lore("serve", "--world", small_world(tmp_path / "world"), *options)
    assert refused.code == 1
    assert "lore token create" in refused.err


@pytest.mark.long
def test_an_allowed_host_is_answered_and_no_other(server, token):
    secret = token("--author")
    with running(Proxied(server.root)) as proxied:

        def status(host, origin):
            return proxied.curl(
                "/openapi.json", *bearer(secret), "-H", f"Host: {host}", "-H", f"Origin: {origin}"
            )[0]

        assert status("lore.example", "https://lore.example") == 200
        assert status("lore.example", "https://other.example") == 403
        assert status("other.example", "https://other.example") == 403
