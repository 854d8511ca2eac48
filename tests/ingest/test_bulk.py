"""New files that are loaded together, with or without a worker, leave the store as they would one by one."""

import random
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from sqlalchemy import select

import lore_engine
from lore_engine import World
from lore_engine.formats.tables import pieces
from lore_engine.ingest.bulk import load, parcels, worker
from lore_engine.store import schema

SAMPLE = Path(lore_engine.__file__).parent / "sample" / "mardonari"
CONFIG = "calendar: {now: 90 TA, eras: [{id: 3rd_age, name: Third Age, short: TA}]}\n"
HEADER = "subject,relation,object,valid_from,secret\n"
NAMES = ["Ann", "Bo", "The Owls", "owls", "Old Keep", "Raven", "Nobody", "p3"]
TROUBLE = {
    "broken.yaml": "entities: [{name: Cy, secret: true",
    "bad_date.yaml": "entities: [{name: Di, born: 1 Nowhen 77 XY}]",
    "no_picture.yaml": "entities: [{name: Ed}]\nimages: [{file: absent.png, entity: Ed}]",
    "late_error.yaml": "facts:\n"
    + "".join(f"- {{subject: Ann, relation: OWES, object: Q{number}}}\n" for number in range(30))
    + "- {subject: Ann}\n",
    "names_the_same.csv": HEADER + "Q1,KNOWS,Q2,,\n" * 100,
    "other.json": '{"name": "a package"}',
    "empty.csv": "",
}


def random_files(seed):
    chance = random.Random(seed)

    def table(rows, dates):
        cells = (
            (NAMES, ("KNOWS", "CHILD_OF", "MEMBER_OF"), NAMES, dates, ("", "", "true")) for _ in range(rows)
        )
        return HEADER + "".join(",".join(map(chance.choice, row)) + "\n" for row in cells)

    files = {"lore.yaml": CONFIG, "large.csv": table(150, ("", "someday?", "10 TA"))} | TROUBLE
    for number in range(6):
        odd = chance.choice(("", "current", "3 years ago", "someday?", "the Long Night"))
        files[f"plain{number}.csv"] = table(4, ("", "10 TA", "c. 20 TA"))
        files[f"odd and longer{number}.csv"] = table(8, (odd, "10 TA"))
        name, secret = chance.choice(NAMES), chance.choice(("true", "false"))
        files[f"{number}.yaml"] = f"entities: [{{id: p{number}, name: {name}, secret: {secret}, born: 5 TA}}]"
        files[f"notes/{chance.choice(NAMES)}.md"] = f"She met [[{name}]]. %%And [[Raven]].%%\n"
    return files


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def ingested(root, *steps):
    """The last report, and the store's rows but for the ids of claims, after each group of files has come."""
    root.mkdir(exist_ok=True)
    with World.open(root) as world:
        for files in steps:
            write(root, files)
            report = world.ingest()
        claims, citations, mentions = schema.claims, schema.citations, schema.mentions
        cited = citations.c.source, citations.c.key
        statements = [
            select(*claims.c[1:], *citations.c[1:]).where(claims.c.id == citations.c.claim),
            select(*cited, *mentions.c[1:]).where(mentions.c.claim == citations.c.claim),
            *map(select, (schema.sources, schema.entities, schema.handles, schema.pieces, schema.piece_keys)),
            select(schema.references).where(schema.references.c.key.in_(select(claims.c.object_reference))),
            select(schema.moments.c.text),
            select(schema.findings.c.key),
            select(schema.doubts),
        ]
        with world._engine._store.reading() as session:
            rows = [Counter(map(tuple, session.rows(statement))) for statement in statements]
        found = world.viewed_as(tier="public").call("search_lore", query="raven owls")
        return (
            report
            | dict(enumerate(rows))
            | {"found": found, "duration_ms": 0, "warnings": sorted(report["warnings"])}
        )


@pytest.fixture
def in_bulk(monkeypatch):
    """Makes a few small files a bulk load from then on. Returns a list that fills with the files which it takes."""
    monkeypatch.setattr(pieces, "PIECE_BYTES", 200)
    monkeypatch.setattr(pieces, "TOP_LINES", 3)
    monkeypatch.setattr(load, "FEWEST_FILES", 10**6)

    def in_bulk(with_worker=False):
        taken, finish = [], load.BulkLoad.finish
        monkeypatch.setattr(load.BulkLoad, "finish", lambda bulk: (finish(bulk), taken.extend(bulk.loaded)))
        monkeypatch.setattr(load, "FEWEST_FILES", 1)
        monkeypatch.setattr(load, "LARGE_FILE", 1200)
        monkeypatch.setattr(load, "WORTH_A_WORKER", 0)
        monkeypatch.setattr(load, "can_use_worker", lambda: with_worker)
        monkeypatch.setattr(parcels, "CLAIMS_AT_ONCE", 10)
        monkeypatch.setattr("lore_engine.store.write.sources._FEWEST", 10)
        monkeypatch.setattr("lore_engine.ingest.binder._MANY", 10)
        return taken

    return in_bulk


