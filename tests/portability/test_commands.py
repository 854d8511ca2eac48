"""The real command, with no network, an ASCII locale, and a warning for each encoding that is left out."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.server.conftest import eventually  # noqa: F401

pytestmark = [pytest.mark.long, pytest.mark.sqlite_only]

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONWARNDEFAULTENCODING": "1"}
FILES = {
    "Héros/Éowyn.md": "---\nborn: 412\nfriend: '[[李白]]'\n---\nShe rides — alone.",
    "Héros/李白.md": "---\nborn: 500\ndied: 400\n---\nA poet.",
}


@pytest.fixture
def connections(tmp_path):
    (log := tmp_path / "connections").touch()
    return log


@pytest.fixture
def environment(tmp_path, connections):
    """Search by meaning is on, as it is by default, and its model has not been downloaded."""
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        hub = {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}"}
        offline = {
            "PYTHONPATH": str(Path(__file__).with_name("site")),
            "LORE_TEST_CONNECTIONS": str(connections),
        }
        yield os.environ | ASCII | hub | offline | {"LORE_EMBEDDING_MODEL": ""}


@pytest.fixture
def root(tmp_path):
    for name, text in FILES.items():
        (path := tmp_path / "mön monde" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return tmp_path / "mön monde"


@pytest.fixture
def lore(root, environment):
    def lore(*arguments, code=0, console="utf-8"):
        done = subprocess.run(
            [sys.executable, "-m", "lore_engine", *arguments],
            cwd=root,
            env=environment | ({} if console == "utf-8" else {"PYTHONIOENCODING": console}),
            capture_output=True,
            encoding=console,
            timeout=300,
            check=False,
        )
        assert done.returncode == code, done.stderr
        assert not re.search("Traceback|lore_engine.*EncodingWarning", done.stderr), done.stderr
        return done.stdout

    return lore


def test_a_days_work_needs_no_network_and_no_locale(lore, root, connections):
    lore("init")
    assert json.loads(lore("ingest", "--json"))["read"] == sorted(FILES)
    assert json.loads(lore("call", "entity_context", "name=Éowyn"))["sources"][0].startswith("Héros/Éowyn.md")
    assert json.loads(lore("call", "search_lore", "query=rides"))["hits"]
    assert "Héros/李白.md" in lore("check", code=1)
    lore("call", "record_facts", "--args", '{"entities": [{"name": "Gríma"}]}')
    lore("history")
    lore("template", "new", "voyage")
    lore("schema")
    lore("token", "create", "--author")
    assert str(root) in json.loads(lore("connect", "cursor"))["mcpServers"]["lore"]["args"]
    lore("export", "--format", "site", "--author", "--out", "../sité")
    lore("backup", "../été.zip")
    lore("restore", "../été.zip", "--world", "../écho")
    assert json.loads(lore("call", "entity_context", "name=Gríma", "--world", "../écho"))["name"] == "Gríma"
    assert connections.read_text(encoding="utf-8") == ""

    pages = "".join(page.read_text(encoding="utf-8") for page in (root.parent / "sité").glob("*.html"))
    addresses = re.findall(r'\b(?:src|href)="([^"]*)"', pages)
    assert addresses
    assert [address for address in addresses if "//" in address] == []


@pytest.mark.parametrize("console", ["cp1252", "ascii"])
def test_a_console_that_lacks_a_letter_loses_nothing(lore, root, console):
    (root / "lore.yaml").touch()
    assert json.loads(lore("call", "entity_context", "name=李白", console=console))["name"] == "李白"
    assert r"\u674e\u767d.md" in lore("check", code=1, console=console)


def test_a_server_that_cannot_fetch_its_model_searches_by_words(root, environment, connections, eventually):  # noqa: F811
    async def search():
        launch = ["-m", "lore_engine", "mcp", "--world", str(root)]
        async with Client(
            StdioServerParameters(command=sys.executable, args=launch, env=environment)
        ) as client:
            await anyio.to_thread.run_sync(eventually, connections.read_bytes)
            return await client.call_tool("search_lore", {"query": "Éowyn rides"})

    assert "She rides — alone." in [hit.get("text") for hit in anyio.run(search).structured_content["hits"]]


def test_the_python_api_names_the_locale_rather_than_lose_files(root, environment):
    code = "from lore_engine import World; World.open('.').ingest()"
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=root, env=environment, capture_output=True, check=False
    )
    assert b"set PYTHONUTF8=1" in done.stderr or sys.platform in ("darwin", "win32")
