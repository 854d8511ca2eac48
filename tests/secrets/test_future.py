"""What is still to come is hidden from tiers and characters, and the author is told how much."""

import json

import pytest

from lore_engine import World
from lore_engine.export.registry import EXPORTERS
from tests.cli.conftest import lore  # noqa: F401

# ruff: noqa: F811

NOW = "calendar: {now: 100}"
PLANS = """
entities:
  - {name: Tam, type: Person, born: 5}
  - {name: Ann, type: Person, born: 10, died: 120, title: [{value: Dowager, valid_from: 110}]}
  - {name: Bob, type: Person, born: 60}
  - {name: Heirling, type: Person, born: 115}
  - {name: Mole, type: Person, secret: {tier: public, since: 130}}
  - {name: Vex, type: Person, born: 140, secret: true}
facts:
  - {subject: Bob, relation: KILLED, object: Ann, at: 120}
  - {subject: Ann, relation: RULED, object: Harbour, valid_from: 50, valid_until: 117}
"""
SPOILERS = ("killed", "dowager", "heirling", "mole", "117", "120", "usurp")


@pytest.fixture
def planned(build):
    return build(PLANS, NOW, Bob_md="Bob mends nets.\n\n## Later\n\n[[Heirling]] usurps him.")


def told(text):
    return [word for word in SPOILERS if word in text.lower()]


def test_a_tier_stops_at_now_in_tools(planned):
    def answers(world):
        calls = [("find_facts", {}), ("find_entities", {}), ("timeline", {})]
        calls += [("entity_context", {"name": name}) for name in ("Ann", "Bob")]
        return json.dumps([world.call(tool, **arguments) for tool, arguments in calls])

    players = answers(planned.world.viewed_as(tier="noble"))
    assert told(players) == []
    assert "RULED" in players
    planned.call("set_now", time="135")
    assert told(answers(planned.world.viewed_as(tier="noble"))) == list(SPOILERS)


def test_without_a_now_nothing_is_to_come(build):
    assert "KILLED" in json.dumps(build(PLANS).world.viewed_as(tier="public").call("find_facts"))


@pytest.mark.long
def test_a_tier_cannot_look_ahead_through_a_character(planned):
    answer = planned.world.viewed_as(tier="public").call(
        "query_as_npc", npc_name="Tam", question="What became of Ann?", at_time="125"
    )
    assert "Ann" in json.dumps(answer)
    assert told(json.dumps(answer)) == []


@pytest.mark.parametrize("kind", EXPORTERS)
def test_a_tiers_export_stops_at_now_and_says_so(lore, planned, tmp_path, kind):
    out = tmp_path / "out"
    outcome = lore("export", "--world", planned.root, "--format", kind, "--tier", "public", "--out", out)
    files = [path for path in [out, *out.rglob("*")] if path.is_file() and "static" not in path.parts]
    text = "".join(path.read_text() for path in files if path.suffix != ".svg")
    assert "Harbour" in text
    # The pictures of a site have numbers of their own.
    assert [word for word in told(text) if kind != "site" or not word.isdigit()] == []
    assert "to come" not in text
    tally = "end dates: 1, entities: 2, facts: 1, other details: 3, passages: 1"
    assert f"Left out, as still to come after now, year_100 ({tally})" in outcome.err


def test_only_what_lies_ahead_is_told_of(lore, planned):
    def notes(*viewer):
        options = ("--world", planned.root, "--format", "graphml", "--dry-run", "--json")
        return lore("export", *options, *viewer).json["notes"]

    assert notes("--author") == []
    assert "still to come for tam at year_55 (" in notes("--as", "Tam", "--at", "55")[0]
    assert "hidden from players: 5 of 9 dates" in lore("ingest", "--world", planned.root).out
    planned.call("set_now", time="150")
    assert notes("--tier", "public") == []
    assert "to come" not in lore("ingest", "--world", planned.root).out


def knows_the_end(desk, name, key, character="Tam", **viewer):
    return f'"{key}"' in json.dumps(
        desk.world.viewed_as(character, **viewer).call("entity_context", name=name)
    )


