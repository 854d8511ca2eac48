from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def _one_key_and_one_clock(monkeypatch):
    """The signature of an image's URL may differ between worlds. With these it does not, so all else is compared."""
    monkeypatch.setattr("lore_engine.store.write.images.secrets", SimpleNamespace(token_hex=lambda _: "key"))
    monkeypatch.setattr("lore_engine.view.images.time", SimpleNamespace(time=lambda: 0))


CAST = """
entities:
  - {id: owls, type: Guild, name: Night Owls}
  - {id: ann, type: Person, name: Ann, born: 350}
  - {id: bo, type: Person, name: Bo, born: 350}
  - {id: cy, type: Person, name: Cy, born: 350}
"""


@pytest.fixture
def plot(build):
    """A guild and three people in the year 400, and some more lore about them."""
    return lambda lore, config="": build(lore, f"calendar: {{now: 400}}\n{config}", cast_yaml=CAST)


@pytest.fixture
def facts_for(desk):
    """The facts that a viewer is given, each as its three words."""

    def facts_for(character=None, **viewer):
        facts = desk.world.viewed_as(character, **viewer).call("find_facts")["facts"]
        return {"{subject_id} {relation} {object_id}".format_map(fact) for fact in facts}

    return facts_for
