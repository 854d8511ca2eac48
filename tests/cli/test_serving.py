import socket
from types import SimpleNamespace

import anyio
import pytest
from mcp import Client, StdioServerParameters

from lore_engine.cli.commands.connect import as_typed


@pytest.mark.long
def test_the_command_that_connect_prints_serves_the_world_from_anywhere(lore, folder, tmp_path_factory):
    entry = lore("connect", "Claude Desktop", "--tools", "core").json["mcpServers"]["lore"]
    server = StdioServerParameters(**entry, cwd=tmp_path_factory.mktemp("elsewhere"), env={"PATH": ""})

    async def converse():
        async with Client(server) as client:
            return await client.list_tools(), await client.call_tool("lookup", {"query": "mira"})

    listing, result = anyio.run(converse)
    assert result.structured_content["matches"][0]["name"] == "Mira Vale"
    assert "ancestors_of" not in [tool.name for tool in listing.tools]


@pytest.mark.parametrize(
    ("client", "key", "file"),
    [
        ("claude-code", "mcpServers", ".mcp.json"),
        ("cursor", "mcpServers", ".cursor"),
        ("VS Code", "servers", ".vscode"),
    ],
)
def test_connect_says_where_its_configuration_goes(lore, folder, client, key, file):
    outcome = lore("connect", client)
    assert outcome.json[key]["lore"]["args"][-1] == str(folder)
    assert file in outcome.err


def test_connect_names_the_variables_that_the_server_will_lack(lore, folder, monkeypatch):
    monkeypatch.setenv("LORE_DATABASE_URL", "postgresql://lore:hunter2@127.0.0.1/lore")
    outcome = lore("connect", "cursor", "--json")
    assert "LORE_DATABASE_URL" in outcome.err
    assert "hunter2" not in outcome.out + outcome.err


def test_on_windows_a_command_is_quoted_as_its_shell_expects(monkeypatch):
    monkeypatch.setattr("lore_engine.cli.commands.connect.sys", SimpleNamespace(platform="win32"))
    assert as_typed(r"C:\Lore\python.exe", r"C:\My World") == r'C:\Lore\python.exe "C:\My World"'
    assert as_typed("R&D", "Ann's", "My World\\") == r'''"R&D" "Ann's" "My World\\"'''


def test_an_unknown_client_is_a_wrong_call(lore, folder):
    outcome = lore("connect", "cursr")
    assert (outcome.code, 'did you mean "cursor"' in outcome.err) == (2, True)


def test_serve_refuses_to_bind_beyond_loopback(lore, folder):
    outcome = lore("serve", "--host", "0.0.0.0", "--port", 0)
    assert (outcome.code, "loopback" in outcome.err) == (1, True)


def test_serve_says_when_its_port_is_taken(lore, folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = lore("serve", "--port", taken.getsockname()[1])
    assert (outcome.code, "--port" in outcome.err) == (1, True)
