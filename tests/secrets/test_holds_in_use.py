"""Holds and doubts as people meet them: in commands, on the Review page, and under a real server."""

import json

import pytest

from tests.cli.conftest import lore  # noqa: F401
from tests.secrets.players import sees
from tests.server.conftest import Served, _eventually
from tests.web.conftest import client_of, words_on

QUILL = "entities:\n  - name: Quill\n    trade: forger\n"
MARKED = QUILL + "    secret: true\n"
FILES = {"lore.yaml": "", "Inn.md": "[[Quill]] waters the cider.", "Harbour.md": "Gulls nest on the mole."}
PLAYER = ("--tier", "public")


@pytest.fixture
def run(desk, lore):  # noqa: F811
    return lambda *arguments: lore(*arguments, "--world", desk.root)


def test_ingest_says_what_it_held_and_review_releases_it(desk, run):
    desk.write(FILES | {"cast.yaml": MARKED})
    (desk.root / "cast.yaml").unlink()
    said = next(line for line in run("ingest").out.splitlines() if line.startswith("Kept secret"))
    assert '"Quill" is gone from cast.yaml' in said
    hold = said.split()[-1]
    assert hold in run("review").out
    assert run("review", "accept", "all").code == run("review", "release", "00000000").code == 1
    assert not sees(desk.world, "cider")
    assert run("review", "release", hold).code == 0
    assert sees(desk.world, "cider")


def test_the_review_page_releases_it_too(desk):
    desk.write(FILES | {"cast.yaml": MARKED})
    (hold,) = desk.write({"cast.yaml": None})["held"]
    with client_of(desk) as client:
        assert "is gone from cast.yaml" in words_on(client.get("/review"))
        client.post("/review", data={"release": hold["id"]})
        assert 'name="release"' not in client.get("/review").text
    assert sees(desk.world, "cider")


@pytest.mark.parametrize("change", [MARKED, MARKED + "  - {name: Ann, born: 3th_age}", ""])
def test_a_players_call_reads_the_changes_first_and_says_nothing_of_them(desk, run, change):
    desk.write(FILES | {"cast.yaml": QUILL if change else MARKED})
    (desk.root / "cast.yaml").write_text(change)
    asked = run("call", "lookup", "query=Quill", *PLAYER)[:3]
    assert (asked[0], json.loads(asked[1])["matches"], asked[2]) == (0, [], "")
    assert asked == run("call", "lookup", "query=Zzyzx", *PLAYER)[:3]


def test_an_export_leaves_a_broken_file_out_and_broken_rules_stop_it(desk, run, tmp_path):
    desk.write(FILES | {"cast.yaml": QUILL})
    (desk.root / "cast.yaml").write_text(MARKED + "  - {name: Ann, born: 3th_age}")
    out = tmp_path / "players.yaml"
    assert run("export", "--format", "yaml", "--out", out, *PLAYER).code == 0
    assert ("Quill" in out.read_text(), "Gulls" in out.read_text()) == (False, True)
    out.unlink()
    (desk.root / "lore.yaml").write_text("notes: {secret: {folders: [Prep]")
    export, call = (
        run("export", "--format", "yaml", "--out", out, *PLAYER),
        run("call", "find_facts", *PLAYER),
    )
    assert (export.code, "lore.yaml" in export.err, out.exists()) == (1, True, False)
    assert (call.code, "lore.yaml" in call.err + call.out) == (1, False)


@pytest.mark.long
def test_a_server_uncovers_only_after_the_file_has_settled(desk, run):
    desk.write(FILES | {"cast.yaml": MARKED})
    tokens = [run("token", "create", *viewer).out.strip() for viewer in (["--author"], PLAYER)]
    server = Served(desk.root)

    def trade(token):
        asked = "-H", f"Authorization: Bearer {token}", "-d", json.dumps({"name": "Quill"})
        return server.curl("/tools/entity_context", *asked)[1].get("properties", {}).get("trade")

    try:
        server.wait_until_listening()
        assert list(map(trade, tokens)) == ["forger", None]
        (desk.root / "cast.yaml").write_text(QUILL.replace("forger", "scribe"))
        _eventually(lambda: trade(tokens[0]) == "scribe")
        assert trade(tokens[1]) is None
        _eventually(lambda: trade(tokens[1]) == "scribe")
    finally:
        server.interrupt()
