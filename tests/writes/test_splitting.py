"""`split_entity`: the way back from a wrong merge, or a wrong alias."""

import json

import pytest

from lore_engine import LoreError, World

PEOPLE = """
entities:
  - {name: Ann Reed, type: Person, aliases: [Annie, Miss Reed, Cissy], eyes: grey}
  - {name: Bo, type: Person, aliases: [Boz], hair: red}
  - {name: Cy, type: Person}
  - {name: Veil, type: Person, aliases: [Hood], secret: true}
  - {name: Dee, type: Person, aliases: [{value: Nightjar, secret: {known_by: [Cy]}}]}
facts:
  - {subject: Miss Reed, relation: KNOWS, object: Cy}
  - {subject: Hood, relation: KNOWS, object: Bo}
  - {subject: Nightjar, relation: KNOWS, object: Bo}
"""


@pytest.fixture
def desk(desk):
    assert desk.write({"lore.yaml": "", "people.yaml": PEOPLE})["errors"] == []
    return desk


def who(world, *names):
    return [world.call("entity_context", name=name)["name"] for name in names]


def seen(world):
    asked = [world.call("find_facts", relation=name) for name in ("KNOWS", "RIVAL_OF")]
    return json.dumps([*asked, *(world.call("entity_context", name=name) for name in ("Bo", "Cy"))])


@pytest.mark.parametrize("names", [None, ["Bo"], ["boz"], ["Ann Reed"]])
def test_a_merge_comes_apart_and_the_split_is_undone(desk, names):
    desk.call("merge_entities", keep="Ann Reed", drop="Bo")
    desk.call("record_facts", entities=[{"name": "Eve"}])
    desk.call("split_entity", entity="Annie", names=names)
    assert who(desk, "Boz", "Annie", "Eve") == ["Bo", "Ann Reed", "Eve"]
    assert desk.call("entity_context", name="Bo")["properties"] == {"hair": "red"}
    desk.call("undo")
    assert who(desk, "Boz", "Eve") == ["Ann Reed", "Eve"]


def test_one_of_several_merges_is_taken_back(desk):
    for name in ("Bo", "Cy"):
        desk.call("merge_entities", keep="Ann Reed", drop=name)
    with pytest.raises(LoreError, match="one at a time"):
        desk.call("split_entity", entity="Ann Reed", names=["Bo", "Cy"])
    desk.call("split_entity", entity="Ann Reed", names=["Bo"])
    assert who(desk, "Bo", "Cy") == ["Bo", "Ann Reed"]


def test_wrong_aliases_become_an_entity_with_the_facts_that_use_them(desk):
    desk.call("split_entity", entity="Ann Reed", names=["Miss Reed", "cissy"])
    desk.world.close()
    for file in desk.root.glob("lore.db*"):
        file.unlink()
    with World.open(desk.root) as rebuilt:
        rebuilt.ingest()
        assert who(rebuilt, "Cissy", "Annie") == ["Miss Reed", "Ann Reed"]
        assert rebuilt.call("entity_context", name="Cissy")["type"] == "Person"
        assert rebuilt.call("find_facts", relation="KNOWS", object="Cy")["facts"][0]["subject"] == "Miss Reed"
        rebuilt.call("undo")
        assert who(rebuilt, "Cissy") == ["Ann Reed"]


@pytest.mark.parametrize(
    ("names", "message"),
    [(None, "was not merged"), (["Ann Reed"], "main name"), (["Anny"], 'did you mean "Annie"')],
)
def test_what_cannot_be_split_is_refused(desk, names, message):
    with pytest.raises(LoreError, match=message):
        desk.call("split_entity", entity="Ann Reed", names=names)


@pytest.mark.parametrize(("entity", "name"), [("Veil", "Hood"), ("Dee", "Nightjar")])
def test_a_secret_name_stays_as_secret(desk, entity, name):
    public = desk.world.viewed_as(tier="public")
    before = seen(public)
    desk.call("split_entity", entity=entity, names=[name])
    assert who(desk, name) == [name]
    assert seen(public) == before
    assert "name" not in public.call("entity_context", name=name)
    assert (name in seen(desk.world.viewed_as("Cy"))) == (name == "Nightjar")


@pytest.mark.parametrize(("keep", "drop"), [("Bo", "Veil"), ("Veil", "Bo")])
def test_what_was_recorded_of_a_secret_whole_stays_hidden(desk, keep, drop):
    public = desk.world.viewed_as(tier="public")
    before = seen(public)
    desk.call("merge_entities", keep=keep, drop=drop, confirm=True)
    desk.call(
        "record_facts",
        entities=[{"id": "bo", "crime": "arson"}, {"name": "Cy", "observations": ["Bo burned the mill."]}],
        facts=[{"subject": "Bo", "relation": "RIVAL_OF", "object": "Cy"}],
    )
    desk.call("split_entity", entity="Bo")
    assert "arson" in seen(desk)
    assert seen(public) == before
