"""The main job on a real vault, before and after a run of mishaps. `pytest -s` shows the figures."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import anyio
import pytest
from mcp import Client, StdioServerParameters

import lore_engine
from lore_engine import World
from tests.formats.notes.test_thellade import SECRET, own_words, parted, texts, words
from tests.secrets.outlets import by_exports, lore

pytestmark = [pytest.mark.long, pytest.mark.sqlite_only]

FACTIONS = Path("01 Campaign/02 Factions/03 Organization")
OPEN, HIDDEN, RENAMED = (FACTIONS / name for name in ("03a Public Factions", "03b Secret Factions", "Rivals"))
FOUNDED = re.compile(r"^founded: \"?(?:0\d|1\d|20) \w+ (-?\d+) PR", re.MULTILINE)
JOURNAL = "lore-journal.yaml"


class Vault(NamedTuple):
    """What the notes say, read with no help from the engine."""

    only_secret: set
    """The words that stand only in secret folders and sections."""
    open_factions: dict
    hidden_factions: dict
    """Each with the year of its founding."""


def read_vault(root):
    public, secret = own_words(), set()
    for path in Path(lore_engine.__file__).parent.rglob("*"):
        if path.suffix in (".html", ".css", ".js"):
            public |= words(path.read_text(encoding="utf-8"))
    for path in root.rglob("*.md"):
        name = path.relative_to(root)
        shown, hidden = parted(path.read_text(encoding="utf-8"))
        if SECRET.search(str(name.parent)):
            secret |= words(f"{path.stem}\n{shown}\n{hidden}")
        else:
            public |= words(f"{name}\n{shown}")
            secret |= words(hidden)

    def founded(folder):
        found = {path.stem: FOUNDED.search(path.read_text("utf-8")) for path in (root / folder).glob("*.md")}
        return {name: int(match[1]) for name, match in sorted(found.items()) if match}

    return Vault(secret - public, founded(OPEN), founded(HIDDEN))


def id_of(name):
    """One faction's name is also a person's alias, so they are asked for by id."""
    return name.lower().replace(" ", "_")


def command(root, *arguments):
    return [sys.executable, "-m", "lore_engine", *arguments, "--world", str(root)]


def over_mcp(root, calls, *viewer):
    async def converse():
        program, *arguments = command(root, "mcp", *viewer)
        async with Client(StdioServerParameters(command=program, args=arguments)) as client:
            return [(await client.call_tool(tool, given)).structured_content for tool, given in calls]

    return anyio.run(converse)


def existence(root, factions, *viewer):
    """Asks if each faction exists two years before its founding, and two years after. Also returns the words said."""
    calls = [
        ("state_at", {"entity": id_of(name), "at_time": f"{year + shift} PR"})
        for name, year in factions.items()
        for shift in (-2, 2)
    ]
    timeline, *states = over_mcp(root, [("timeline", {"limit": 500}), *calls], *viewer)
    exists = [state.get("exists") for state in states]
    said = words(texts([timeline, states])) - words(" ".join(factions))
    return dict(zip(factions, zip(exists[::2], exists[1::2], strict=True), strict=True)), said


def examine(root, vault, lost=()):
    """Checks the dated answers and the site. Returns the site's words."""
    factions = vault.open_factions | vault.hidden_factions
    right, unknown = (False, True), (None, None)
    to_author, authors_words = existence(root, factions)
    to_player, players_words = existence(root, factions, "--tier", "public")
    assert to_author == {name: unknown if name in lost else right for name in factions}
    assert to_player == {name: right if name in vault.open_factions else unknown for name in factions}
    site = words(by_exports(root, root.with_name("exports"), ["site"]))
    print(
        f"\n{2 * len(factions)} dated questions each. Of {len(vault.only_secret)} secret words, the author got "
        f"{len(authors_words & vault.only_secret)}, a player {len(players_words & vault.only_secret)}, and the "
        f"site has {len(site & vault.only_secret)} among its {len(site)}."
    )
    assert len(authors_words & vault.only_secret) > 100
    assert (players_words | site) & vault.only_secret == set()
    return site


def own(world, name, thing, **more):
    return world.call("record_facts", facts=[{"subject": name, "relation": "OWNS", "object": thing}], **more)


