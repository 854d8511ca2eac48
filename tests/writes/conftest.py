import pytest

from lore_engine import World
from lore_engine.tools.write import outcome
from tests.writes.machines import Machine

LORE = """\
entities:
  - {id: ann, name: Ann Vale, type: Person, born: 10 TA, title: Lady, skills: [archery, law]}
  - {id: bo, name: Bo, type: Person, born: 12 TA, aliases: [The Fox]}
  - {id: keep, name: Old Keep, type: Location}
facts:
  - {subject: ann, relation: RULED, object: keep, valid_from: 30 TA}
  - {subject: ann, relation: SPOUSE_OF, object: bo, valid_from: 32 TA}
"""


class Author:
    """A small world, and short ways to change it and ask about it."""

    def __init__(self, desk):
        self.desk = desk
        self.journal = desk.root / "lore-journal.yaml"

    def call(self, tool, **arguments):
        return self.desk.world.call(tool, **arguments)

    def write(self, **files):
        return self.desk.write({f"{name}.yaml": text for name, text in files.items()})

    def configure(self, text):
        assert self.write(lore=f"calendar: {{now: 50 TA}}\n{text}")["errors"] == []

    def record(self, triple, **more):
        fact = dict(zip(("subject", "relation", "object"), triple.split(), strict=True))
        return self.call("record_facts", facts=[fact | more])

    def upload(self, name, text):
        engine = self.desk.world._engine
        return outcome(engine.access, engine.writer.upload(name, text.encode()))

    def facts(self, relation):
        return self.call("find_facts", relation=relation)["facts"]

    def objects(self, relation):
        return sorted(fact["object_id"] for fact in self.facts(relation))

    def about(self, name):
        return self.call("entity_context", name=name, itemize=True)

    def value_id(self, name, value):
        return next(one["id"] for one in self.about(name)["values"] if one["value"] == value)

    def secret_claims(self):
        """The predicate, value and audience of each secret claim in canon."""
        with self.desk.world._engine._store.reading() as session:
            rows = session.connection.exec_driver_sql(
                "SELECT predicate, coalesce(value, ''), secrets FROM claims JOIN audiences"
                " ON audiences.key = audience WHERE retracted = 0"
            )
            return sorted(map(tuple, rows))

    def rebuild(self):
        self.desk.world.close()
        for path in self.desk.root.glob("lore.db*"):
            path.unlink()
        self.desk.world = World.open(self.desk.root)
        return self.desk.world.ingest()


@pytest.fixture
def author(build):
    return Author(build(LORE, "calendar: {now: 50 TA}"))


@pytest.fixture
def machine(tmp_path):
    """Opens a small world in a folder of that name."""
    opened = []

    def machine(name):
        opened.append(one := Machine(tmp_path / name))
        one.ingest()
        return one

    yield machine
    for one in opened:
        one.world.close()