@pytest.mark.parametrize(
    ("ending", "sign"),
    [
        (
            "died: unknown",
            "{subject: Ann, relation: RULED, object: Harbour, valid_from: 50, valid_until: 60}",
        ),
        (
            "died: unknown",
            "{subject: Ann, relation: RULED, object: Harbour, valid_from: 15, valid_until: 60}",
        ),
        ("died: after 12", "{subject: Ann, relation: WROTE, object: Almanac, at: 60}"),
        ("died: unknown", "{subject: Ann, relation: PARENT_OF, object: Bob}"),
        ("dissolved: unknown", "{subject: Tam, relation: MEMBER_OF, object: Ann, valid_from: 60}"),
        ("destroyed: unknown", "{subject: Tam, relation: LIVES_IN, object: Ann, valid_until: 60}"),
        ("ended_at: unknown", "{subject: Tam, relation: FOUGHT_IN, object: Ann, at: 60}"),
    ],
)
def test_an_undated_end_waits_for_the_last_sign_of_life(build, ending, sign):
    cast = f"[{{name: Tam, born: 5}}, {{name: Bob, born: 60}}, {{name: Ann, born: 10, {ending}}}]"
    desk, key = build(f"entities: {cast}\nfacts: [{sign}]", NOW), ending.partition(":")[0]
    known = [knows_the_end(desk, "Ann", key, at=year) for year in ("20", "59", "60", "100")]
    assert known == [False, False, True, True]


def test_an_undated_end_is_hidden_from_a_tier_while_signs_of_life_lie_ahead(build):
    lore = "entities: [{name: Ann, died: unknown, title: [{value: Queen, valid_from: 110}]}]"
    desk = build(lore, NOW)
    assert not knows_the_end(desk, "Ann", "died", None, tier="public")
    desk.call("set_now", time="111")
    assert knows_the_end(desk, "Ann", "died", None, tier="public")


@pytest.mark.parametrize(
    "fact",
    [
        "{subject: Ann, relation: RULED, object: Harbour, at: 60, secret: true}",
        "{subject: Ann, relation: MEMBER_OF, object: Coven, at: 60}",
        "{subject: The Wraith, relation: RULED, object: Harbour, at: 60}",
        "{subject: Ann, relation: BURIED_IN, object: Harbour, at: 60}",
    ],
)
def test_a_secret_or_a_burial_is_no_sign_of_life(build, fact):
    ann = "{name: Ann, died: unknown, aliases: [{value: The Wraith, secret: true}]}"
    desk = build(f"entities: [Tam, {ann}, {{name: Coven, secret: true}}]\nfacts: [{fact}]", NOW)
    assert knows_the_end(desk, "Ann", "died", at="20")


def calendar_vault(root, years):
    """Its calendar says that it is the year 100, and each of its notes is founded in one of these years."""
    months = [{"name": name, "type": "month", "length": 30} for name in ("Sowing", "Reaping")]
    calendar = {"name": "Own", "static": {"months": months}, "current": {"year": 100, "month": 0, "day": 1}}
    root.mkdir()
    (root / "calendar.json").write_text(json.dumps(calendar))
    for number, year in enumerate(years):
        (root / f"Hall {number}.md").write_text(f"---\nfounded: 3 Reaping {year}\n---\n")
    return root


def players_entities(root):
    with World.open(root) as world:
        return world.viewed_as(tier="public").call("find_entities")["total"]


def test_init_replaces_a_stale_date_and_still_hides_the_year_in_play(lore, tmp_path):
    root = calendar_vault(tmp_path / "vault", [*range(200, 400, 10), *[412] * 6, 450, 900])
    assert "looks stale, so `now` is year_411." in lore("init", root).out
    assert "8 of 28 dates" in lore("ingest", "--world", root).out
    assert players_entities(root) == 20


@pytest.mark.parametrize("years", [[*range(101, 115), *[115] * 6], [900] * 6, range(200, 400, 10)])
def test_dates_that_may_be_plans_stay_hidden_and_the_file_is_named(lore, tmp_path, years):
    root = calendar_vault(tmp_path / "vault", [50, *years])
    assert "Players see none of those" in lore("init", root).out
    assert "the current date in calendar.json" in lore("ingest", "--world", root).out
    exported = lore("export", "--world", root, "--format", "site", "--tier", "public", "--dry-run")
    assert f"entities: {len(years)}," in exported.err
    assert "the current date in calendar.json" in exported.err
    assert players_entities(root) == 1
