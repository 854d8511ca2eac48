import pytest

from lore_engine.export import graphml


@pytest.fixture
def run(build, lore):
    desk = build("entities: [Ann, {name: Vex, secret: true}]", "ignore: [out/]")
    return lambda *arguments: lore("export", "--world", desk.root, "--format", *arguments)


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "lore.db" not in path.name
    }


def test_a_dry_run_lists_and_writes_nothing(run, tmp_path):
    before = contents(tmp_path)
    planned = run("yaml", "--out", "copy", "--tier", "public", "--dry-run", "--json").json
    assert planned["names"] == ["Ann"]
    assert "Vex" in run("graphml", "--dry-run").out
    assert contents(tmp_path) == before
    assert run("yaml", "--out", "copy", "--tier", "public", "--json").json["files"] == planned["files"]
    assert {name: (tmp_path / name).stat().st_size for name in planned["files"]} == planned["files"]


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["lorebook", "--out", "book.json"], 2, "must name its viewer"),
        (["grafml", "--out", "a"], 2, 'did you mean "graphml"'),
        (["yaml"], 2, "--out"),
        (["yaml", "--out", "a", "--as", "Nobody"], 1, "Nobody"),
        (["yaml", "--out", "world/world.yaml"], 1, "never overwritten"),
        (["graphml", "--out", "world/lore.yaml"], 1, "never overwritten"),
        (["graphml", "--out", "world/lore.db"], 1, "never overwritten"),
        (["yaml", "--out", "world/all.yaml"], 1, "ingest it again"),
        (["lorebook", "--author", "--out", "world/book.json"], 1, "ingest it again"),
        (["yaml", "--out", "world"], 1, "exists already"),
        (["yaml", "--out", "world/templates/copy"], 1, "read it again"),
        (["memory", "--out", "world"], 1, "is a folder"),
        (["yaml", "--out", "other/people.yaml"], 1, "belongs to the world"),
    ],
)
def test_refusals_change_nothing(run, tmp_path, arguments, code, message):
    (tmp_path / "other").mkdir()
    for name in ("lore.yaml", "people.yaml"):
        (tmp_path / "other" / name).write_text("# Mine")
    before = contents(tmp_path)
    outcome = run(*arguments)
    assert (outcome.code, contents(tmp_path)) == (code, before)
    assert message in outcome.err


@pytest.mark.parametrize(
    ("kind", "out"), [("yaml", "copy"), ("yaml", "out/all.yaml"), ("graphml", "all.graphml")]
)
def test_inside_the_world_where_it_is_not_read_again(run, desk, kind, out):
    assert run(kind, "--out", desk.root / out).code == 0
    assert desk.world.ingest()["claims_added"] == 0


def test_a_secret_that_was_just_marked_stays_in(run, desk):
    (desk.root / "world.yaml").write_text("entities: [{name: Ann, secret: true}, Bo]")
    assert run("graphml", "--tier", "public", "--dry-run", "--json").json["names"] == ["Bo"]


def test_a_failure_leaves_the_earlier_export(run, tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    assert run("graphml", "--out", "all.graphml").code == 0
    before = contents(tmp_path)
    monkeypatch.setattr(graphml, "_node", full)
    assert run("graphml", "--out", "all.graphml").code == 1
    assert contents(tmp_path) == before