@pytest.mark.long
@pytest.mark.parametrize(("seed", "with_worker"), [(0, False), (2, True)])
def test_random_files_some_of_them_bad(tmp_path, in_bulk, seed, with_worker):
    files = random_files(seed)
    expected = ingested(tmp_path / "apart", files)
    taken = in_bulk(with_worker)
    assert ingested(tmp_path / "together", files) == expected
    assert set(files) - set(taken) == {"lore.yaml", *TROUBLE} - {"names_the_same.csv"}


def test_files_that_join_a_filled_store(tmp_path, in_bulk):
    files = random_files(3)
    first = {name: text for name, text in files.items() if name == "lore.yaml" or name.startswith("plain")}
    expected = ingested(tmp_path / "apart", first, files)
    taken = in_bulk()
    assert ingested(tmp_path / "together", first, files) == expected
    assert "large.csv" in taken


@pytest.mark.parametrize("secret", ["A spy.", "A spy, in the longer of the two notes."])
def test_a_public_namesake_of_a_secret_note(tmp_path, in_bulk, secret):
    first = {"lore.yaml": "", "GM/Quill.md": secret, "Inn.md": "[[Quill]] drinks here."}
    expected = ingested(tmp_path / "apart", first, {"Quill.md": "Quill bakes rye."})
    in_bulk()
    assert ingested(tmp_path / "together", first, {"Quill.md": "Quill bakes rye."}) == expected
    assert len(expected["held"]) == 1


@pytest.mark.long
def test_the_sample_world(tmp_path, in_bulk):
    expected = ingested(shutil.copytree(SAMPLE, tmp_path / "apart"), {})
    taken = in_bulk(with_worker=True)
    assert ingested(shutil.copytree(SAMPLE, tmp_path / "together"), {}) == expected
    assert {"people.yaml", "reigns.csv", "domains/missions.yaml", "chapters/02-frosthollow.txt"} <= set(taken)


@pytest.mark.long
@pytest.mark.parametrize("failure", ["absent", "killed"])
def test_nothing_is_lost_when_the_worker_fails(tmp_path, in_bulk, monkeypatch, caplog, failure):
    files, read, received = random_files(4), worker.Worker.read, []
    expected = ingested(tmp_path / "apart", files)
    taken = in_bulk(with_worker=True)

    def dying(self, files):
        received.append(next(read(self, files)))
        yield received[-1]
        self._child._process.kill()
        self._child._process.wait()
        yield from read(self, files)

    if failure == "absent":
        monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    else:
        monkeypatch.setattr(worker.Worker, "read", dying)
    assert ingested(tmp_path / "together", files) == expected
    assert ("0.yaml" in taken, len(received)) == ((True, 0) if failure == "absent" else (False, 1))
    assert caplog.text.count("A second process failed") == 1


@pytest.mark.long
@pytest.mark.sqlite_only
def test_the_worker_runs_neither_the_users_script_again_nor_a_module_in_their_folder(tmp_path):
    script = (
        "import os, sys\n"
        "from lore_engine import World\n"
        "from lore_engine.ingest.bulk import load\n"
        "sys.path.insert(0, os.getcwd())\n"  # As `python -m` does.
        "load.LARGE_FILE = load.WORTH_A_WORKER = 0\n"
        "load.can_use_worker, load.ParcelReader.read, load.Loader.load = lambda: True, None, None\n"
        "print('started', file=open('log', 'a'), flush=True)\n"
        "print(World.open('.').ingest()['claims_added'])\n"
    )
    world = {"lore.yaml": "", "facts.csv": HEADER + "Ann,KNOWS,Bo,,\n"}
    world |= dict.fromkeys(
        ("queue.py", "sitecustomize.py"), "print('run', file=open('log', 'a'), flush=True)"
    )
    write(tmp_path, {"script.py": script} | {f"world/{name}": text for name, text in world.items()})
    command = [sys.executable, tmp_path / "script.py"]
    assert subprocess.check_output(command, cwd=tmp_path / "world", text=True) == "1\n"
    assert (tmp_path / "world" / "log").read_text() == "started\n"
