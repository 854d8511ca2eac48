"""kill -9 in the middle of ingests, writes and migrations. The oracle is the same work, left to finish."""

import os
import random
import shutil
import signal
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml

from lore_engine import World
from lore_engine.store import files as store_files
from lore_engine.store.sqlite.store import SqliteStore
from tests.faults.children import child
from tests.store.later import add_format
from tests.worlds import answer

pytestmark = [pytest.mark.posix, pytest.mark.sqlite_only]

JOURNAL = "lore-journal.yaml"


class Step(NamedTuple):
    """Changes to files (None deletes one), and then one transaction. `act` is given a way to open the world."""

    act: Callable
    files: tuple = ()

    def prepare(self, root):
        for name, text in self.files:
            (root / name).unlink() if text is None else (root / name).write_text(text)


def ingest(**files):
    named = tuple((".".join(name.rsplit("_", 1)), text) for name, text in files.items())
    return Step(lambda world: world().ingest(), named)


def call(tool, **arguments):
    return Step(lambda world: world().call(tool, **arguments))


def on_reign(write):
    return Step(lambda world: write(world(), world().call("find_facts", relation="RULED")["facts"][0]["id"]))


def people(numbers, age):
    return "name,type,born\n" + "".join(f"P{number},Person,{number + age} TA\n" for number in numbers)


def ties(relation, numbers):
    return [{"subject": f"P{number}", "relation": relation, "object": f"P{number + 1}"} for number in numbers]


def table(facts):
    return "subject,relation,object\n" + "".join(",".join(fact.values()) + "\n" for fact in facts)


NOTE = "---\ntype: Person\n---\nShe keeps the ferry, and owes [[P3]] a silver mark.\n"
FIRST_INGEST = ingest(
    lore_yaml="calendar: {now: 50 TA}",
    people_csv=people(range(40), age=1),
    ties_csv=table(ties("KNOWS", range(40)) + ties("RULED", [1, 5])),
    Wren_md=NOTE,
)
RECORD = call("record_facts", facts=[{"subject": "Wren", "relation": "POSSESSES", "object": "Écu"}])
INGESTS = [
    FIRST_INGEST,
    ingest(people_csv=people(range(10, 60), age=2), ties_csv=table(ties("PARENT_OF", range(50)))),
    ingest(lore_yaml="calendar: {now: 90 TA, default_era: 3rd_age}"),
    ingest(Wren_md=None, Wrenna_md=NOTE),  # A rename, which the ingest itself journals.
    ingest(people_csv=None),
]
WRITES = [
    RECORD,
    call(
        "record_facts", facts=[fact | {"quote": "So they say. " * 20} for fact in ties("SERVES", range(30))]
    ),
    on_reign(lambda world, fact: world.call("amend_fact", id=fact, valid_until="40 TA")),
    on_reign(lambda world, fact: world.call("retract_facts", ids=[fact])),
    call("merge_entities", keep="P2", drop="P7"),
    call("set_now", time="60 TA"),
    call("undo", revision=2),
    Step(lambda world: world()._engine.writer.upload("more.csv", people(range(70, 90), age=1).encode())),
]
MIGRATIONS = [Step(lambda world: world())]
# Each part would fail, or show, if it were run twice.
MIGRATION = """op.execute("CREATE TABLE spare AS SELECT a.* FROM claims a, claims b WHERE b.id <= 100")
    op.create_index("spare_value", "spare", ["value"])
    op.drop_index("refs_entity")
    op.execute("INSERT INTO spare SELECT * FROM claims")
    op.create_index("refs_entity", "refs", ["entity"])"""


def contents(root):
    """How many rows each table and index has, before Lore Engine has had a chance to mend anything."""
    with closing(sqlite3.connect(root / "lore.db")) as store:
        assert store.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        # The text indexes' pieces and the list of recent writes tell how it got there, not what it holds.
        wanted = "rootpage AND name NOT GLOB '*words_*' AND tbl_name != 'touched'"
        listing = f"SELECT name, tbl_name FROM sqlite_master WHERE {wanted}"
        sizes = {
            name: store.execute(f"SELECT count(*) FROM {owner}").fetchone()[0]
            for name, owner in store.execute(listing).fetchall()
        }
    return sizes if sizes.get("claims") else {}


def answers(root):
    """After the next ingest, as any server begins with."""
    with World.open(root) as world:
        assert world.ingest()["errors"] == []
        return [
            world.call("list_worlds"),
            answer(world, "find_facts", subject="P1"),
            *(answer(world, "find_facts", relation=relation, limit=3) for relation in ("RULED", "SERVES")),
            world.call("find_entities", limit=3),
            world.call("entity_context", name="Wren"),
            world.call("search_lore", query="silver ferry"),
            world.call("find_orphans", limit=3),
        ]


def revisions(root):
    entries = yaml.load((root / JOURNAL).read_bytes(), yaml.CSafeLoader) if (root / JOURNAL).exists() else []
    return [(entry["revision"], entry["summary"]) for entry in entries or []]


class State(NamedTuple):
    folder: Path
    contents: dict
    answers: list
    revisions: list


