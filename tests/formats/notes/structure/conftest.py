from textwrap import dedent

import pytest

from lore_engine.onboarding.proposal import propose

CAST = {
    "Nations": "Carrow, Dunmere",
    "Towns": "Brinemouth, Eelby",
    "Landmarks": "Gull Rock",
    "Buildings": "Tallow Inn",
    "People": "Ysolt, Pim, Wren, Odo, Gil, Bram, Ur, Ash",
    "Factions": "Tidewatch, Red Oars",
    "Gods": "Sull",
}
PATHS = {name: f"{folder}/{name}.md" for folder, names in CAST.items() for name in names.split(", ")}


class Harbour:
    """A small vault with the lore.yaml that `lore init` proposes for it. A note of its cast is named alone."""

    def __init__(self, desk):
        self.desk = desk

    def init(self, notes, cast=True):
        files = dict.fromkeys(PATHS.values() if cast else (), "A note.") | self._by_path(notes)
        for name, text in files.items():
            (path := self.desk.root / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(dedent(text).encode())
        self.config = propose(self.desk.root).text
        return self.write({"lore.yaml": self.config})

    def write(self, notes):
        self.report = self.desk.write(self._by_path(notes))
        assert self.report["errors"] == []
        return self

    def _by_path(self, notes):
        return {PATHS.get(name, name): text for name, text in notes.items()}

    def call(self, tool, tier=None, **arguments):
        return (self.desk.world.viewed_as(tier=tier) if tier else self.desk).call(tool, **arguments)

    def facts(self, tier=None):
        return {self._said(fact) for fact in self.call("find_facts", tier, limit=100)["facts"]}

    def _said(self, fact):
        window = "..".join((fact[end] or "").rpartition("_")[2] for end in ("valid_from", "valid_until"))
        names = [fact["subject"], fact["object"]]
        is_symmetric = fact["relation"] in ("ALLIED_WITH", "RIVAL_OF", "ENEMY_OF", "SIBLING_OF", "RELATED_TO")
        subject, other = sorted(names) if is_symmetric else names
        return f"{subject} {fact['relation']} {other} {window}".removesuffix(" ..")

    def profile(self, name, tier=None):
        return self.call("entity_context", tier, name=name)


@pytest.fixture
def harbour(desk):
    return Harbour(desk)
