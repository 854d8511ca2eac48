"""Two machines write at once, and a sync program or a person brings their journals together."""

import os
import random
import subprocess
import sys
import time

import pytest

from lore_engine.model.revision import is_journal_copy
from tests.store.dumps import restore
from tests.worlds import everything
from tests.writes.machines import JOURNAL, WITHOUT_IDS, Machine

pytestmark = pytest.mark.sqlite_only

COPIES = [
    "lore-journal (conflicted copy 2031-02-03).yaml",
    "lore-journal (Copie en conflit de Zoé 2031-02-03).yaml",
    "lore-journal.sync-conflict-20310203-081500-QRSTUVW.yaml",
    "lore-journal 2.yaml",
    "lore-journal (1).yaml",
    "lore-journal-DESKTOP-7QK.yaml",
    "lore-journal.yaml.conflict1",
]


@pytest.fixture
def here(machine):
    return machine("here")


@pytest.fixture
def there(machine):
    return machine("there")


@pytest.fixture(params=["overwritten", "ours first", "theirs first", "markers", "conflict copy"])
def bring(request):
    """Each way in which another journal's bytes can arrive."""

    def bring(machine, theirs):
        ours = machine.journal.read_bytes() if machine.journal.exists() else b""
        if request.param == "conflict copy":
            return machine.receive(theirs, COPIES[0])
        marked = b"<<<<<<< HEAD\n" + ours + b"=======\n" + theirs + b">>>>>>> laptop\n"
        texts = {"ours first": ours + theirs, "theirs first": theirs + ours, "markers": marked}
        return machine.receive(texts.get(request.param, theirs))

    return bring


def exchange(bring, one, other):
    ours, theirs = one.journal.read_bytes(), other.journal.read_bytes()
    bring(one, theirs)
    bring(other, ours)
    assert (one.things(), one.history(), one.waiting()) == (other.things(), other.history(), other.waiting())


def test_both_writes_stand(here, there, bring):
    assert here.give("axe")["revision"] == there.give("bow")["revision"] == 1
    exchange(bring, here, there)
    here.holds("axe", "bow")
    assert there.give("cup")["revision"] == 3
    there.holds("axe", "bow", "cup")


def test_an_undo_keeps_to_its_own_revision(here, there, bring):
    here.give("axe")
    there.give("bow")
    there.call("undo", revision=1)
    exchange(bring, here, there)
    assert here.history() == [
        (1, "1 fact", False),
        (2, "1 fact", True),
        (3, "revision 2: record 1 fact", False),
    ]
    here.holds("axe")
    here.call("undo", revision=3)
    here.call("undo", revision=1)
    exchange(bring, here, there)
    there.holds("bow")


def test_a_decision_keeps_to_its_own_proposal(here, there, bring):
    here.give("axe", "bow", propose=True)
    there.give("axe", "cup", propose=True)
    there.review(accept=["1.2"], reject=["1.1"])
    exchange(bring, here, there)
    assert there.waiting() == {"axe": "1.1", "bow": "1.2"}
    there.holds("cup")
    there.call("undo")
    there.review(accept=["1.1", "2.2"])
    there.call("undo")
    there.call("undo", revision=6)
    exchange(bring, here, there)
    assert here.waiting() == {"bow": "1.2", "axe": "2.1"}
    here.holds("axe", "cup")


def test_revisions_go_in_the_order_of_their_writing(here, there, bring):
    for thing in ("axe", "bow"):
        here.give(thing)
    here.call("retract_facts", ids=[next(one["id"] for one in here.facts() if one["object"] == "axe")])
    there.give("axe")
    exchange(bring, here, there)
    here.holds("axe", "bow")
    here.call("undo")
    here.holds("bow")


def test_a_slow_clock_does_not_put_a_write_before_what_it_saw(here, there, machine, bring, monkeypatch):
    here.give("axe")
    bring(there, here.journal.read_bytes())
    with monkeypatch.context() as patch:
        patch.setattr(time, "time_ns", lambda: 10**15)
        machine("third").give("bow")
        there.call("retract_facts", ids=[there.facts()[0]["id"]])
    there.receive((there.root.parent / "third" / JOURNAL).read_bytes())
    there.holds("bow")


