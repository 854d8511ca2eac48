"""A server that remembers its folder and names between saves does just what one would that remembered nothing."""

import os
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from lore_engine import LoreError, World
from lore_engine.ingest import doubts, listing
from lore_engine.ingest.doubts import Occasion
from lore_engine.ingest.folder import stored_files
from lore_engine.store.scan.telling import every_mention
from tests.secrets.players import sees

pytestmark = pytest.mark.sqlite_only

CONFIG = """\
chapters: [Book]
ignore: [Old]
notes:
  types: {"People/**": Person, "#town": Location}
  keys: {home: {relation: LOCATED_IN, to: Location}}
  secret: {headings: [Plot], folders: [Prep]}
  drafts: [Drafts]
"""
FOLDERS = ["", "People", "People/North", "GM", "Prep", "Old", "Drafts", "Book", "Secrets of the Deep"]
NAMES = ["Vex Orsk", "Mira", "Mira 2", "People Mira", "Thornwall", "Mira (conflicted copy 2031-02-03)"]
LINES = [
    "#town",
    "told:: chapter 2",
    "#secret",
    "home:: [[Thornwall]]",
    "born:: some day",
    "## Plot\nIt is a trap.",
    "![[map.png]]",
    "Orsk owes Mira, and The Moth knows it.",
    "They met [[Vex Orsk]] at Thornwall.",
]
HEADS = ["", "", "---\naliases: [The Moth]\n---\n", "---\nsecret: true\n---\n", "---\nsecret: [\n"]
TABLES = ["id,name\n1,Tam\n", "id,name\n1,Odile\n", 'id,name\n"']
FACT = {"subject": "Mira Club", "relation": "OWES", "object": "The Moth Club", "qualifiers": {"for": "Orsk"}}
PICTURE = bytes.fromhex("47494638396101000100800000000000ffffff2c00000000010001000002024401003b")


def change(chance, root):
    """Makes one change, which depends only on the seed and on the names that are there."""
    files = sorted(path for path in root.rglob("*.*") if path.suffix in (".md", ".csv", ".png"))
    folder, other = (root / chance.choice(FOLDERS) for _ in range(2))
    folder.mkdir(parents=True, exist_ok=True)
    new, old = folder / f"{chance.choice(NAMES)}.md", chance.choice(files or [root / "none.md"])
    text = chance.choice(HEADS) + "\n\n".join(chance.sample(LINES, 3)) + "\n"
    match chance.randrange(12):
        case 0:
            old.unlink(missing_ok=True)
        case 1 | 2 if old.exists():
            old.replace(new.with_suffix(old.suffix))
        case 3 if (
            folder != root and other.parent.exists() and not (other.exists() or folder in other.parents)
        ):
            folder.rename(other)
        case 4:
            (folder / "cast.csv").write_text(chance.choice(TABLES))
        case 5:
            (folder / "map.png").write_bytes(chance.choice([PICTURE, b"no picture"]))
        case 6 if old.exists() and old.suffix == ".md" and not new.exists():
            os.link(old, new)
        case 7 | 8 if old.suffix == ".md":
            old.write_text(text)
        case _:
            new.write_text(text)


def told(report):
    lists = {
        key: sorted(value) for key, value in vars(report).items() if isinstance(value, list) and key != "held"
    }
    doubted = [(one.name, one.refuses) for one in lists.pop("doubts")]
    held = sorted(hold.why for hold in report.held)
    return vars(replace(report, seconds=0, hiding_names=None, held=held, doubts=doubted, **lists))


def stored(world):
    with world._engine.views.snapshot() as snapshot:
        files, mentions = (
            stored_files(snapshot.session),
            Counter(one[1:] for one in every_mention(snapshot.session)),
        )
    entities = world.call("find_entities", limit=200)["entities"]
    return files, mentions, [world.call("entity_context", name=entity["id"]) for entity in entities]