class Work:
    """Some steps, and the state of the world before and after each."""

    def __init__(self, scratch, start, steps):
        self.steps, self.seconds = steps, []
        self._folders = (scratch / str(number) for number in count())
        self.states = [self._state(start)]
        for step in steps:
            root = self.copy(self.states[-1].folder)
            self.seconds.append(run(root, [step]))
            self.states.append(self._state(root))

    def copy(self, folder):
        return shutil.copytree(folder, next(self._folders))

    def _state(self, root):
        copy = self.copy(root)
        return State(root, contents(copy), answers(copy), revisions(root))

    def kill(self, number, delay):
        """Gives the folder, and how far the step had come. The one before it is done by the same process."""
        first = max(0, number - 1)
        root = self.copy(self.states[first].folder)

        def work(tell):
            world = cache(lambda: World.open(root))
            for step in self.steps[first:number]:
                step.prepare(root)
                step.act(world)
            self.steps[number].prepare(root)
            announce_the_lock(tell)
            tell("begun")
            self.steps[number].act(world)
            tell("acknowledged")

        with child(work) as worker:
            assert worker.hear() == "begun"
            time.sleep(delay)
            return root, ["begun", *worker.kill()][-1]

    def check(self, root, number, acknowledged):
        before, after = self.states[number : number + 2]
        found = contents(self.copy(root))
        assert found in (before.contents, after.contents), "the transaction is neither whole nor absent"
        assert found == after.contents or not acknowledged
        # The next ingest does a killed ingest's work, and takes in a killed write that reached the journal.
        recovered = answers(root)
        is_whole = found == after.contents or self.steps[number].files or revisions(root) == after.revisions
        expected = after if is_whole else before
        assert (recovered, revisions(root), contents(root)) == (
            expected.answers,
            expected.revisions,
            expected.contents,
        )


def announce_the_lock(tell, exclusive=SqliteStore._exclusive):
    @contextmanager
    def announced(*arguments, **options):
        with exclusive(*arguments, **options) as session:
            tell("writing")
            yield session

    SqliteStore._exclusive = announced


def run(root, steps):
    """Gives the seconds that the last one took."""
    world = cache(lambda: World.open(root))
    for step in steps:
        step.prepare(root)
        start = time.perf_counter()
        step.act(world)
    seconds = time.perf_counter() - start
    world().close()
    return seconds


@pytest.fixture
def root(tmp_path):
    (tmp_path / "world").mkdir()
    return tmp_path / "world"


@pytest.fixture
def work(request, root, tmp_path, monkeypatch):
    if request.param == "ingests":
        return Work(tmp_path, root, INGESTS)
    run(root, [FIRST_INGEST])
    if request.param == "writes":
        return Work(tmp_path, root, WRITES)
    run(root, [RECORD])
    add_format(tmp_path, monkeypatch, then=MIGRATION)
    return Work(tmp_path, root, MIGRATIONS)


@pytest.mark.long
@pytest.mark.parametrize(
    ("work", "kills"),
    [("ingests", 80), ("writes", 90), ("migrations", 30)],
    indirect=["work"],
)
def test_a_kill_at_a_random_moment_loses_nothing(work, kills):
    """Every kill is checked, but one counts only between the taking of the lock and the answer."""
    chance, landed = random.Random(kills), 0
    for _ in range(20 * kills + 50):
        number = chance.randrange(len(work.steps))
        root, stage = work.kill(number, chance.random() * work.seconds[number])
        work.check(root, number, stage == "acknowledged")
        shutil.rmtree(root)
        # However busy the machine, this keeps the moments spread over the whole step.
        work.seconds[number] *= {"begun": 1.2, "writing": 1.05, "acknowledged": 0.7}[stage]
        if (landed := landed + (stage == "writing")) == kills:
            break
    assert landed == kills


def killed_while_appending(root, step, size):
    """The moment that chance would seldom hit: the journal has some of the entry, and the store has none."""

    def append(path, data, whole=store_files.append):
        whole(path, data[: size(data)])
        os.kill(os.getpid(), signal.SIGKILL)

    def work(_tell):
        store_files.append = append
        run(root, [step])

    with child(work) as worker:
        with pytest.raises(EOFError):
            worker.hear()
        worker.kill()


def possessions(world):
    return sorted(fact["object"] for fact in world.call("find_facts", relation="POSSESSES")["facts"])


@pytest.mark.parametrize(
    ("size", "is_whole"),
    [
        pytest.param(lambda data: 1, False, id="at its start"),
        pytest.param(lambda data: data.rindex("É".encode()) + 1, False, id="within a letter"),
        pytest.param(lambda data: data.index(b"  check:"), False, id="between lines"),
        pytest.param(lambda data: len(data) - 4, False, id="within its check"),
        pytest.param(lambda data: len(data) - 1, True, id="before its line break"),
        pytest.param(len, True, id="after it"),
    ],
)
@pytest.mark.parametrize("earlier", [[], ["Oar"]], ids=["first entry", "later entry"])
def test_a_kill_while_an_entry_is_appended(root, size, is_whole, earlier):
    def record(thing):
        return call("record_facts", facts=[{"subject": "Wren", "relation": "POSSESSES", "object": thing}])

    run(root, [ingest(Wren_md=NOTE), *map(record, earlier)])
    killed_while_appending(root, RECORD, size)
    run(root, [record("Pole")])
    kept = [*earlier, "Pole"] + ["Écu"] * is_whole
    assert [number for number, _ in revisions(root)] == list(range(1, len(kept) + 1))
    for _ in ("as it is", "rebuilt"):
        with World.open(root) as world:
            report = world.ingest()
            assert (report["errors"], report["warnings"], possessions(world)) == ([], [], kept)
        (root / "lore.db").unlink()


def test_a_kill_after_a_rename_is_journalled_does_not_repeat_it(root, tmp_path):
    run(root, [FIRST_INGEST, RECORD])
    work = Work(tmp_path, root, [rename := INGESTS[3]])
    killed_while_appending(killed := work.copy(root), rename, len)
    work.check(killed, 0, acknowledged=False)
