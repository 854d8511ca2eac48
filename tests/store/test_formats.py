"""Each format's store and journal, frozen with the answers that they gave. Run this file to freeze a new one."""

import json
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from lore_engine import World
from lore_engine.store.schema import FORMAT

pytestmark = pytest.mark.sqlite_only

FROZEN = Path(__file__).with_name("formats")
LORE = """
entities:
  - {name: Ann, type: Person, born: 10 TA, died: c. 80 TA, eyes: grey, observations: [Cannot swim.]}
  - {name: Bram, type: Person}
  - {name: Annie, type: Person, rank: 3}
facts:
  - {subject: Ann, relation: RULED, object: Old Keep, valid_from: 30 TA}
  - {subject: Ann, relation: KILLED, object: The Warden, at: 29 TA, secret: true}
  - {subject: Ann, relation: VISITED, object: The Moon}
"""


def answers(world):
    def about(view):
        found = view.call("entity_context", name="Annie")
        facts = [
            [fact[key] for key in ("id", "relation", "valid_until", "sources")] for fact in found["facts"]
        ]
        return [found["properties"], found["observations"], facts]

    viewers = [world, world.viewed_as("Bram", at="34 TA"), world.viewed_as("Bram", at="36 TA")]
    return list(map(about, viewers))


def layout(root):
    """Columns and indexes, in no order: a migration appends a column wherever the schema has it."""
    columns = "SELECT t.name, c.name, c.type, c.pk FROM sqlite_master t, pragma_table_info(t.name) c"
    indexes = "SELECT name, sql FROM sqlite_master WHERE type = 'index'"
    with closing(sqlite3.connect(root / "lore.db")) as database:
        return {*database.execute(columns), *database.execute(indexes)}


@pytest.fixture(params=sorted(FROZEN.glob("*.zip")), ids=lambda path: path.stem)
def frozen(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path / "frozen")
    return tmp_path / "frozen"


def test_the_current_format_is_frozen():
    assert (FROZEN / f"{FORMAT}.zip").is_file()


@pytest.mark.parametrize("rebuilt", [False, True], ids=["from its store", "from its files and journal"])
def test_an_earlier_world_gives_the_answers_that_it_gave(frozen, rebuilt):
    if rebuilt:
        (frozen / "lore.db").unlink()
    with World.open(frozen) as world:
        report = world.ingest()
        assert (report["errors"], report["warnings"]) == ([], [])
        assert answers(world) == json.loads((frozen / ".answers").read_text())


def test_a_migrated_store_is_laid_out_like_a_new_one(frozen, build):
    World.open(frozen).close()
    assert layout(frozen) == layout(build(LORE).root)


def freeze(root):
    (root / "lore.yaml").write_text("calendar: {now: 50 TA}\n")
    (root / "people.yaml").write_text(LORE)
    with World.open(root) as world:
        world.ingest()
        ids = {fact["relation"]: fact["id"] for fact in world.call("find_facts", subject="Ann")["facts"]}
        world.call("amend_fact", id=ids["RULED"], valid_until="40 TA")
        world.call("retract_facts", ids=[ids["VISITED"]])
        world.call("reveal", id=ids["KILLED"], to="Bram", at="35 TA")
        world.call("record_facts", facts=[{"subject": "Ann", "relation": "FRIEND_OF", "object": "Bram"}])
        world.call("merge_entities", keep="Ann", drop="Annie")
        world.call("record_facts", facts=[{"subject": "Ann", "relation": "KILLED", "object": "Bram"}])
        world.call("undo")
        (root / ".answers").write_text(json.dumps(answers(world)))
    shutil.make_archive(FROZEN / FORMAT, "zip", root)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(scratch))