@pytest.mark.long
@pytest.mark.parametrize("seed", range(int(os.environ.get("LORE_TEST_SAVES", "6"))))
def test_after_random_saves_it_agrees_with_comparing_every_file(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(doubts, "SETTLE_SECONDS", 0 if seed % 2 else 1000)
    roots, reports = [tmp_path / "remembering", tmp_path / "forgetting"], []
    for root in roots:
        root.mkdir()
        (root / "lore.yaml").write_text(CONFIG)
    with World.open(roots[0]) as remembering, World.open(roots[1]) as forgetting:
        freshness = remembering._engine.freshness
        freshness.listener = reports.append
        freshness.serve()
        freshness.catch_up()
        forgetting.ingest()
        forgetting._engine._store._kept = None
        for step in range(30):
            for root in roots:
                chance = random.Random(f"{seed} {step}")
                for _ in range(chance.randint(1, 2)):
                    change(chance, root)
            for world in (remembering, forgetting) if step % 6 == 5 else ():
                with suppress(LoreError):  # It is rolled back if there is no such chapter.
                    world.call("record_facts", facts=[FACT | {"told": f"chapter {step % 4}"}])
            reports.clear()
            freshness.catch_up()
            if reports:
                assert told(reports[0]) == told(forgetting._engine.writer.ingest(occasion=Occasion.SAVED)), (
                    step
                )
            if step % 5 == 0:
                assert stored(remembering) == stored(forgetting), step


def test_a_save_reads_only_the_note_that_was_saved(desk, monkeypatch):
    desk.write(
        {"lore.yaml": CONFIG} | {f"People/{name}.md": "A ferryman." for name in ("Vex", "Tam", "Mira")}
    )
    read, read_source = [], listing.read_source
    monkeypatch.setattr(listing, "read_source", lambda *given: read.append(given[1]) or read_source(*given))
    (desk.root / "People/Tam.md").write_text("A ferryman. #secret")
    assert not desk.world.viewed_as(tier="public").call("entity_context", name="Tam")["found"]
    assert read == ["People/Tam.md"]


def test_it_does_not_undo_what_another_process_read_while_it_waited_for_the_lock(desk, monkeypatch):
    desk.write({"Vex.md": "A forger.", "Tam.md": "A ferryman."})
    writer = desk.world._engine.writer
    ingest = writer.ingest

    def ingest_after_another(*arguments):
        (desk.root / "Vex.md").write_text("A forger. #secret")
        (desk.root / "Mira.md").write_text("A scribe.")
        with World.open(desk.root) as other:
            other.ingest()
        report = ingest(*arguments)
        assert (report.read, report.removed) == ([], [])
        return report

    monkeypatch.setattr(writer, "ingest", ingest_after_another)
    (desk.root / "Tam.md").write_text("A ferryman, and old.")
    assert not desk.world.viewed_as(tier="public").call("entity_context", name="Vex")["found"]


SPY = "entities: [{name: Vex Orsk, secret: true}, {name: Inn, observations: [Vex Orsk drinks cider.]}]"
MORE = {"more.yaml": "entities: [{name: Mill, observations: [Vex Orsk buys flour., Tam Reed buys rye.]}]"}


def test_names_from_a_write_that_was_rolled_back_are_not_kept(build, monkeypatch):
    desk = build(SPY)
    names = [{"name": "Tam Reed", "secret": True}, {"name": "Nib", "aliases": ["Vex Orsk"]}]
    with monkeypatch.context() as patch:
        patch.setattr("lore_engine.ingest.loader.recheck", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            desk.call("record_facts", entities=names)
    assert not desk.call("entity_context", name="Nib")["found"]
    desk.write(MORE)
    assert (sees(desk.world, "flour"), sees(desk.world, "rye")) == (False, True)


def test_a_secret_name_that_another_process_recorded_hides_what_is_saved_next(build):
    desk = build(SPY)
    with World.open(desk.root) as other:
        other.call("record_facts", entities=[{"name": "Tam Reed", "secret": True}])
    desk.write(MORE)
    assert (sees(desk.world, "rye"), sees(desk.world, "mill")) == (False, True)
