import os

import pytest

from tests.ingest.images.pictures import picture

PEOPLE = """
entities:
  - {id: ann, name: Ann Reed, type: Person, aliases: [{value: Grey Heron, secret: true}]}
  - {id: bo, name: Bo Marsh, type: Person, tier: noble}
  - {id: cy_hidden, name: Cyrus, type: Person, secret: noble}
"""


@pytest.fixture(autouse=True)
def _no_settings_of_the_developers(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("LORE_S3_", "LORE_PUBLIC_URL", "LORE_IMAGE_")):
            monkeypatch.delenv(name)


@pytest.fixture
def studio(desk):
    """Three people, and two pictures that nothing refers to yet."""
    pictures = {"art/red.png": picture("red"), "art/blue.png": picture("blue")}
    assert desk.write({"lore.yaml": "calendar: {now: 50 TA}", "people.yaml": PEOPLE} | pictures)["ok"]
    return desk


@pytest.fixture
def listing(studio):
    """Writes `images:` with these entries, the first on line 2, and gives the report."""

    def listing(*entries):
        return studio.write({"images.yaml": "images:\n" + "".join(f"  - {{{entry}}}\n" for entry in entries)})

    return listing
