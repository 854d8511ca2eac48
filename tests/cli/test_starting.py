import os
import subprocess
import sys
from contextlib import suppress

import pytest


def test_a_new_world_from_init_to_its_first_answer(lore, tmp_path):
    assert lore("init", "Far Realm").code == 0
    (tmp_path / "Far Realm" / "reigns.csv").write_text("subject,relation,object\nMira,RULED,Highmoor\n")
    ingest = lore("ingest", "--world", "Far Realm")
    assert (ingest.code, ingest.err) == (0, "")
    assert "1 read" in ingest.out
    (world,) = lore("--world", "Far Realm", "call", "list_worlds").json["worlds"]
    assert (world["id"], world["relations"]) == ("far_realm", ["RULED"])


def test_init_never_writes_over_a_world(lore, folder):
    assert lore("init").code == 1
    assert (folder / "lore.yaml").read_text() == ""


def test_the_world_is_found_upward_or_in_the_environment(lore, folder, monkeypatch, tmp_path_factory):
    (folder / "deep").mkdir()
    monkeypatch.chdir(folder / "deep")
    assert lore("ingest", "--json").json["read"] == ["people.yaml"]
    monkeypatch.chdir(tmp_path_factory.mktemp("elsewhere"))
    lost = lore("ingest")
    assert (lost.code, "lore init" in lost.err) == (1, True)
    monkeypatch.setenv("LORE_WORLD", str(folder))
    assert lore("ingest", "--json").json["unchanged"] == 1


def test_a_bad_file_is_named_with_its_line_and_the_others_go_in(lore, folder):
    (folder / "bad.yaml").write_text("entities:\n  - {name: Bo, born: 3th_age}")
    outcome = lore("ingest")
    assert outcome.code == 1
    assert outcome.err.startswith("bad.yaml:2: ")
    assert lore("call", "entity_context", "name=Mira Vale").json["found"] is True


def test_ingest_takes_paths(lore, folder):
    (folder / "more.yaml").write_text("entities: [{name: Bo}]")
    assert lore("ingest", "more.yaml", "--json").json["read"] == ["more.yaml"]
    assert lore("ingest", "missing.yaml").code == 1


def on_a_terminal(folder, *arguments):
    screen, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "lore_engine", *arguments]
    environment = {"TERM": "xterm", "PYTHONUTF8": "1"}
    shown = b""
    with subprocess.Popen(command, cwd=folder, stdout=terminal, stderr=terminal, env=environment):
        os.close(terminal)
        with suppress(OSError):  # How Linux says that the other end has closed.
            while chunk := os.read(screen, 4096):
                shown += chunk
    os.close(screen)
    return shown.decode()


@pytest.mark.long
def test_a_terminal_gets_a_progress_bar_and_an_outline(folder):
    shown = on_a_terminal(folder, "call", "entity_context", "name=Mira Vale")
    assert "━" in shown
    assert "name: Mira Vale" in shown


def test_init_gives_an_account_of_a_vault(lore, tmp_path):
    (tmp_path / "People").mkdir()
    (tmp_path / "People" / "Mira.md").write_text("---\nborn: 1970-06-01\n---\n## GM notes\nA spy.")
    account = lore("init").out
    for found in ("Types: Person 1.", "Calendar: Gregorian", '"GM notes" 1'):
        assert found in account
    assert "Entities: 1 (1 Person)" in lore("ingest").out
