from contextlib import contextmanager

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lore_engine import LoreError
from lore_engine.formats.journal import HEADER, dump, read_entry, split
from lore_engine.model.problem import StoreError
from lore_engine.model.revision import Revision, Upload
from lore_engine.store.database import Store

pytestmark = pytest.mark.sqlite_only

ALL = ["axe", "bow", "剣"]
PIECES = [
    *"\n\n\r\t  #:-'\"\\|>{[&*!%\0\x1b\x7f\x85\xa0\u2028\ufeff\uffff😀語a",
    *("null", "---", "...", "\n- revision: 9\n", "\n  check: 0\n", "\n<<<<<<< a\n=======\n>>>>>>> b\n"),
]


@pytest.mark.long
@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
@example("word " * 50_000 + "\n" * 50_000 + "end")
def test_any_text_survives(text):
    facts = [{"quote": text, f"k{text}": [text]}, {"quote": text}]
    revision = Revision(revision=1, summary=text, facts=facts, upload=Upload(name="a", content=text))
    written = HEADER + dump(revision) * 2
    assert "\r" not in written
    entries = split(written)
    assert [read_entry(entry).revision.model_copy(update={"check": ""}) for entry in entries] == [
        revision
    ] * 2
    assert not any(entry.is_edited for entry in entries)


@pytest.fixture
def written(author):
    """Three revisions. It gives the journal's header, and then each entry."""
    for thing in ALL:
        author.record(f"bo POSSESSES {thing}", quote="née")
    header, *entries = author.journal.read_bytes().split(b"\n- ")
    return [header + b"\n", *(b"- " + entry.rstrip() + b"\n" for entry in entries)]


@pytest.fixture(params=[True, False], ids=["store kept", "store deleted"])
def kept(request):
    return request.param


def damage(author, kept, *parts):
    """Gives the lines that are reported."""
    author.journal.write_bytes(b"".join(parts))
    report = author.write() if kept else author.rebuild()
    return {int(problem.split(":")[1]) for problem in report["errors"] + report["warnings"]}


def line_after(*parts):
    return b"".join(parts).count(b"\n") + 1


def holds(author, things):
    """These are known, a write still works, and a rebuild finds them all."""
    author.record("bo POSSESSES cup")
    for _ in range(2):
        assert sorted(fact["object"] for fact in author.facts("POSSESSES")) == sorted([*things, "cup"])
        assert author.facts("POSSESSES")[0].get("quotes", ["née"]) == ["née"]
        author.rebuild()


@pytest.mark.long
def test_the_store_completes_an_entry_cut_at_any_byte(author, written):
    *above, last = written
    for size in range(len(last)):
        lacks_only_its_line_break = size == len(last) - 1
        reported = damage(author, True, *above, last[:size])
        assert reported == (set() if lacks_only_its_line_break else {line_after(*above)})
        assert author.journal.read_bytes() == b"".join(written)
    holds(author, ALL)


@pytest.mark.parametrize("stride", [23, pytest.param(1, marks=pytest.mark.long)])
def test_without_the_store_a_cut_entry_is_passed_over_and_spoils_nothing(author, written, stride):
    *above, last = written
    for size in range(len(last) - 2, 0, -stride):
        assert line_after(*above) in damage(author, False, *above, last[:size])
        author.record("bo POSSESSES cup")
        assert author.write()["ok"] is (whole := size > last.index(b"check: ") + len("check: "))
        facts = author.facts("POSSESSES")
        assert len(facts) == 3 + whole
        assert all(fact.get("quotes", ["née"]) == ["née"] for fact in facts)


@pytest.mark.parametrize(
    "garbage", [b"oops\n", b"  indented: [\n", b"\0\0\xff\xfe\n", b"- 3\n", b"=======\n"]
)
def test_garbage_between_entries(author, written, kept, garbage):
    assert damage(author, kept, *written[:2], garbage, *written[2:]) == {line_after(*written[:2])}
    holds(author, ALL)


