"""A process that has kept its indexes through many writes answers as one that has just started."""

import random
from collections import defaultdict
from contextlib import closing, suppress
from functools import partial

import pytest

from lore_engine import LoreError
from lore_engine.engine import Engine
from lore_engine.ingest.doubts import Occasion
from lore_engine.model.binding import entity_key
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.store.read.passages import ProseReader
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.sources import SourceWriter
from lore_engine.store.write.touched import touched_since
from lore_engine.tools.registry import Toolbox
from lore_engine.view.search.corpus import details, passages
from lore_engine.view.snapshot import Views, stored_config
from lore_engine.web import render
from lore_engine.web.addresses import Address, Served
from lore_engine.web.pages.registry import content_for
from lore_engine.web.request import MissingError, open_request
from tests.length import mostly_long

STEPS = 8
SEEDS = mostly_long(range(10))
NAMES = ["Ann Reed", "Bo Reed", "Cyra", "Dunmar", "Owl Guild", "Old Keep", "Esker", "Fenwick"]
ALIASES = ["Raven", "Reed", "Greycloak"]
WORDS = ["salt", "iron", "wool", "boats", "winter"]
VIEWERS = [AUTHOR, Viewer(tier="public"), Viewer(tier="inner"), Viewer("warden")]
CONFIG = """
calendar: {now: 50 TA}
tiers: [[inner]]
chapters: [Book]
notes: {keys: {ally: ALLIED_WITH, rules: RULED}}
"""
WARDEN = "entities:\n  - id: warden\n    type: Person\n    born: 5 TA"
PAGES = [
    Address("home"),
    Address("home", query=(("at", "25 TA"),)),
    Address("home", query=(("at", "chapter 1"),)),
    Address("type"),
    Address("tree", "People"),
    Address("affairs", "living"),
]
CALLS = [
    ("search_lore", {"query": " ".join(WORDS[:3]), "limit": 50}),
    ("search_lore", {"query": "Reed and Raven in winter", "at_time": "25 TA", "limit": 50}),
    ("search_lore", {"query": "boats", "at_time": "chapter 1"}),
    ("lookup", {"query": "Ravn"}),
    ("find_entities", {}),
    ("find_entities", {"type": "Person", "at_time": "25 TA"}),
]


class Author:
    """Makes random changes to a vault in which every note may name, hide or stand in for another."""

    def __init__(self, desk, seed, by_moments):
        self.desk, self.random = desk, random.Random(seed)
        self.dates = [f"{year} TA" for year in (10, 20, 30, 40, 60)] + ["chapter 2"] * 2 * by_moments
        self.notes = {name: self.parts() for name in NAMES[:5]}
        chapters = {f"Book/Chapter {number}.md": self.chapter() for number in (1, 2)}
        files = {"lore.yaml": CONFIG, "warden.yaml": WARDEN} | chapters
        assert desk.write(files | dict(map(self.file, self.notes)))["errors"] == []

    def paragraph(self):
        name = self.random.choice([*NAMES, *ALIASES, "someone", "someone"])
        written = self.random.choice([name, f"[[{name}]]"])
        return f"There was {' and '.join(self.random.choices(WORDS, k=2))} for {written}."

    def chapter(self):
        return f"---\nwhen: {self.random.choice(self.dates[:4])}\n---\n{self.paragraph()}\n\n{self.paragraph()}\n"

    def parts(self):
        choice = self.random.choice
        return {
            "type": choice(["Person", "Person", "NPC", "Faction"]),
            "aliases": choice(["[]", "[]", *ALIASES]),
            "born": choice(self.dates),
            "died": choice(["", "", "unknown", *self.dates]),
            "secret": choice(["", "", "", "true", "inner"]),
            "ally": f'"[[{choice(NAMES + ALIASES)}]]"',
            "text": [self.paragraph() for _ in range(3)],
        }

    def file(self, name):
        if name not in self.notes:
            return f"People/{name}.md", None
        keys = [f"{key}: {value}" for key, value in self.notes[name].items() if value and key != "text"]
        return f"People/{name}.md", "\n".join(
            ["---", *keys, "---", "\n\n## More\n".join(self.notes[name]["text"])]
        )

    def change(self):
        rarer = [self.reorder, self.add_or_remove, self.write_on, self.type_on, self.record, self.decide]
        self.random.choice([self.edit] * 5 + [self.retract, *rarer])()

    def edit(self):
        name, (key, value) = self.random.choice([*self.notes]), self.random.choice([*self.parts().items()])
        self.notes[name][key] = value
        self.desk.write(dict([self.file(name)]))

    def reorder(self):
        self.random.shuffle(self.notes[name := self.random.choice([*self.notes])]["text"])
        habits = "".join(f"\n      - Keeps {word}." for word in self.random.sample(WORDS, len(WORDS)))
        self.desk.write(dict([self.file(name), ("warden.yaml", f"{WARDEN}\n    observations:{habits}")]))

    def add_or_remove(self):
        if not self.notes.pop(name := self.random.choice(NAMES[1:]), None):
            self.notes[name] = self.parts()
        self.desk.write(dict([self.file(name)]))

    def write_on(self):
        self.desk.write({f"Book/Chapter {self.random.randint(1, 3)}.md": self.chapter()})

    def type_on(self):
        """What a server has only just seen saved is withheld from players."""
        self.notes[name := self.random.choice([*self.notes])]["text"].append(self.paragraph())
        path, text = self.file(name)
        (self.desk.root / path).write_text(text, "utf-8")
        with closing(Engine(self.desk.root)) as server:
            server.writer.ingest(occasion=Occasion.SAVED)

    def record(self):
        subject, target = self.random.sample(NAMES, 2)
        fact = {"subject": subject, "relation": "RULED", "object": target}
        with suppress(LoreError):
            self.desk.call("record_facts", facts=[fact | {"valid_from": self.random.choice(self.dates)}])

    def retract(self):
        if facts := self.desk.call("find_facts")["facts"]:
            self.desk.call("retract_facts", ids=[self.random.choice(facts)["id"]])

    def decide(self):
        keep, drop = self.random.sample(NAMES, 2)
        merge = "merge_entities", {"keep": keep, "drop": drop, "confirm": True}
        tool, arguments = self.random.choice([("undo", {}), merge])
        with suppress(LoreError):
            self.desk.call(tool, **arguments)


