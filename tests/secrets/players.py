"""What the tests of sticky secrecy share: asking a player everything, and losing the store."""

import json
import shutil
from contextlib import contextmanager

from lore_engine import LoreError, World
from lore_engine.writes.review import release


def told(world, *words, tier="public"):
    """All that a tier gets by listing things, and by asking for some words."""
    player = world.viewed_as(tier=tier)
    answers = [player.call("find_entities"), player.call("find_facts")]
    answers += [player.call("entity_context", name=one["id"]) for one in answers[0]["entities"]]
    answers += [player.call("search_lore", query=word) | {"query": ""} for word in words]
    return json.dumps(answers, ensure_ascii=False).lower()


def sees(world, word, tier="public"):
    return word.lower() in told(world, word, tier=tier)


def is_refused(world):
    try:
        told(world)
    except LoreError as error:
        return str(error) == "this world cannot be read just now; ask its author"
    return False


def release_all(world):
    world._engine.writer.revise("release", None, lambda session, _: release(session, ["all"]))


@contextmanager
def cloned(desk):
    """The world on another machine, which has only its files and its journal."""
    folder = desk.root.with_name("clone")
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(desk.root, folder, symlinks=True, ignore=shutil.ignore_patterns("lore.db*", ".lore"))
    with World.open(folder) as world:
        world.ingest()
        yield world


def lose_store(desk):
    desk.world.close()
    for path in desk.root.glob("lore.db*"):
        path.unlink()
    desk.world = World.open(desk.root)
    desk.call = desk.world.call
