"""A large world is exported a batch at a time, which must not show."""

from functools import partial

import pytest

from lore_engine.cli.commands import export as command
from lore_engine.export import contents, memory_file
from lore_engine.view import memory_graph


@pytest.mark.long
@pytest.mark.parametrize("viewer", [["--author"], ["--tier", "public"]], ids=["author", "public"])
@pytest.mark.parametrize("kind", ["memory", "yaml", "graphml"])
def test_forgetting_entities_between_batches_changes_nothing(mardonari, export, monkeypatch, kind, viewer):
    monkeypatch.setattr(contents, "_AT_ONCE", 3)
    at_once = export(kind, f"whole.{kind}", *viewer).read_bytes()
    monkeypatch.setattr(command, "ExportContents", partial(contents.ExportContents, most_loaded=0))
    monkeypatch.setattr(memory_file, "_LINES_AT_ONCE", 7)
    monkeypatch.setattr(memory_graph, "_AT_ONCE", 3)
    assert export(kind, f"batched.{kind}", *viewer).read_bytes() == at_once
