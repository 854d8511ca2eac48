"""Copies of one world, as on several machines."""

from pathlib import Path

from lore_engine import World
from lore_engine.ingest.history import history, proposals
from lore_engine.writes.review import decide

JOURNAL = "lore-journal.yaml"
WITHOUT_IDS = Path(__file__).with_name("without_ids")
LORE = "entities: [Bo, {name: Vex, secret: true}]\n"


class Machine:
    def __init__(self, root):
        root.mkdir(parents=True, exist_ok=True)
        for name, text in {"lore.yaml": "setting: vale\n", "world.yaml": LORE}.items():
            if not (root / name).exists():
                (root / name).write_text(text, encoding="utf-8")
        self.root, self.journal = root, root / JOURNAL
        self.world = World.open(root)

    def call(self, tool, **arguments):
        return self.world.call(tool, **arguments)

    def ingest(self):
        """Gives the warnings. There must be no errors."""
        report = self.world.ingest()
        assert report["errors"] == []
        return report["warnings"]

    def give(self, *things, **more):
        facts = [{"subject": "Bo", "relation": "POSSESSES", "object": thing} for thing in things]
        return self.call("record_facts", facts=facts, **more)

    def review(self, accept=(), reject=()):
        self.world._engine.writer.revise(
            "review", None, lambda session, _: decide(session, accept, reject, "")
        )

    def facts(self):
        return self.call("find_facts", relation="POSSESSES", limit=100)["facts"]

    def things(self):
        return sorted(fact["object"] for fact in self.facts())

    def players_know_vex(self):
        return "'vex'" in str(self.world.viewed_as(tier="public").call("lookup", query="Vex"))

    def history(self):
        """The number, summary and standing of each revision, oldest first."""
        with self.world._engine.access.views.snapshot() as snapshot:
            past = list(history(snapshot.revisions))
        return [(one.revision.revision, one.revision.summary, one.undone) for one in reversed(past)]

    def numbers_by_source(self):
        """The number of each revision that stands and has a `source`."""
        with self.world._engine.access.views.snapshot() as snapshot:
            standing = [one.revision for one in history(snapshot.revisions) if not one.undone]
        return {revision.source: revision.revision for revision in standing if revision.source}

    def waiting(self):
        """The id of each proposal, by the thing that it gives Bo."""
        with self.world._engine.access.views.snapshot() as snapshot:
            return {one.what.split()[-1]: one.id for one in proposals(snapshot.revisions, snapshot.config)}

    def receive(self, data, name=JOURNAL):
        (self.root / name).write_bytes(data)
        return self.ingest()

    def rebuild(self):
        self.world.close()
        for path in self.root.glob("lore.db*"):
            path.unlink()
        self.world = World.open(self.root)
        return self.ingest()

    def holds(self, *things):
        """Bo has just these, and neither another ingest nor a rebuild changes the journal or an answer."""
        assert self.things() == sorted(things)
        before = (
            self.things(),
            self.history(),
            self.waiting(),
            self.journal.exists() and self.journal.read_bytes(),
        )
        for step in (self.ingest, self.rebuild):
            step()
            text = self.journal.exists() and self.journal.read_bytes()
            assert (self.things(), self.history(), self.waiting(), text) == before
