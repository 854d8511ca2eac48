"""A server never answers a player from a file that was made secret before the call, however shortly before."""

import os
from pathlib import Path

import pytest

from lore_engine.ingest import stamps

OPEN, SECRET = "A forger.\n#normal", "A forger.\n#secret"


def sees(world):
    return world.viewed_as(tier="public").call("entity_context", name="Quill")["found"]


@pytest.fixture(params=["with notices", "without"])
def desk(request, build, monkeypatch):
    """A served world whose watcher has yet to wake, just after a player's call."""
    if request.param == "without":
        monkeypatch.setattr(stamps.Stamps, "listen", lambda _self: None)
    desk = build("entities: [Odile]")
    desk.write({"People/Quill.md": OPEN})
    desk.world._engine.freshness.serve()
    assert sees(desk.world)
    assert sees(desk.world)
    return desk


def test_a_note_saved_in_place(desk):
    (desk.root / "People/Quill.md").write_text(SECRET)
    assert not sees(desk.world)


def test_a_note_saved_through_a_temporary_file_twice(desk):
    for text in (OPEN + "\n", SECRET):
        assert sees(desk.world)
        (desk.root / "People/.saving").write_text(text)
        (desk.root / "People/.saving").replace(desk.root / "People/Quill.md")
    assert not sees(desk.world)


def test_a_folder_given_a_secret_name(desk):
    (desk.root / "People").rename(desk.root / "GM")
    assert not sees(desk.world)


def test_a_note_changed_through_a_hard_link_from_outside(desk, tmp_path_factory):
    os.link(desk.root / "People/Quill.md", outside := tmp_path_factory.mktemp("outside") / "Quill.md")
    outside.write_text(SECRET)
    assert not sees(desk.world)


def test_a_note_in_a_folder_that_was_moved_in_whole(desk, tmp_path_factory):
    (outside := tmp_path_factory.mktemp("outside") / "Town").mkdir()
    (desk.root / "People").rename(outside / "People")
    assert not sees(desk.world)
    outside.rename(desk.root / "Town")
    desk.world.ingest()
    assert sees(desk.world)
    (desk.root / "Town/People/Quill.md").write_text(SECRET)
    assert not sees(desk.world)


def test_a_note_that_a_link_leads_to_in_a_hidden_folder(desk):
    (desk.root / ".kept").mkdir()
    (desk.root / "People/Quill.md").rename(target := desk.root / ".kept/Quill.md")
    (desk.root / "People/Quill.md").symlink_to(target)
    assert sees(desk.world)
    target.write_text(SECRET)
    assert not sees(desk.world)


def test_a_note_saved_after_the_queue_of_notices_has_filled(desk):
    if not (limit := Path("/proc/sys/fs/inotify/max_queued_events")).exists():
        pytest.skip("this system has no such queue")
    for number in range(int(limit.read_text())):
        (desk.root / f".busy{number % 2}").touch()  # Like notices in a row would count as one.
    (desk.root / "People/Quill.md").write_text(SECRET)
    assert not sees(desk.world)


def test_a_note_saved_twice_within_one_tick_of_the_disks_clock(desk, monkeypatch):
    stamp_of = stamps.stamp_of
    monkeypatch.setattr(stamps, "stamp_of", lambda path: stamp_of(path)._replace(modified=0, changed=0))
    monkeypatch.setattr(stamps, "_is_recent", lambda _stamp: True)
    for text in (OPEN, SECRET):
        assert sees(desk.world)
        (desk.root / "People/Quill.md").write_text(text)
    assert not sees(desk.world)
