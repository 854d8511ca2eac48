"""Each command that takes `--upto` gives a reader what has been told, and no more."""

import json
import sys
from collections import Counter
from contextlib import nullcontext

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from lore_engine.bridges.neo4j.server import Server
from lore_engine.cli.commands import bridges
from tests.cli.conftest import lore  # noqa: F401
from tests.scripted import calls, says
from tests.secrets.test_tokens import running
from tests.server.conftest import Served

# ruff: noqa: F811

UPTO = ("--upto", "chapter 1")
TOLD = {
    "lore.yaml": "chapters: [{path: Book}]",
    "Mira.yaml": "entities: [{name: Mira, type: Person}]",
    "Book/1.md": "Mira saw a heron.",
}
UNTOLD = {"Book/2.md": "Mira saw Walrus.", "Walrus.yaml": "entities: [{name: Walrus, type: Person}]"}
QUESTIONS = [
    ("search_lore", {"query": "Mira saw"}),
    ("find_entities", {}),
    ("list_scenes", {}),
    ("entity_context", {"name": "Mira"}),
    ("search_lore", {"query": "Mira saw", "upto": "chapter 2"}),
]


@pytest.fixture
def worlds(tmp_path):
    """A whole book, and one that ends where the reader has stopped."""
    roots = [tmp_path / name / "world" for name in ("whole", "begun")]
    for root, files in zip(roots, (TOLD | UNTOLD, TOLD), strict=True):
        (root / "Book").mkdir(parents=True)
        for name, text in files.items():
            (root / name).write_text(text)
    return roots


async def converse(server):
    async with Client(server) as client:
        offered = {tool.name for tool in (await client.list_tools()).tools}
        assert offered & {"search_lore", "record_facts"} == {"search_lore"}
        return str([await client.call_tool(*question) for question in QUESTIONS]).lower()


@pytest.mark.long
def test_mcp_serves_a_reader(worlds):
    args = ["-m", "lore_engine", "mcp", *UPTO, "--world", str(worlds[0])]
    answers = anyio.run(converse, StdioServerParameters(command=sys.executable, args=args))
    assert ("heron" in answers, "walrus" in answers) == (True, False)


@pytest.mark.long
def test_serve_serves_a_reader(worlds):
    async def over_http(url):
        async with httpx2.AsyncClient(trust_env=False) as http:
            return await converse(streamable_http_client(f"{url}/mcp", http_client=http))

    with running(Served(worlds[0], *UPTO)) as server:
        answers = anyio.run(over_http, server.url)
    assert ("heron" in answers, "walrus" in answers) == (True, False)


@pytest.mark.long
def test_neither_the_llm_nor_the_asker_can_tell_that_the_book_goes_on(lore, llm, worlds):
    def asked(root):
        llm.script(calls(*QUESTIONS), lambda request: says(json.dumps(request["messages"][2:])))
        outcome = lore("ask", "What did Mira see?", *UPTO, "--world", root)
        assert outcome.code == 0, outcome.err
        return llm.requests, outcome

    whole = asked(worlds[0])
    assert "heron" in str(whole[0])
    assert whole == asked(worlds[1])


@pytest.mark.parametrize("target", ["neo4j", "cognee"])
def test_a_push_sends_only_what_has_been_told(lore, monkeypatch, worlds, target):
    """tests/bridges holds that the real servers get just what a push is given."""
    sent = []

    def to_neo4j(_session, _copy, parts):
        sent.append(list(parts))
        return bridges.to_neo4j.Changes()

    monkeypatch.setenv("LORE_NEO4J_URL", "bolt://127.0.0.1")
    monkeypatch.setenv("LORE_NEO4J_PASSWORD", "unused")
    monkeypatch.setattr(Server, "session", lambda _: nullcontext())
    monkeypatch.setattr(bridges.to_neo4j, "push", to_neo4j)
    monkeypatch.setattr(bridges.to_cognee, "push", lambda *given: sent.append(list(given[-1])) or Counter())
    for root in worlds:
        outcome = lore("push", target, *UPTO, "--name", "salt", "--world", root)
        assert outcome.code == 0, outcome.err
    assert "Mira" in str(sent[0])
    assert sent[0] == sent[1]
