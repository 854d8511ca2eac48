"""Secrecy spreads along chains of log entries until nothing changes."""

import json

import pytest

from lore_engine import LoreError
from lore_engine.ingest.secrecy.templates import Entries
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY

OMEN = """
template: {id: omen}
log: {time: at, properties: [{name: at, type: time_ref}, {name: of, type: ref}, {name: also, type: ref}]}
"""


def omens(length, **first):
    chain = [{"id": f"o{number}", "at": 1, "of": f"o{number - 1}"} for number in range(1, length)]
    return json.dumps({"template": "omen", "events": [{"id": "o0", "at": 1, "of": "Sable"} | first, *chain]})


def is_public(desk, name):
    return desk.world.viewed_as(tier="public").call("entity_context", name=name).get("found", True)


def sable(secret):
    return {"sable.yaml": f"entities: [{{name: Sable, secret: {secret}}}]"}


@pytest.mark.long
@pytest.mark.parametrize(
    ("length", "first"), [(12, {}), (400, {}), (3, {"also": "o2"})], ids=["short", "long", "ring"]
)
def test_a_chain_hides_and_opens_to_its_end(desk, length, first):
    last = f"o{length - 1}"
    assert desk.write({"templates/omen.yaml": OMEN, "omens.json": omens(length, **first)} | sable(True))["ok"]
    assert not is_public(desk, last)
    desk.write(sable(False))
    assert is_public(desk, last)
    desk.call("record_facts", entities=[{"id": "sable", "secret": True}])
    assert not is_public(desk, last)


def test_a_write_whose_secrecy_cannot_settle_is_rolled_back(desk, monkeypatch):
    desk.write({"templates/omen.yaml": OMEN, "omens.json": omens(2)} | sable(False))
    real = Entries.impositions

    def flipping(entries, keys):
        return ((claim, EVERYBODY if claim.audience else AUTHOR_ONLY) for claim, _ in real(entries, keys))

    monkeypatch.setattr(Entries, "impositions", flipping)
    with pytest.raises(LoreError, match="never settles"):
        desk.call("record_facts", entities=[{"name": "Ida"}])
    assert (is_public(desk, "o1"), is_public(desk, "Ida")) == (True, False)
    assert not (desk.root / "lore-journal.yaml").exists()