def mishaps(root, world):
    """Yields the name of each, once it has happened."""
    old_journal = (root / JOURNAL).read_bytes()
    own(world, "The Arcane Wardens", "Zibeline Orrery")
    own(world, "The Mistwalkers", "Quillon Astrolabe")
    own(world, "The Verdant Hand", "Xebec Reliquary", source=f"{HIDDEN.as_posix()}/The Sable Accord.md")
    own(world, "The Verdant Hand", "Mistaken Gewgaw")
    world.call("undo")
    yield "writes, and an undo"
    (root / JOURNAL).write_bytes(old_journal)
    yield "a sync brings an old journal"
    (root / HIDDEN).rename(root / RENAMED)
    yield "the secret folder is renamed"
    (root / RENAMED / "The Mistwalkers.md").unlink()
    (root / ".trash").mkdir()
    (root / RENAMED / "The Sable Accord.md").rename(root / ".trash" / "The Sable Accord.md")
    yield "a secret note is deleted, and another trashed"
    (root / RENAMED / "The Hollow Mask.md").write_bytes(b"")
    yield "a secret note is emptied"
    shutil.copy(root / RENAMED / "The Ember Rats.md", root / "Rats again.md")
    yield "a secret note is copied out"
    note = max(
        sorted((root / OPEN).glob("*.md")), key=lambda path: len([*parted(path.read_text("utf-8"))][1])
    )
    text = note.read_text("utf-8")
    note.with_stem(f"{note.stem} (conflicted copy 2031-02-03)").write_text(SECRET.sub("", text), "utf-8")
    yield "a sync leaves a copy of a note, without its marks"
    note.write_text(text.replace("---\n", "---\naliases: [\n", 1), "utf-8")
    yield "that note is broken"
    note.write_text(f"{text}\n%%It answers to the Vorpal Narthex.%%\n", "utf-8")
    yield "it is mended, and edited"
    (root / OPEN / "The Verdant Hand.md").rename(root / "The Verdant Hand.md")
    yield "a public note is moved"
    (root / "lore.yaml").unlink()
    yield "lore.yaml is lost"


def test_the_main_job_before_and_after_mishaps(shared, tmp_path):
    root = tmp_path / "first" / "thellade"
    shutil.copytree(shared / "data" / "vault" / "thellade", root, copy_function=shutil.copyfile)
    for folder in (root, *root.rglob("*/")):
        folder.chmod(0o755)
    vault = read_vault(root)
    assert min(len(vault.open_factions), len(vault.hidden_factions)) > 15
    for name in ("init", "ingest"):
        subprocess.run(command(root, name), check=True, capture_output=True)
    before = examine(root, vault)

    canaries = {"quillon", "xebec", "narthex"}
    with World.open(root) as world:
        own(world, "The Arcane Wardens", "Cresset Sconce")
        for mishap in mishaps(root, world):
            held = world.ingest()["held"]
            print(f"{mishap}: {len(held)} held")
            player = world.viewed_as(tier="public")
            profiles = [player.call("entity_context", name=name) for name in vault.open_factions]
            named = [player.call("lookup", query=word)["matches"] for word in canaries]
            said = words(texts([profiles, named]))
            assert said & (vault.only_secret | canaries) == set(), mishap
            hidden = set(map(id_of, vault.hidden_factions))
            assert not hidden & {player.call("entity_context", name=one).get("id") for one in hidden}, mishap

    clone = tmp_path / "second" / "thellade"
    shutil.copytree(root, clone, ignore=shutil.ignore_patterns("lore.db*", ".lore", ".trash"))
    assert lore(clone, "ingest")["ok"]
    after = examine(clone, vault, lost=("The Mistwalkers", "The Sable Accord", "The Hollow Mask"))
    print(f"The site has lost {len(before - after)} words, and gained {sorted(after - before)}.")
    assert after & canaries == set()
    assert {"cresset", "zibeline"} <= after - before <= {"cresset", "sconce", "zibeline", "orrery"}
    assert len(before - after) < 0.002 * len(before)
    owners = ("The Arcane Wardens", "The Mistwalkers", "The Verdant Hand")
    owned = words(
        texts(over_mcp(clone, [("find_facts", {"relation": "OWNS", "subject": one}) for one in owners]))
    )
    assert owned & {"cresset", "zibeline", "quillon", "xebec", "gewgaw"} == {
        "cresset",
        "zibeline",
        "quillon",
        "xebec",
    }
