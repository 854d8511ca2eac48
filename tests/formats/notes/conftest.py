import json

import pytest


class Vault:
    """A world of notes, and what its readers get to see of it."""

    def __init__(self, desk):
        self.desk, self.call = desk, desk.call
        desk.write({"lore.yaml": ""})

    def write(self, files):
        self.report = self.desk.write(files)
        assert self.report["errors"] == []
        self.warnings = self.report["warnings"]
        return self

    def note(self, text, config=""):
        return self.write({"lore.yaml": config, "Vex.md": text})

    def profile(self, name="Vex", **viewer):
        world = self.desk.world.viewed_as(**viewer) if viewer else self.desk.world
        return world.call("entity_context", name=name)

    def texts(self, name="Vex", **viewer):
        return [passage["text"] for passage in self.profile(name, **viewer).get("passages", ())]

    def seen(self, name="Vex", **viewer):
        """All that a player is told of an entity, as one text."""
        return json.dumps(self.profile(name, **viewer or {"tier": "public"}), ensure_ascii=False)

    def facts(self):
        facts = self.call("find_facts")["facts"]
        return {"{subject_id} {relation} {object_id}".format_map(fact) for fact in facts}

    def ids(self, **viewer):
        world = self.desk.world.viewed_as(**viewer) if viewer else self.desk.world
        return {entity["id"] for entity in world.call("find_entities")["entities"]}


@pytest.fixture
def vault(desk):
    return Vault(desk)
