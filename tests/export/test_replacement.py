"""An export or a backup replaces an earlier one, and nothing that is the user's own."""

import json
import os
import shutil
import zipfile

import pytest

KINDS = ["yaml", "memory", "graphml", "lorebook"]
LORE = "entities: [{name: Zoë, observations: ['Lives at #4.']}, {name: Vex, secret: true}]"
STRANGER = '{"type":"entity","name":"My dentist","entityType":"t","observations":[]}\n'


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.yaml"


@pytest.fixture
def run(build, lore, out):
    desk = build(LORE + "\nfacts: [{subject: Zoë, relation: KNOWS, object: Bo}]", "calendar: {now: 9}")

    def run(kind, viewer="--author"):
        return lore("export", "--world", desk.root, "--format", kind, "--out", out, viewer)

    return run


def refused(outcome, path, content):
    return (outcome.code, path.read_bytes()) == (1, content) and "not overwritten" in outcome.err


@pytest.mark.parametrize("kind", KINDS)
def test_a_users_file_is_left_alone(run, out, kind):
    own = ["Chapter one.\n", "entities: [Ann]\n", STRANGER, '{"entries": {}}', "<graphml/>", "\n[1]\n"]
    for content in (*map(str.encode, own), b"\xff\xfe\x00"):
        out.write_bytes(content)
        assert refused(run(kind), out, content)


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_is_replaced_until_it_is_edited(run, desk, out, kind):
    out.touch()
    assert run(kind).code == 0
    desk.write({"world.yaml": "entities: [Cy]"})
    assert (run(kind).code, b"Cy" in out.read_bytes()) == (0, True)
    assert not (desk.root / ".lore" / "replaced-exports").exists()
    out.write_bytes(edited := out.read_bytes().replace(b"Cy", b"Di"))
    assert refused(run(kind), out, edited)


@pytest.mark.parametrize("kind", KINDS)
def test_an_export_with_no_record_is_replaced_and_kept(run, desk, out, kind):
    assert run(kind).code == 0
    earlier = out.read_bytes()
    shutil.rmtree(desk.root / ".lore")
    outcome = run(kind, "--tier=public")
    assert (outcome.code, b"Vex" in out.read_bytes()) == (0, False)
    [copy] = (desk.root / ".lore" / "replaced-exports").glob("*.yaml")
    assert copy.read_bytes() == earlier
    assert str(copy) in outcome.err


@pytest.mark.parametrize(
    ("kind", "edit"),
    [
        ("yaml", lambda text: text + "# Ask Sam about this\n"),
        ("yaml", lambda text: text.replace("entities:", "entities:  # mine")),
        ("yaml", lambda text: text.replace("entities:\n", "entities:\n- name: Mine\n")),
        ("yaml", lambda text: text + "---\nentities: [Mine]\n"),
        ("memory", lambda text: text + STRANGER),
        ("graphml", lambda text: text.replace("<node ", "  <node ")),
        ("lorebook", lambda text: json.dumps(json.loads(text), indent=4)),
    ],
)
def test_an_export_with_no_record_that_is_plainly_edited_is_left_alone(run, desk, out, kind, edit):
    assert run(kind).code == 0
    shutil.rmtree(desk.root / ".lore")
    out.write_bytes(edited := edit(out.read_bytes().decode()).encode())
    assert refused(run(kind), out, edited)


def test_a_site_replaces_no_file_or_folder(run, out):
    out.write_text("Mine")
    assert (run("site").code, out.read_text()) == (1, "Mine")
    out.unlink()
    out.mkdir()
    (out / "index.html").write_text("Mine")
    assert (run("site").code, (out / "index.html").read_text()) == (1, "Mine")


def files_of(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_site_replaces_its_earlier_self_and_leaves_no_page_of_it(run, export, out):
    assert run("site").code == 0
    assert (out / "entity-vex.html").exists()
    assert run("site", "--tier=public").code == 0
    assert files_of(out) == files_of(export("site", "fresh", "--tier=public"))


def test_a_site_is_replaced_around_clutter_and_missing_files(run, out):
    assert run("site").code == 0
    for folder in (out, out / "static"):
        (folder / ".DS_Store").write_text("Icons")
    before = files_of(out)
    (out / "index.html").unlink()
    assert (run("site").code, files_of(out)) == (0, before)


@pytest.mark.parametrize("name", ["index.html", "CNAME", "static/mine.css", "maps/fen.png"])
def test_a_site_with_a_file_of_the_users_is_left_alone(run, out, name):
    assert run("site").code == 0
    (out / name).parent.mkdir(exist_ok=True)
    (out / name).write_text("Mine")
    before, outcome = files_of(out), run("site", "--tier=public")
    assert (outcome.code, name in outcome.err, files_of(out)) == (1, True, before)


def test_a_site_is_not_replaced_by_another_format_or_without_its_record(run, desk, out):
    assert run("site", "--tier=public").code == 0
    before = files_of(out)
    assert run("bible").code == 1
    shutil.rmtree(desk.root / ".lore" / "exports")
    assert (run("site").code, files_of(out)) == (1, before)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no named pipes in folders")
def test_a_link_or_a_pipe_is_no_way_round(run, lore, desk, out, tmp_path):
    (novel := tmp_path / "novel.yaml").write_text("Mine")
    out.symlink_to(novel)
    assert refused(run("yaml"), novel, b"Mine")
    out.unlink()
    out.symlink_to(out)
    assert "loop of links" in run("yaml").err
    assert "loop of links" in lore("backup", out, "--world", desk.root).err
    out.unlink()
    os.mkfifo(out)
    assert (run("yaml").code, lore("backup", out, "--world", desk.root).code, out.is_fifo()) == (1, 1, True)


def test_a_backup_replaces_no_empty_file_of_the_world(lore, build):
    desk = build(LORE, Stub_md="")
    for name in ("lore.yaml", "Stub.md", "lore-journal.yaml"):
        assert lore("backup", desk.root / name, "--world", desk.root).code == 1
        assert not zipfile.is_zipfile(desk.root / name)


def test_a_backup_is_replaced_until_files_are_added_to_it(lore, build, tmp_path):
    desk, path = build(LORE), tmp_path / "world.zip"
    assert [lore("backup", path, "--world", desk.root).code for _ in range(2)] == [0, 0]
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("cover letter.txt", "Mine")
    before = path.read_bytes()
    assert refused(lore("backup", path, "--world", desk.root), path, before)
