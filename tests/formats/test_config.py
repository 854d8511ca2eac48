import pytest


@pytest.mark.parametrize(
    "config",
    [
        "settings: [earth, mars]",
        "settings: [{id: earth}, {id: mars, calendar: gregorian}]",
        "settings:\n  earth:\n  mars: {name: Mars}",
        "setting: earth\nsettings: [mars]\ncalendar:\nignore:",
        "_shared: &both gregorian\nsettings: {earth: {calendar: *both}, mars: {calendar: *both}}",
    ],
)
def test_each_way_to_list_settings(build, config):
    world = build("setting_id: Mars\nentities: [Dejah]", config)
    assert [setting["id"] for setting in world.call("list_worlds")["worlds"]] == ["earth", "mars"]
    assert world.call("entity_context", name="Dejah", setting="mars")["found"]
    assert not world.call("entity_context", name="Dejah")["found"]


def test_ignored_files_are_not_read_and_take_their_claims_along(desk):
    names = ["a.csv", "Drafts/b.csv", "old/c.csv", "old/keep.csv", ".trash/d.csv", "~$a.csv"]
    desk.write({name: f"name\n{name}" for name in names})
    report = desk.write({"lore.yaml": "ignore: [Drafts/, 'old/*', '!old/keep.csv']"})
    assert report["removed"] == ["Drafts/b.csv", "old/c.csv"]
    assert [entity["name"] for entity in desk.call("find_entities")["entities"]] == ["a.csv", "old/keep.csv"]


def test_a_world_adds_types_relations_and_tiers(build, facts):
    world = build(
        """
        entities: [{name: Gull, type: starship, secret: bridge_crew}]
        facts: [{subject: Gull, relation: CAPTAINED_BY, object: Ann}]
        """,
        """
        tiers: [[crew, [bridge crew, officers], mythic]]
        ontology:
          types: {Starship: {is_a: Vehicle}}
          relations: {CAPTAIN_OF: {from: Person, to: Starship, inverse: CAPTAINED_BY}}
        """,
    )
    assert [entity["type"] for entity in world.call("find_entities", type="Item")["entities"]] == ["Starship"]
    assert facts(relation="CAPTAIN_OF") == [("Ann", "CAPTAIN_OF", "Gull")]


@pytest.mark.parametrize(
    ("config", "line", "cause"),
    [
        ("setting: a\ncalender: gregorian", 2, 'did you mean "calendar"'),
        ("calendar:\n  months:\n    - {name: A, days: 30}\n    - {name: B, days: many}", 4, "a whole number"),
        ("calendar:\n  year_zero: false\n  now: soon", 3, '"soon"'),
        ("settings:\n  a:\n  b:\n    calendar: julian", 4, 'unknown calendar "julian"'),
        ("settings:\n  - a\n  - A", 3, "declared twice"),
        ("ontology:\n  types:\n    Ship: {is_a: Vehical}", 3, 'did you mean "Vehicle"'),
        ("ontology:\n  relations:\n    SAILS: {form: Person}", 3, 'did you mean "from"'),
        ("tiers: [crew]", 1, "each item of `tiers` must be a list"),
        ("tiers: [[mythic, noble]]", 1, "above itself"),
        ("ignore:\n  - Drafts/\n  - '[z-a]'", 3, "not a .gitignore pattern"),
        ("ignore:\n  - *.csv", 2, "put quotes around"),
        ("setting: a\n---\nsetting: b", 3, "second document"),
        ("- a", 1, "the file must be"),
    ],
)
def test_a_mistake_names_its_line(refused, config, line, cause):
    (error,) = refused("lore.yaml", config)
    assert error.startswith(f"lore.yaml:{line}: ")
    assert cause in error


def test_the_last_good_config_serves_while_the_file_is_broken(build, properties):
    world = build(config="calendar: gregorian")
    report = world.write({"lore.yaml": "calendar: julian\nignor: []", "a.csv": "name,born\nAnn,5 Jun 1970"})
    assert [error[:11] for error in report["errors"]] == ["lore.yaml:1", "lore.yaml:2"]
    assert properties("Ann") == {"born": "year_1970.month_6.day_5"}