@pytest.mark.parametrize("garbage", [b"[[bow", b"b\xe9w", b"bow\noops"])
def test_garbage_within_an_entry(author, written, kept, garbage):
    header, first, second, third = written
    assert line_after(header, first) in damage(
        author, kept, header, first, second.replace(b"bow", garbage), third
    )
    assert ("bow" in author.objects("POSSESSES")) is kept
    damage(author, True, header, first, third)
    holds(author, ALL if kept else ["axe", "剣"])


def test_a_hand_edit_is_taken_and_reported_once(author, written, kept):
    assert damage(author, kept, b"".join(written).replace(b"bow", b"harp")) == {line_after(*written[:2])}
    assert author.write()["warnings"] == []
    holds(author, ["axe", "harp", "剣"])


def test_a_deleted_entry(author, written, kept):
    header, first, _, third = written
    assert damage(author, kept, header, first, third) == {line_after(header, first, third * kept)}
    holds(author, ALL if kept else ["axe", "剣"])


def test_a_deleted_file_is_put_back_by_the_next_write_which_says_so(author, written):
    author.journal.unlink()
    warnings = author.record("bo KNOWS ann")["warnings"]
    assert warnings[0].startswith("lore-journal.yaml:3: warning: revision 1 was missing")
    holds(author, ALL)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_what_windows_editors_save(author, written, kept, encoding):
    assert damage(author, kept, b"".join(written).decode().replace("\n", "\r\n").encode(encoding)) == set()
    holds(author, ALL)


def test_both_sides_of_a_merge_conflict_are_read(author, written, kept):
    header, first, second, third = written
    conflict = [b"<<<<<<< HEAD\n", second, b"||||||| base\n", b"=======\n", third, b">>>>>>> other\n"]
    assert damage(author, kept, header, first, *conflict) == {line_after(header, first)}
    holds(author, ALL)


def test_a_conflict_whose_sides_share_their_first_line(author, written, kept):
    shared, ours = written[3].split(b"\n", 1)
    theirs = ours.replace("剣".encode(), b"harp")
    conflict = [shared + b"\n<<<<<<< HEAD\n", ours, b"=======\n", theirs, b">>>>>>> other\n"]
    reported = damage(author, kept, *written[:3], *conflict)
    assert reported == {line_after(*written[:3]) + 1, line_after(*written)}
    assert author.journal.read_bytes() == b"".join([*written, shared, b"\n", theirs])
    holds(author, ALL)


def test_two_versions_of_one_entry_wait_for_renumbering(author, written, kept):
    twin = written[2].replace(b"bow", b"harp")
    assert damage(author, kept, *written, twin) == {line_after(*written)}
    holds(author, ALL)
    damage(
        author, kept, author.journal.read_bytes().replace(twin, twin.replace(b"revision: 2", b"revision: 5"))
    )
    holds(author, [*ALL, "harp"])


def test_a_failed_commit_says_that_the_journal_has_the_write(author, monkeypatch):
    @contextmanager
    def failing(store, journalled=False, writing=Store.writing):
        with writing(store, journalled) as session:
            yield session
            raise StoreError("lore.db: the disk is full; nothing was written")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "writing", failing)
        with pytest.raises(LoreError, match=r"revision 1 is saved in lore-journal\.yaml.*Do not repeat"):
            author.record("bo POSSESSES axe")
    assert author.objects("POSSESSES") == []
    holds(author, ["axe"])


def test_a_journal_that_cannot_be_written_stops_the_write(author, written, monkeypatch):
    def fsync(descriptor):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fsync)
        with pytest.raises(LoreError, match="nothing was changed"):
            author.record("bo POSSESSES harp")
    assert author.journal.read_bytes() == b"".join(written)
    holds(author, ALL)


def test_a_write_does_not_read_the_journal(author, written, monkeypatch):
    monkeypatch.delattr("lore_engine.writes.journal.file.JournalFile.read")
    monkeypatch.delattr("lore_engine.store.write.revisions.Revisions.all")
    assert author.record("bo KNOWS ann")["revision"] == 4