def test_a_reveal_and_an_upload_outlast_their_renumbering(here, there, bring):
    here.give("axe")
    there.call("reveal", id="vex", to="public")
    there.world._engine.writer.upload("kit.csv", b"subject,relation,object\nBo,POSSESSES,bow\n")
    exchange(bring, here, there)
    assert here.players_know_vex()
    assert there.players_know_vex()
    there.holds("axe", "bow")
    there.call("undo", revision=2)
    assert not there.players_know_vex()


@pytest.mark.long
def test_writes_that_disagree_give_the_same_answers_on_both_machines(here, there, bring):
    for one, word, year in ((there, "green", 20), (here, "amber", 10)):
        cy = {"id": "cy", "name": f"Cy the {word}", "type": "Person", "born": year, "eyes": word}
        one.call("record_facts", entities=[cy | {"observations": [f"Likes {word}."]}])
        one.call(
            "record_facts", facts=[{"subject": "cy", "relation": "KNOWS", "object": "Bo", "quote": word}]
        )
        one.call("create_entities", entities=[{"name": "Pike", "entityType": word, "observations": [word]}])
        one.call("set_now", time=str(year * 3))
        one.world._engine.writer.upload("kit.csv", f"subject,relation,object\nBo,POSSESSES,{word}\n".encode())
    exchange(bring, here, there)
    assert here.things() == ["amber"]

    def answers(one):
        return (
            everything(one.world),
            one.call("read_graph"),
            one.call("state_at", entity="cy", at_time="current"),
        )

    assert answers(there) == (merged := answers(here))
    there.rebuild()
    assert answers(there) == merged


def test_merged_journals_are_not_written_back_and_forth(here, there, bring):
    here.give("axe")
    there.give("bow")
    exchange(bring, here, there)
    ours, theirs = here.journal.read_bytes(), there.journal.read_bytes()
    assert ours == theirs
    here.journal.write_bytes(theirs)
    written = here.journal.stat().st_mtime_ns
    assert (here.ingest(), here.journal.stat().st_mtime_ns) == ([], written)


def test_a_write_takes_in_a_journal_that_has_just_arrived(here, there):
    here.give("axe")
    there.give("longbow")
    here.journal.write_bytes(there.journal.read_bytes())
    assert here.give("cup")["revision"] == 3
    here.holds("axe", "longbow", "cup")


@pytest.mark.parametrize("name", COPIES)
def test_a_conflict_copy_gives_its_writes_and_is_no_source(here, there, name):
    here.give("axe")
    there.give("bow")
    (here.root / name).write_bytes(theirs := there.journal.read_bytes())
    assert here.world._engine.writer.stale_files() == [JOURNAL]
    report = here.world.ingest()
    assert (report["errors"], len(report["warnings"])) == ([], 1)
    assert name in report["warnings"][0]
    assert here.ingest() == here.world._engine.writer.stale_files() == []
    assert (here.root / name).read_bytes() == theirs
    (here.root / name).unlink()
    here.holds("axe", "bow")


@pytest.mark.parametrize(
    "name", ["lore-journal.yaml", "lore-journal-notes.yaml", "lore-journal.yaml.bak", "a/lore-journal 2.yaml"]
)
def test_what_is_no_conflict_copy(name):
    assert not is_journal_copy(name)


def test_a_conflict_copy_that_is_half_there_gives_what_is_whole(here, there):
    there.give("axe")
    there.give("bow")
    theirs = there.journal.read_bytes()
    warnings = here.receive(theirs[:-30], COPIES[2])
    assert any(one.startswith(f"{COPIES[2]}:") and "not a whole entry" in one for one in warnings)
    assert here.things() == ["axe"]
    here.receive(theirs.decode().encode("utf-16"), COPIES[2])
    here.holds("axe", "bow")


