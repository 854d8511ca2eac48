"""Given the same files, any order of ingests and edits gives the answers of one fresh ingest."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lore_engine import World
from tests import worlds


@pytest.mark.long
@settings(max_examples=80)
@given(st.lists(st.tuples(worlds.edits, st.booleans()), min_size=3, max_size=10))
def test_history_never_shows(steps):
    with tempfile.TemporaryDirectory() as scratch:
        edited, fresh = Path(scratch, "edited"), Path(scratch, "fresh")
        edited.mkdir()
        (edited / "lore.yaml").write_text(worlds.CONFIGS[0])
        with World.open(edited) as world:
            for (name, content), ingest in steps:
                if content is None:
                    (edited / name).unlink(missing_ok=True)
                else:
                    (edited / name).write_text(content)
                if ingest:
                    world.ingest()
                    world.call("find_facts")
            assert world.ingest()["errors"] == []
            shutil.copytree(edited, fresh, ignore=shutil.ignore_patterns("lore.db*"))
            with World.open(fresh) as rebuilt:
                assert worlds.everything(world) == worlds.everything(rebuilt)
