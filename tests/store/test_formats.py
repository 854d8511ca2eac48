"""What each released version stored must give the answers that it gave then. freezing.py adds a format."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest
import yaml

from lore_engine import World
from lore_engine.model.revision import Revision
from lore_engine.store.schema import FORMAT, metadata
from tests.store.dumps import restore
from tests.store.freezing import FROZEN, TOKEN, ask


@pytest.fixture(params=sorted(FROZEN.glob("[0-9]*/")), ids=lambda path: path.name)
def frozen(request):
    return request.param


@pytest.fixture
def folder(frozen, tmp_path):
    """Its files and its journal."""
    return shutil.copytree(frozen / "world", tmp_path / "frozen")


@pytest.fixture
def with_store(frozen, folder):
    restore((frozen / "store.sql").read_bytes().decode(), folder / "lore.db")
    return folder


def as_far_as(expected, found):
    """A later version may add keys to a result."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_far_as(expected[key], found[key]) for key in found if key in expected}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return list(map(as_far_as, expected, found))
    return found


def as_due_today(frozen, viewer, expected):
    """Format 0001 told a tier of an end that lies after `now`, and let a character read a chapter with no `pov`."""
    if frozen.name == "0001" and "character" in viewer and "thunderstorm" in str(expected):
        return {"hits": []}
    if frozen.name == "0001" and "tier" in viewer:
        [to_come] = (fact for fact in expected["facts"] if fact["valid_until"] == "about 3rd_age.year_80")
        to_come["valid_until"] = None
    return expected


def assert_same_answers(world, frozen):
    for *question, given in map(json.loads, (frozen / "answers.jsonl").read_bytes().splitlines()):
        expected = as_due_today(frozen, question[0], given)
        assert as_far_as(expected, json.loads(json.dumps(ask(world, *question)))) == expected, question


def assert_ingests_cleanly(world):
    report = world.ingest()
    assert (report["errors"], report["warnings"]) == ([], [])


@pytest.mark.long
@pytest.mark.sqlite_only
def test_its_store_answers_as_it_did_and_goes_on_working(with_store, frozen):
    with World.open(with_store) as world:
        assert_same_answers(world, frozen)
        assert world._engine.tokens.check(TOKEN)[0].viewer.character == "bram"
        assert_ingests_cleanly(world)
        world.call("merge_entities", keep="Bram", drop="Wren")
        world.call("undo")
        assert_same_answers(world, frozen)


@pytest.mark.sqlite_only
def test_a_secret_folder_that_is_renamed_before_the_first_ingest_is_held(with_store):
    (with_store / "Private").rename(with_store / "Places")
    with World.open(with_store) as world:
        assert world.ingest()["held"]
        assert not world.viewed_as(tier="public").call("entity_context", name="Mill Tunnel")["found"]


def test_its_files_and_journal_build_a_store_that_answers_as_it_did(folder, frozen):
    with World.open(folder) as world:
        assert_ingests_cleanly(world)
        assert_same_answers(world, frozen)


def layout(root):
    """Columns and indexes, in no order: a migration appends a column wherever the schema has it."""
    columns = "SELECT t.name, c.name, c.type, c.pk FROM sqlite_master t, pragma_table_info(t.name) c"
    indexes = "SELECT name, sql FROM sqlite_master WHERE type = 'index'"
    with closing(sqlite3.connect(root / "lore.db")) as database:
        return {*database.execute(columns), *database.execute(indexes)}


@pytest.mark.sqlite_only
def test_its_store_is_migrated_to_the_layout_of_a_new_one(with_store, build):
    World.open(with_store).close()
    new = build("entities: [Ann]")
    new.call("search_nodes", query="Ann")  # The memory tools add an index.
    assert layout(with_store) == layout(new.root)


def test_this_format_is_frozen_with_every_kind_of_entry_and_row():
    entries = yaml.safe_load((FROZEN / FORMAT / "world" / "lore-journal.yaml").read_bytes())
    assert {key for entry in entries for key in entry} == set(Revision.model_fields)
    dump = (FROZEN / FORMAT / "store.sql").read_bytes().decode()
    assert {table for table in metadata.tables if f"INSERT INTO {table} " not in dump} <= {"vectors"}