def seen_by(viewer, views, access):
    tools, seen = Toolbox(viewer), {}
    for address in PAGES:
        addresses = Served(access.links, signed_in=False, can_refresh=False)
        with open_request(views, tools, addresses, address) as request, suppress(MissingError):
            seen[address] = render.page(request, content_for(request))
    with views.snapshot(viewer) as snapshot:
        for number, (tool, arguments) in enumerate(CALLS):
            seen[number, tool] = tools[tool].read(access, snapshot, arguments)
        texts = passages(view := snapshot.view())
        assert texts.vector_rows(view).tolist() == view.meaning.rows_of(texts.digests.tolist()).tolist()
        seen["order"] = [column.tolist() for column in (texts.ids, texts.before, texts.after)]
        seen["names"] = view.entities.directory()
    return seen


@pytest.mark.parametrize("seed", SEEDS)
def test_kept_indexes_give_the_answers_of_a_fresh_process(desk, seed):
    author = Author(desk, seed, by_moments=seed % 2)
    with closing(Engine(desk.root)) as running:
        for step in range(STEPS):
            fresh = Views(running._store, running.embedding.embedder)
            # Each viewer misses some writes, and has several to catch up with.
            for viewer in VIEWERS[step % 2 :: 2]:
                kept = seen_by(viewer, running.views, running.access)
                assert kept == seen_by(viewer, fresh, running.access), (step, viewer)
            author.change()


def claims_by_entity(view):
    """What a viewer may read of each entity, in the order of the files."""
    ids, found = range(1, SourceWriter(view._reader.session).last_id() + 1), defaultdict(list)
    rows, cited = list(view._reader.by_ids(ids)), view._reader.citations(ids)
    for row in sorted(rows, key=lambda row: (cited[row.id][:2], row.id)):
        for end in {row.subject, row.object} - {None}:
            found[end].append(row)
    return found


@pytest.mark.parametrize("seed", SEEDS)
def test_every_entity_that_any_viewer_finds_changed_is_touched(desk, seed):
    author, earlier = Author(desk, seed, by_moments=False), {}
    with closing(Engine(desk.root)) as running:
        for step in range(3 * STEPS):
            for viewer in VIEWERS:
                with running.views.snapshot(viewer) as snapshot:
                    reader, now = snapshot.view().columns, claims_by_entity(snapshot.view())
                    generation, before = earlier.get(reader.outlook, (reader.generation(), now))
                    changed = {key for key in now.keys() | before.keys() if now.get(key) != before.get(key)}
                    assert changed <= reader.touched_since(generation), (step, viewer)
                    earlier[reader.outlook] = reader.generation(), now
            author.change()


def test_a_value_joins_a_players_texts_once_it_no_longer_names_a_secret(build):
    desk = build(
        "entities: [{name: Raven, secret: true}, {name: Cyra, observations: [Lives at Raven Hill.]}]"
    )

    def texts():
        with desk.world._engine.views.snapshot(Viewer(tier="public")) as snapshot:
            return len(details(snapshot.view()))

    before = texts()
    desk.write({"places.yaml": "entities: [{name: Raven Hill}]"})
    assert (before, texts()) == (0, 1)


def test_moving_values_touches_the_entity_that_they_leave_and_the_one_that_they_join(build):
    store = build("entities: [{name: Cyra, observations: [Sells wool.]}, Esker]").world._engine._store
    with store.writing() as session:
        setting, generation = stored_config(session).setting().id, session.generation()
        old, new = (entity_key(setting, name) for name in ("cyra", "esker"))
        assert BindingWriter(session).move_values(old, old, new)
    with store.reading() as session:
        assert touched_since(session, generation) == {old, new}


@pytest.mark.parametrize("viewer", VIEWERS, ids=str)
def test_after_a_write_only_what_it_touched_is_read_again(desk, viewer, monkeypatch):
    desk.write({"lore.yaml": CONFIG, "warden.yaml": WARDEN, "Cyra.md": "Salt.", "Esker.md": "Iron."})
    with closing(Engine(desk.root)) as running:
        search = partial(running.call, Toolbox(viewer), "search_lore", {"query": "wool"})
        assert search()["total"] == 0
        desk.write({"Cyra.md": "Wool."})
        read, listed = [], ProseReader.texts
        monkeypatch.setattr(
            ProseReader, "texts", lambda *given: read.extend(listed(*given)) or listed(*given)
        )
        assert search()["total"] == 1
        assert [text.value for text in read] == ["Wool."]
