"""The viewer that a command is started with."""

import sys

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.cli.conftest import lore  # noqa: F401

# ruff: noqa: F811

LORE = """
entities:
  - {name: Ann, type: NPC, born: 10}
  - {name: Vault, type: Building, secret: {known_by: [{who: Ann, since: 30}]}}
  - {name: Court, type: Building, secret: noble}
"""
COMMANDS = [["call", "list_worlds"], ["mcp"], ["connect", "cursor"]]
MALFORMED = [
    ["--as", ""],
    ["--tier", " "],
    ["--as", "Ann", "--at", ""],
    ["--at", "20"],
    ["--as", "Ann", "--tier", "noble"],
    ["--tier", "noble", "--author"],
]
UNKNOWN = [
    ["--as", "Nobody"],
    ["--tier", "nobel"],
    ["--as", "Ann", "--at", "soon"],
    ["--as", "Ann", "--at", "5"],
]


@pytest.fixture(autouse=True)
def root(tmp_path):
    (tmp_path / "lore.yaml").write_text("calendar: {now: 50}")
    (tmp_path / "world.yaml").write_text(LORE)
    return tmp_path


@pytest.mark.parametrize(
    ("options", "seen"),
    [
        ([], "Ann Court Vault"),
        (["--author"], "Ann Court Vault"),
        (["--as", "Ann"], "Ann Vault"),
        (["--as", "Ann", "--at", "20"], "Ann"),
        (["--tier", "noble"], "Ann Court"),
        (["--tier", "public"], "Ann"),
    ],
)
def test_a_call_is_answered_for_its_viewer(lore, options, seen):
    entities = lore("call", "find_entities", "--json", *options).json["entities"]
    assert sorted(entity["name"] for entity in entities) == seen.split()


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_doubtful_viewer_is_refused(lore, command):
    for options in MALFORMED + UNKNOWN:
        refused = lore(*command, *options)
        assert (refused.code > 0, refused.out) == (True, ""), options


def test_the_list_of_tools_follows_the_viewer(lore):
    assert "who_knows" in lore("tools").out
    assert "who_knows" not in lore("tools", "--as", "Ann").out
    assert all(lore("tools", *options).code > 0 for options in MALFORMED)


def converse(command, args, tool, arguments):
    async def run():
        async with Client(StdioServerParameters(command=command, args=args)) as client:
            offered = [one.name for one in (await client.list_tools()).tools]
            try:
                return offered, await client.call_tool(tool, arguments)
            except MCPError as error:
                return offered, error

    return anyio.run(run)


@pytest.mark.long
def test_connect_starts_a_server_that_no_argument_widens(lore):
    entry = lore("connect", "cursor", "--as", "Ann", "--at", "20").json["mcpServers"]["lore"]
    asked = {"npc_name": "Ann", "question": "what is the vault", "at_time": "40"}
    _, result = converse(entry["command"], entry["args"], "query_as_npc", asked)
    assert (result.structured_content["answer"], result.structured_content["about"]) == ("unknown", [])


@pytest.mark.long
def test_the_npc_group_is_one_tool(root):
    args = ["-m", "lore_engine", "mcp", "--world", str(root), "--tools", "npc"]
    offered, result = converse(sys.executable, args, "entity_context", {"name": "Vault"})
    assert offered == ["query_as_npc"]
    assert result.code == -32602
