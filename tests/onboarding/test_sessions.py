"""Game sessions, after `lore init` alone."""

import subprocess
import sys

import pytest
import yaml

from tests.onboarding.harbour import calendar, players, timeline
from tests.onboarding.test_proposals import facts, note, properties, types
from tests.story.outlines import outline_of


def addresses(desk):
    outline = outline_of(desk)
    return [outline.address([scene]) for scene in outline.scenes]


@pytest.mark.parametrize(
    ("path", "keys", "number"),
    [
        ("Session Journals/Session 7.md", {}, 7),
        ("Session 10 notes.md", {"fc-category": "Sessions"}, 10),
        ("Act 1/Salt - 2.md", {"file": "session", "campaign": "Salt"}, 2),
        ("Session-3.md", {"tags": ["Session", "battle"]}, 3),
        ("Sessions/7a The Siege of Orr.md", {}, "7a"),
        ("Journal/S04.md", {}, 4),
        ("Log/2024-07-27.md", {"chapter": 1, "sessionNum": "021"}, 21),
    ],
)
def test_a_session_is_known_by_any_sign(start, path, keys, number):
    desk = start(
        {
            path: note(**keys),
            "People/Pim.md": note(tags="session/7"),
            "Encounters/Rats.md": note(sessionNum=7),
        }
    )
    (session,) = desk.call("find_entities", type="Session")["entities"]
    assert (session["type"], properties(desk, session["id"])["number"]) == ("Session", number)
    assert (addresses(desk), desk.report["warnings"]) == ([f"session {number}"], [])


def test_sessions_go_by_their_numbers_wherever_they_lie(start):
    paths = [
        "Session 10 notes",
        "Sessions/Session 7a",
        "Sessions/Session 7",
        "Old/Session 2",
        "Sessions/Index",
    ]
    desk = start({f"{path}.md": note() for path in paths})
    assert addresses(desk) == ["session 2", "session 7", "session 7a", "session 10"]
    desk.write({"Sessions/The wedding.md": note(session=11)})
    assert (addresses(desk)[-1], types(desk)["Index"]) == ("session 11", None)


@pytest.mark.parametrize("form", ["Campaigns/{}/Sessions/Session 1.md", "Logs/{} - Session 1.md"])
def test_each_campaign_has_its_own_sessions_and_party(start, form):
    files = {form.format(name): note() for name in ("Salt", "Embers")}
    files |= {"PCs/Ash.md": note(campaign="Salt"), "PCs/Bo.md": note(campaign="Embers")}
    desk = start(files | {"Lanterns.md": note(type="party", campaign="Embers")})
    found = yaml.safe_load(desk.proposal.text)["sessions"]
    assert {one["story"]: one["party"] for one in found} == {
        "Embers": "Lanterns",
        "Salt": "The party of Salt",
    }
    assert sorted(addresses(desk)) == ["Embers, session 1", "Salt, session 1"]
    assert desk.call("find_entities", type="Session", where={"campaign": "Salt"})["total"] == 1
    assert {"Ash MEMBER_OF The party of Salt", "Bo MEMBER_OF Lanterns"} <= facts(desk)


CAMPAIGN = calendar() | {
    "Sessions/Session 7.md": note(
        "| Previous | Next |\n|---|---|\n| [[Session 6]] | [[Session 12 Plan]] |\n\nWe set out.\n"
        "## 4 Bloom 812\n[[Pim]] rows us over.\n## 6 Bloom 812\nWe find the cave.\n## GM notes\nA canary.",
        date="2024-03-02",
        location=["[[Eelby]]", "[[Orr]]"],
    ),
    "Sessions/Session 10 - Ferry.md": note(
        "« [[Session 7]] | [[Session 12 Plan]] »\n\nWe pay [[Pim]].", **{"fc-date": "0812-02-08"}
    ),
    "Sessions/Session 12 Plan.md": note("[[Pim]] drowns with a canary.", **{"fc-date": 900}),
    "People/Pim.md": "Rows.\n## [[Session 7#4 Bloom 812|4 Bloom 812]]\nSold us a map.",
    "Places/Eelby.md": "As in [[Session 10]].",
    "PCs/Ash.md": "A fighter.",
}


def test_a_session_is_an_event_with_its_days(start):
    desk = start(CAMPAIGN)
    assert desk.report["warnings"] == []
    seventh = properties(desk, "Session 7")
    assert (seventh["started_at"], seventh["ended_at"]) == (
        "absolute.year_812.month_2.day_4",
        "absolute.year_812.month_2.day_6",
    )
    assert properties(desk, "Session 10")["started_at"] == "absolute.year_812.month_2.day_8"
    assert "Session 7 OCCURS_IN Eelby" in facts(desk)
    assert ("year_812.month_2.day_6", "We find the cave.") in timeline(desk)
    (sold,) = (
        one for one in desk.call("timeline", entity="Pim")["events"] if one.get("text") == "Sold us a map."
    )
    assert (sold["date"], sold["session"]) == ("absolute.year_812.month_2.day_4", "Session 7")
    assert desk.call("entity_context", name="Eelby")["passages"][0]["mentions"] == ["session_10_ferry"]


def test_a_plan_is_the_authors_and_hides_nothing_else(start):
    desk = start(CAMPAIGN)
    seen = players(desk)
    assert [one["name"] for one in seen.call("find_entities", type="Session")["entities"]] == [
        "Session 10 - Ferry",
        "Session 7",
    ]
    hits = str(seen.call("search_lore", query="canary set out previous")["hits"])
    assert [word in hits for word in ("We set out.", "canary", "Previous")] == [True, False, False]
    assert "session 12" not in str(timeline(desk)).lower()