@pytest.mark.long
def test_a_backup_has_what_no_ingest_has_merged_yet(here, there, machine, tmp_path):
    here.give("axe")
    there.give("bow")
    (third := machine("third")).give("cup")
    here.journal.write_bytes(there.journal.read_bytes())
    (here.root / COPIES[3]).write_bytes(third.journal.read_bytes())
    for arguments in (("backup", "--world", "here"), ("restore", "--world", "restored")):
        subprocess.run(
            [sys.executable, "-m", "lore_engine", *arguments, "saved.zip"], cwd=tmp_path, check=True
        )
    machine("restored").holds("axe", "bow", "cup")


class TestEntriesWithoutIds:
    """Format 0001 wrote these. Each machine recorded, proposed and decided; the laptop then undid its first."""

    desktop, laptop = ((WITHOUT_IDS / f"{name}.yaml").read_bytes() for name in ("desktop", "laptop"))
    things = ("axe", "cup", "fan")

    @pytest.mark.long
    def test_they_merge(self, here, there, bring):
        here.receive(self.desktop)
        there.receive(self.laptop)
        exchange(bring, here, there)
        for one in (here, there):
            assert list(one.waiting()) == ["drum"]
            one.holds(*self.things)
        here.call("undo", revision=7)
        here.review(accept=[here.waiting()["drum"]])
        exchange(bring, here, there)
        there.holds(*self.things, "bow", "drum")

    def test_they_merge_when_one_side_comes_in_parts(self, here, bring):
        here.receive(self.laptop.partition(b"- revision: 3")[0])
        here.receive(here.journal.read_bytes() + self.desktop)
        bring(here, self.laptop)
        here.holds(*self.things)
        here.receive(self.laptop)
        here.holds(*self.things)
        assert len(here.history()) == 7

    @pytest.mark.parametrize("store", ["desktop.sql", "desktop-merged.sql"])
    def test_a_store_that_held_them_merges(self, tmp_path, store):
        restore((WITHOUT_IDS / store).read_bytes().decode(), tmp_path / "lore.db")
        here = Machine(tmp_path)
        here.receive(self.desktop + self.laptop)
        here.holds(*self.things)
        assert here.journal.read_bytes() == self.desktop + self.laptop
        here.world.close()

    def test_one_that_is_edited_stays_undone(self, here):
        here.receive(self.desktop)
        here.call("undo", revision=1)
        text = here.journal.read_text(encoding="utf-8")
        check = text.partition("check: ")[2][:8]
        here.receive(text.replace("axe", "adze").replace(f"check: {check}", "check: edited").encode())
        assert len(here.history()) == 4
        here.holds("cup")

    def test_one_that_is_renumbered_by_hand_is_not_doubled(self, here):
        here.receive(self.desktop)
        here.receive(self.desktop.replace(b"revision: 3", b"revision: 4"))
        assert [number for number, *_ in here.history()] == [1, 2, 4]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("LORE_TEST_SEEDS", "4"))))
def test_machines_that_write_and_sync_at_random_end_alike(machine, seed):
    """The oracle knows each write by the thing that it gave, and never by a number."""
    chance, machines, kept = random.Random(seed), [machine(name) for name in "abc"], set()
    for step in range(40):
        one, other = chance.sample(machines, 2)
        roll, thing = chance.random(), f"thing{step}"
        if roll < 0.3:
            one.give(thing, source=thing)
            kept.add(thing)
        elif roll < 0.4:
            one.give(thing, propose=True)
        elif roll < 0.5 and (waiting := one.waiting()):
            one.review(accept=[waiting[thing := chance.choice(sorted(waiting))]])
            kept.add(thing)
        elif roll < 0.65 and (numbers := one.numbers_by_source()):
            one.call("undo", revision=numbers[thing := chance.choice(sorted(numbers))])
            kept.discard(thing)
        elif other.journal.exists():
            one.receive(other.journal.read_bytes(), chance.choice([JOURNAL, JOURNAL, *COPIES[:2]]))
    for one, other in zip(machines * 2, (machines * 3)[1:], strict=False):
        if one.journal.exists():
            other.receive(one.journal.read_bytes())
    for one in machines:
        assert one.history() == machines[0].history()
        one.holds(*kept)
