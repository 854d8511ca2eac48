import pytest

from lore_engine import LoreError

REALM = """
    entities:
      - id: ann
        name: Ánn Marsh
        type: NPC
        aliases: [The Heron, {value: Ann Pell, valid_until: 30}]
        born: 10
        died: 80
        level: 1
        code: "0212"
        sworn: true
        title: [{value: Squire, valid_until: 29}, {value: Knight, valid_from: 30}]
        observations: [Keeps bees behind the smithy.]
        relations:
          - {type: LIVES_IN, to: Mill, valid_from: 20, valid_until: 40}
          - {type: FOUNDED, to: Watch, at: 35}
      - {name: Bo, type: Person, born: 50, died: unknown, level: -1, summary: Afraid of bees and of the Heron.}
      - {name: Watch, type: Guild, founded: 35}
      - {name: Mill, type: Building, relations: [{type: LOCATED_IN, to: Vale}]}
      - {name: Vale, type: Region, relations: [{type: BORDERS, to: Far Shore}]}
"""
NAMESAKES = """
    entities:
      - {id: elder, name: Aldric, type: Person}
      - {id: ship, name: Aldric, type: Vehicle}
    facts:
      - {subject: Bo, relation: KNOWS, object: Aldric}
      - {subject: Cy, relation: KNOWS, object: Aldric}
"""


def ids(rows):
    return [row["id"] for row in rows]


@pytest.mark.parametrize("name", ["ann", "ann marsh", "ANN_MARSH", "The Heron", "Ann Pell", "npc_ann"])
def test_an_entity_answers_to_its_id_names_and_aliases(build, name):
    assert build(REALM).call("entity_context", name=name)["id"] == "ann"


def test_entity_context(build):
    ann = build(REALM).call("entity_context", name="ann")
    assert (ann["found"], ann["name"], ann["type"]) == (True, "Ánn Marsh", "NPC")
    assert ann["properties"] == {
        "born": "year_10",
        "died": "year_80",
        "level": 1,
        "code": "0212",
        "sworn": True,
        "title": ["Squire", "Knight"],
    }
    assert ann["observations"] == ["Keeps bees behind the smithy."]
    assert [fact["object"] for fact in ann["facts"]] == ["Mill", "Watch"]
    assert ann["sources"] == ["world.yaml:3"]


def test_state_at_keeps_what_held_then(build):
    ann = build(REALM).call("state_at", entity="ann", at_time=33)
    assert (ann["exists"], ann["age"], ann["aliases"]) == (True, 23, ["The Heron"])
    assert [value["value"] for value in ann["dated"]] == ["Knight"]
    assert [(fact["object"], fact["years"]) for fact in ann["facts"]] == [("Mill", 13)]
    assert "note" not in ann


def test_state_at_outside_a_life(build):
    world = build(REALM)
    dead = world.call("state_at", entity="ann", at_time=90)
    assert (dead["exists"], dead["age"]) == (False, None)
    assert "not alive or in existence" in dead["note"]
    assert [world.call("state_at", entity=name, at_time=90)["exists"] for name in ("Bo", "Mill")] == [
        None,
        None,
    ]


def test_a_placeholder_answers_and_admits_what_it_is(build):
    shore = build(REALM).call("entity_context", name="far shore")
    assert (shore["name"], shore["type"], len(shore["facts"])) == ("Far Shore", None, 1)
    assert "not defined" in shore["note"]


def test_an_unknown_name_gets_suggestions_and_no_guess(build):
    world = build(REALM)
    assert world.call("entity_context", name="Ann Marhs") == {"found": False, "suggestions": ["Ánn Marsh"]}
    with pytest.raises(LoreError, match='did you mean "Ánn Marsh"') as failure:
        world.call("timeline", entity="Ann Marhs")
    assert failure.value.details["suggestions"] == ["Ánn Marsh"]
    with pytest.raises(LoreError, match="search_lore"):
        world.call("timeline", entity="Zzyzx")


def test_an_ambiguous_name_is_an_error_that_lists_the_ids(build):
    world = build(NAMESAKES)
    with pytest.raises(LoreError, match=r"elder \(Person\), ship \(Vehicle\)"):
        world.call("entity_context", name="Aldric")
    assert ids(world.call("lookup", query="Aldric")["matches"]) == ["elder", "ship"]


def test_an_ambiguous_reference_has_no_id_and_joins_nothing(build):
    world = build(NAMESAKES)
    (fact,) = world.call("find_facts", subject="Bo")["facts"]
    assert (fact["object"], fact["object_id"]) == ("Aldric", None)
    assert world.call("find_path", source="Bo", target="Cy")["found"] is False


def test_lookup_forgives_typos_and_filters_by_type(build):
    world = build(REALM)
    assert world.call("lookup", query="herron")["matches"] == [
        {"id": "ann", "name": "Ánn Marsh", "type": "NPC"}
    ]
    assert ids(world.call("lookup", query="mar", type="Person")["matches"]) == ["ann"]
    assert world.call("lookup", query="marsh", type="Location")["matches"] == []


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"type": "person"}, ["ann", "bo"]),
        ({"type": "Spell"}, []),
        ({"type": "Person", "at_time": 20}, ["ann"]),
        ({"within": "Vale"}, ["ann", "mill"]),
        ({"within": "Vale", "at_time": 60}, ["mill"]),
        ({"where": {"level": 1}}, ["ann"]),
        ({"where": {"level": [1, -1]}}, ["ann", "bo"]),
        ({"where": {"level": True}}, []),
        ({"where": {"sworn": True, "Title": "knight"}}, ["ann"]),
        ({"where": {"title": "Knight"}, "at_time": 20}, []),
        ({"where": {"born": "between 40 and 60"}}, ["bo"]),
        ({"where": {"died": "unknown"}}, ["bo"]),
        ({"where": {"founded": 35}}, ["watch"]),
        ({"where": {"FOUNDED": "Watch"}}, ["ann"]),
        ({"where": {"contains": "Mill"}}, ["vale"]),
    ],
)
def test_find_entities(build, filters, expected):
    found = build(REALM).call("find_entities", **filters)
    assert (ids(found["entities"]), found["total"]) == (expected, len(expected))


@pytest.mark.parametrize(
    ("filters", "meant"), [({"type": "Persn"}, "Person"), ({"where": {"levl": 1}}, "level")]
)
def test_a_misspelt_filter_is_refused(build, filters, meant):
    with pytest.raises(LoreError, match=f'did you mean "{meant}"'):
        build(REALM).call("find_entities", **filters)


def test_search_finds_any_form_of_a_word_and_cites_it(build):
    (hit,) = build(REALM).call("search_lore", query="Who is keeping the smithy?")["hits"]
    assert (hit["id"], hit["text"], hit["sources"]) == (
        "ann",
        "Keeps bees behind the smithy.",
        ["world.yaml:13"],
    )


def test_search_ranks_a_name_above_a_mention_and_leaves_out_the_unborn(build):
    world = build(REALM)
    assert ids(world.call("search_lore", query="heron")["hits"]) == ["ann", "bo"]
    assert ids(world.call("search_lore", query="bees", at_time=20)["hits"]) == ["ann"]


def test_search_shows_the_part_of_a_long_text_that_matches(build):
    world = build(f"entities: [{{name: Tome, summary: {'dust ' * 900}wyvern{' dust' * 900}}}]")
    (hit,) = world.call("search_lore", query="wyverns")["hits"]
    assert "wyvern" in hit["text"]
    assert len(hit["text"]) < 500