def test_a_plan_takes_no_id_from_its_session(start):
    desk = start({"A Prep/Prep/Session 1.md": "Maybe.", "Sessions/Session 1.md": "Played."})
    assert [one["id"] for one in players(desk).call("find_entities")["entities"]] == ["session_1"]


def test_one_note_may_hold_every_session(start):
    desk = start({"Campaign Log.md": "## Session 1\nWe met.\n## Session 2\nWe fought."})
    assert addresses(desk) == ["session 1", "session 2"]


def test_a_stale_calendar_is_moved_on_to_the_last_session_played(start):
    dated = {"Session 1": "3 Thaw 900", "Session 2": "4 Thaw 900", "Session 3 Prep": "5 Thaw 900"}
    desk = start(calendar() | {f"{name}.md": note(**{"fc-date": date}) for name, date in dated.items()})
    assert yaml.safe_load(desk.proposal.text)["calendar"]["now"] == "absolute.year_900.month_1.day_4"


@pytest.mark.long
def test_a_game_masters_questions(start):
    desk = start(CAMPAIGN | {"Sessions/Session 4.md": "We left [[Eelby]]."})
    ash, told = (
        desk.world.viewed_as(character="Ash"),
        ["We set out.", "Pim rows us over.", "We find the cave."],
    )
    assert [one["text"] for one in ash.call("recap", scene="session 7")["text"]] == told
    assert [
        one["text"] for one in ash.call("search_lore", query="What happened in session 7?")["hits"]
    ] == told
    assert [one["text"] for one in ash.call("entity_context", name="Session 7")["passages"]] == told
    last = desk.call("list_scenes", entity="Pim")["scenes"][-1]
    assert (last["scene"], last["when"], last["passage"]) == ("session 10", "0812-02-08", "We pay Pim.")
    rowed = [one.get("session") for one in ash.call("timeline")["events"] if one.get("text") == told[1]]
    assert rowed == ["session 7"]
    for earlier in ({"character": "Ash", "at": "session 4"}, {"upto": "session 4"}):
        hits = str(desk.world.viewed_as(**earlier).call("search_lore", query="left cave map")["hits"])
        assert [words in hits for words in ("We left", "the cave", "a map")] == [True, False, False]


@pytest.mark.long
def test_a_players_wiki_up_to_a_session(start, tmp_path):
    desk = start(CAMPAIGN | {"Sessions/Session 4.md": "# Session 4\n## Recap\nWe left."})
    command = ["export", "--format", "site", "--upto", "session 4", "--out", str(tmp_path / "site")]
    subprocess.run(
        [sys.executable, "-m", "lore_engine", *command], cwd=desk.root, check=True, capture_output=True
    )
    site = "".join(page.read_text(encoding="utf-8") for page in (tmp_path / "site").rglob("*.html"))
    assert [words in site for words in ("We left.", "Pim", "Session 7", "canary")] == [
        True,
        False,
        False,
        False,
    ]


def test_a_sessions_day_that_is_still_to_come_is_not_shown(start):
    later = "\n## 27 Frost 812\nThe dam bursts.\n\nloot:: Canary"
    desk = start(
        CAMPAIGN | {"Sessions/Session 11.md": f"## 8 Bloom 812\nWe rest.\n## 9 Bloom 812\nWe go.{later}"}
    )
    assert desk.call("list_scenes")["scenes"][2]["when"] == "between 8 Bloom 812 and 27 Frost 812"
    for seen in (players(desk), desk.world.viewed_as(character="Ash")):
        assert seen.call("list_scenes")["scenes"][2]["when"] == "between 8 Bloom 812 and 9 Bloom 812"
        answers = [
            seen.call("timeline"),
            seen.call("entity_context", name="Session 11"),
            seen.call("recap", scene="session 11", upto="session 11"),
        ]
        assert not any(word in str(answers) for word in ("Frost", "day_27", "dam ", "Canary"))


@pytest.mark.parametrize(
    ("at", "told"),
    [("session 7", ["rows", "cave"]), ("session 10", ["rows", "cave", "pay"]), ("5 Bloom 812", ["rows"])],
)
def test_the_party_knows_a_dated_session_by_its_end(start, at, told):
    ash = start(CAMPAIGN).world.viewed_as(character="Ash", at=at)
    hits = str(ash.call("search_lore", query="rows cave pay")["hits"])
    assert [word for word in ("rows", "cave", "pay") if f" {word}" in hits] == told


@pytest.mark.parametrize("key", ["fc-date", "date", "when"])
def test_a_session_that_is_dated_after_now_is_the_authors(desk, key):
    desk.write(
        {
            "lore.yaml": "calendar: {now: year_410}\nsessions: ['Sessions/**']",
            "Sessions/Session 1.md": note("We met a heron.", **{key: "year_400"}),
            "Sessions/Session 2.md": note("We met a canary.", **{key: "year_420"}),
        }
    )
    hits = desk.world.viewed_as(tier="public").call("search_lore", query="met")["hits"]
    assert [hit["text"] for hit in hits] == ["We met a heron."]
    assert [one["when"] for one in desk.call("list_scenes")["scenes"]] == ["year_400", "year_420"]


def test_plans_of_every_kind_are_the_authors(start):
    plans = {
        "Sessions/Session 1.md": "We met.\n## Next time\nA canary.",
        "Sessions/Session 2 (draft).md": "A canary.",
        "Sessions/Session 3 Outline.md": "A canary.",
        "Sessions/Session 4.md": note("A canary.", status="Not started"),
        "Sessions/Session 5.md": note("A canary.", completed=False),
        "Campaign Plans/Arc Two.md": "A canary.",
    }
    hits = players(start(plans)).call("search_lore", query="met canary")["hits"]
    assert [one["text"] for one in hits] == ["We met."]
