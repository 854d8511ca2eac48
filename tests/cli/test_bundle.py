"""Bundles, installed as a client would: with the format's own validator, unpacker and reading of a manifest."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import anyio
import pytest
from mcp import Client, StdioServerParameters

MCPB = Path(__file__).parents[2] / ".npm/node_modules/@anthropic-ai/mcpb/dist"
CONFIGURE = f"""
import {{getMcpConfigForManifest}} from "{(MCPB / "shared/config.js").as_uri()}";
console.log(JSON.stringify(await getMcpConfigForManifest(JSON.parse(process.argv[1])) ?? null));
"""
LORE = """
entities:
  - {name: Mira, type: Person}
  - {id: lost_heir, name: Tam, type: Person}
  - {name: Odile, type: Person}
  - {name: Vault, type: Building, secret: {known_by: [Odile]}}
"""


@pytest.fixture
def world(tmp_path):
    root = tmp_path / "Salt & 塩's world"
    (root / "book").mkdir(parents=True)
    (root / "lore.yaml").write_text("chapters: [book/*.md]")
    (root / "people.yaml").write_text(LORE)
    (root / "book/1.md").write_text("# Chapter 1\n\nMira met Tam.")
    (root / "book/2.md").write_text("# Chapter 2\n\nOdile came home.")
    return root


@pytest.fixture
def bundle(lore, world, tmp_path):
    def bundle(*flags, path=tmp_path / "out" / "salt.mcpb"):
        outcome = lore("connect", "claude-desktop", "--bundle", path, "--world", world, "--json", *flags)
        assert outcome.code == 0, outcome.err
        return Path(outcome.json["bundle"])

    return bundle


@pytest.fixture
def install(tmp_path):
    """Unpacks and validates a bundle, and gives the command that a client would run."""
    if not (MCPB.exists() and shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "mcpb is not installed; .ci/run has the command"
        )

    def node(*arguments):
        done = subprocess.run(["node", *arguments], capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def install(path, **answers):
        folder = tmp_path / "installed"
        node(MCPB / "cli/cli.js", "unpack", path, folder)
        assert "passes" in node(MCPB / "cli/cli.js", "validate", folder / "manifest.json")
        given = {"manifest": manifest_of(path), "extensionPath": str(folder), "userConfig": answers}
        return json.loads(node("--input-type=module", "--eval", CONFIGURE, json.dumps(given)))

    return install


def manifest_of(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("manifest.json"))


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def seen_by(command, args, env):
    """Returns the entities that a command serves, and whether it may write. A client gives it no PATH."""

    async def converse():
        async with Client(
            StdioServerParameters(command=command, args=args, env=env | {"PATH": ""})
        ) as client:
            found = (await client.call_tool("find_entities", {})).structured_content["entities"]
            tools = [tool.name for tool in (await client.list_tools()).tools]
            return {one["name"] for one in found}, "record_facts" in tools

    return anyio.run(converse)


@pytest.mark.long
@pytest.mark.parametrize(
    ("flags", "names", "writes"),
    [
        ([], {"Mira", "Tam", "Odile", "Vault"}, True),
        (["--as", "Tam", "--upto", "chapter 1"], {"Mira", "Tam"}, False),
        (["--tier", "public"], {"Mira", "Tam", "Odile"}, False),
        (["--as", "Mira"], {"Mira", "Tam", "Odile"}, False),
        (["--tools", "core"], {"Mira", "Tam", "Odile", "Vault"}, False),
    ],
)
def test_an_installed_bundle_serves_its_viewer(bundle, install, flags, names, writes):
    assert seen_by(**install(bundle(*flags))) == (names, writes)


@pytest.mark.long
def test_the_entry_point_alone_serves_the_same_viewer(bundle, install, tmp_path):
    path = bundle("--tier", "public")
    install(path)
    script = tmp_path / "installed" / manifest_of(path)["server"]["entry_point"]
    assert seen_by(sys.executable, [str(script)], {}) == ({"Mira", "Tam", "Odile"}, False)


def test_a_bundle_holds_nothing_of_the_world(bundle):
    files = contents(bundle("--as", "Tam", "--upto", "chapter 1"))
    assert list(files) == ["manifest.json", "server/start.py"]
    assert [word for word in ("Vault", "Odile", "Mira", "lost_heir") if word in str(files)] == []


@pytest.mark.long
def test_a_password_is_asked_for_and_not_held(bundle, install, monkeypatch):
    monkeypatch.setenv("LORE_S3_SECRET", "hunter2")
    path = bundle()
    assert "hunter2" not in str(contents(path))
    assert install(path) is None
    environment = install(path, lore_s3_secret="typed")["env"]
    assert environment == {"LORE_EMBEDDING_MODEL": "off", "LORE_S3_SECRET": "typed"}


def test_only_a_later_chapter_replaces_an_installed_bundle(bundle):
    viewers = [[], ["--tier", "public"], ["--as", "Mira"], ["--upto", "chapter 1"], ["--upto", "chapter 2"]]
    names = [manifest_of(bundle(*flags))["name"] for flags in viewers]
    assert (len(set(names)), names[-1]) == (4, names[-2])


def test_a_bundle_in_the_worlds_folder_is_no_source(bundle, lore, world):
    assert bundle(path=world).parent == world.resolve()
    report = lore("ingest", "--world", world, "--json")
    assert (report.code, "mcpb" in report.out) == (0, False)


@pytest.mark.parametrize(
    ("client", "name", "flags", "cause"),
    [
        ("cursor", "a.mcpb", [], "only claude-desktop"),
        ("claude-desktop", "a.md", [], "end its name in .mcpb"),
        ("claude-desktop", "a.mcpb", ["--as", "Nobody"], "Nobody"),
        ("claude-desktop", "a.mcpb", ["--tier", ""], "cannot be empty"),
        ("claude-desktop", "lore.yaml/a.mcpb", [], "cannot write"),
    ],
)
def test_a_mistake_writes_nothing(lore, world, client, name, flags, cause):
    outcome = lore("connect", client, "--bundle", world / name, "--world", world, *flags)
    assert (outcome.code != 0, cause in outcome.err, (world / name).exists()) == (True, True, False)


def test_a_path_that_a_client_would_rewrite_is_refused(lore, world, tmp_path):
    odd = world.rename(tmp_path / "${HOME}")
    assert "as a variable" in lore("connect", "claude-desktop", "--bundle", "a.mcpb", "--world", odd).err
