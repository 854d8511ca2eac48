"""A question may leave out an article or change a tense. Anything less sure is only suggested."""

import pytest

from lore_engine import LoreError

WORLD = """
    entities:
      - {name: The Brass Pound, type: Item}
      - {name: Osric Vyr, type: Person}
      - {name: Keep, type: Location}
      - {name: The Keep, type: Faction}
      - {name: The Vault, secret: true}
    facts:
      - {subject: Osric Vyr, relation: POSSESSES, object: The Brass Pound}
      - {subject: Osric Vyr, relation: RULED, object: Keep}
    """


@pytest.fixture
def world(desk):
    desk.write({"world.yaml": WORLD})
    return desk.world


def test_a_leading_article_may_be_left_out_or_added(world):
    assert world.call("find_facts", subject="the Osric Vyr", object="Brass Pound")["total"] == 1
    assert world.call("find_facts", subject="Brass Pound")["recorded"][0]["name"] == "The Brass Pound"


def test_an_exact_name_comes_first(world):
    assert [world.call("entity_context", name=name)["type"] for name in ("Keep", "The Keep")] == [
        "Location",
        "Faction",
    ]


def test_a_hidden_name_is_not_found_that_way(world):
    assert world.call("entity_context", name="Vault")["found"]
    assert not world.viewed_as(tier="public").call("entity_context", name="Vault")["found"]


def test_a_secret_alias_without_its_article_is_still_the_secret(desk):
    desk.write({"world.yaml": "entities: [{name: Ann, aliases: [{value: The Heron, secret: true}]}]"})
    assert desk.call("who_knows", subject="Heron")["public"] is False


def test_a_write_needs_the_exact_name(world):
    with pytest.raises(LoreError, match='did you mean "The Brass Pound"'):
        world.call("merge_entities", keep="Keep", drop="Brass Pound")


def test_a_name_with_a_title_is_suggested(world):
    assert world.call("entity_context", name="King Osric") == {"found": False, "suggestions": ["Osric Vyr"]}


@pytest.mark.parametrize(("relation", "found"), [("RULES", "Keep"), ("POSSESSED", "The Brass Pound")])
def test_a_relation_may_be_in_another_tense(world, relation, found):
    assert [one["object"] for one in world.call("find_facts", relation=relation)["facts"]] == [found]
