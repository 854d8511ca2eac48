"""A real vault, against an oracle that shares no code with the reader."""

import json
import re
import shutil
from pathlib import Path

import pytest

import lore_engine
from lore_engine import LoreError, World

SECRET = re.compile(r"\b(private|secrets?|spoiler|gm|dm)\b", re.IGNORECASE)
WORD = re.compile(r"[a-z]{4,}")


def words(text):
    return set(WORD.findall(text.lower())) | set(WORD.findall(re.sub("['’]", "", text.lower())))


def own_words():
    """Those that an answer may use of its own accord."""
    modules = Path(lore_engine.__file__).parent.rglob("*.py")
    return words(" ".join(module.read_text(encoding="utf-8") for module in modules))


def parted(text):
    """A note's open lines, and those under a secret heading or in a secret callout."""
    parts, secret_rank, in_callout = ([], []), 0, False
    for line in text.splitlines():
        rank = len(re.match(r"(#+(?= ))?", line)[0])
        if rank and (not secret_rank or rank <= secret_rank):
            secret_rank = rank if SECRET.search(line) else 0
        in_callout = line.startswith(">") and (in_callout or ("[!" in line and SECRET.search(line)))
        parts[bool(secret_rank or in_callout)].append(line)
    return map("\n".join, parts)


@pytest.fixture(scope="module")
def thellade(shared, tmp_path_factory):
    """The notes with most secret words, and a share of the rest. The whole would take too long."""
    source, root = shared / "data" / "vault" / "thellade", tmp_path_factory.mktemp("thellade")
    names, public, secret, met = [], set(), set(), set()
    for number, path in enumerate(sorted(source.rglob("*.md"))):
        name = path.relative_to(source)
        shown, hidden = parted(path.read_text(encoding="utf-8"))
        if SECRET.search(str(name.parent)):
            shown, hidden = "", f"{path.stem}\n{shown}\n{hidden}"
        if len(words(hidden) - met) > 40 or number % 40 == 0:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, root / name)
            names.append(path.stem)
            public |= words(f"{name}\n{shown}") if shown else set()
            secret |= words(hidden)
            met |= words(hidden)
    (root / "lore.yaml").touch()
    with World.open(root) as world:
        assert world.ingest()["errors"] == []
        yield world, names, secret - public - own_words()


def pages(world, tool, **arguments):
    try:
        yield (page := world.call(tool, **arguments))
        while "next_cursor" in page:
            yield (page := world.call(tool, cursor=page["next_cursor"], **arguments))
    except LoreError as error:
        yield error.as_json()


def texts(value):
    if isinstance(value, dict | list):
        return " ".join(map(texts, value.values() if isinstance(value, dict) else value))
    return str(value)


def told(world, names, queries):
    """The words of many answers, less those that only repeat the question."""
    calls = [
        (tool, {}) for tool in ("list_worlds", "find_entities", "find_facts", "timeline", "list_lineage")
    ]
    calls += [("entity_context", {"name": name}) for name in names]
    for name in names[::5]:
        calls += [("state_at", {"entity": name, "at_time": "212"}), ("recall_images", {"entity_id": name})]
        calls += [("find_path", {"source": name, "target": names[0]}), ("timeline", {"entity": name})]
    for query in queries:
        calls += [("search_lore", {"query": query}), ("lookup", {"query": query})]
        calls += [("query_as_npc", {"npc_name": "Mangagoy", "question": query})]
    said = set()
    for tool, arguments in calls:
        said |= words(texts(list(pages(world, tool, **arguments)))) - words(json.dumps(arguments))
    return said


def test_a_player_is_told_no_word_that_stands_only_in_secret(thellade):
    world, names, only_secret = thellade
    queries = sorted(only_secret)[::100]
    assert len(told(world, names, []) & only_secret) > 0.8 * len(only_secret) > 100
    assert told(world.viewed_as(tier="public"), names, queries) & only_secret == set()


def test_no_widget_or_query_is_taken_for_text(thellade):
    world, names, _ = thellade
    profiles = (page for name in names for page in pages(world, "entity_context", name=name))
    text = texts([profile.get("passages", []) for profile in profiles])
    assert len(text) > 100_000
    assert (
        re.findall(r"INPUT\[|VIEW\[|this\.file|dv\.view|<span|noScrollZoom|context\.bound|\[!meta", text)
        == []
    )
