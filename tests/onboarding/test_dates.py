"""Dates as vaults write them, after `lore init` alone."""

import pytest

from tests.onboarding.harbour import CALENDAR, calendar, event, players, timeline
from tests.onboarding.test_proposals import note, properties, types

PLACES = {"Places/Eelby.md": "A village.", "Places/Carrow.md": "A land."}


def test_labels_that_the_calendar_lacks_name_its_count(start):
    people = {
        "People/Bram.md": note(born="770 AF", died="3rd of Reap, 811 AF"),
        "People/Ur.md": note(born="40 BF"),
    }
    desk = start(calendar(event("Thaw Fair", 0, 0, 2), event("Old Flood", -41, 0, 1)) | people)
    assert desk.report["warnings"] == []
    assert properties(desk, "Bram") == {"born": "af.year_770", "died": "af.year_811.month_3.day_3"}
    assert [name for _, name in timeline(desk)] == ["Old Flood", "Ur", "Thaw Fair", "Bram", "Bram"]
    assert desk.call("state_at", entity="Bram", at_time="Age of Oars")["exists"] is False


def test_labels_are_found_in_timelines_and_coins_are_none(start):
    history = "- 12 BF: Eelby is dug.\n- 30 AF: It floods.\n## Wares\n- 5 GP: rope\n- 9 GP: a net"
    desk = start(calendar() | {"Eelby.md": history})
    assert [date for date, _ in timeline(desk)] == ["bf.year_12", "af.year_30"]


def test_an_infobox_gives_a_day(start):
    desk = start(calendar() | {"Places/Eelby.md": "> [!infobox]\n> **Founded** | 2 Thaw, AF 412\n> ---|---"})
    assert properties(desk, "Eelby")["founded"] == "af.year_412.month_1.day_2"


@pytest.mark.parametrize("path", ["Events/Quay Fire.md", "Events/Quay Fire", "Moved/Quay Fire.md"])
def test_a_calendars_event_dates_its_note(start, path):
    desk = start(calendar(event("The fire", 801, 2, 3, note=path)) | {"Events/Quay Fire.md": "It burned."})
    (row,) = desk.call("timeline")["events"]
    assert (row["date"], row["subject"]) == ("absolute.year_801.month_3.day_3", "Quay Fire")
    file, line = row["sources"][0].split(":")[:2]
    assert "The fire" in (desk.root / file).read_text().split("\n")[int(line) - 1]


def test_events_without_notes(start):
    war = event("Eel War", 790, 0, 1, end={"year": 791, "month": 3, "day": 2}, description="Over [[Eelby]].")
    feasts = event("Lamp Night", None, 1, 3, category="2"), event("Net Day", [None, None], 0, 9)
    desk = start(calendar(war, *feasts, {"name": 7}, "odd") | PLACES)
    assert timeline(desk) == [("year_790.month_1.day_1", "Eel War"), ("year_791.month_4.day_2", "Eel War")]
    assert timeline(desk, "Eelby") == timeline(desk)[:1]
    assert (types(desk)["Eel War"], types(desk)["Net Day"]) == ("Event", "Festival")
    assert properties(desk, "Lamp Night") == {"yearly": "3 Bloom", "category": "Feasts"}
    assert desk.report["open_findings"] == {"error": 0, "warning": 0}


def test_an_event_in_a_persons_note_is_not_their_birth(start):
    desk = start(calendar(event("Pim sails", 801, 0, 1, note="People/Pim.md")) | {"People/Pim.md": "Rows."})
    assert (timeline(desk, "Pim"), properties(desk, "Pim")) == ([("year_801.month_1.day_1", "Pim sails")], {})


def test_events_are_as_secret_as_their_notes_and_follow_them(start):
    events = [
        event("Canary to come", 900, 0, 1),
        event("Canary of the GM", 800, 0, 1, category="1"),
        event("Canary in a secret note", 800, 0, 1, note="Private/Plot.md"),
        event("Canary in a lost note", 800, 0, 1, note="Gone.md"),
        event("Canary from within a note", 800, 0, 1, note="Places/Eelby.md", auto=True),
        event("Fair", 805, 0, 1, description="Fun. %%Canary%%"),
        event("Rout", 806, 0, 1, note="Rout.md"),
    ]
    desk = start(calendar(*events) | PLACES | {"Private/Plot.md": "Hush.", "Rout.md": "Lost."})
    assert (len(timeline(desk)), [name for _, name in timeline(players(desk))]) == (7, ["Fair", "Rout"])
    assert "Canary" not in str(players(desk).call("search_lore", query="canary fair")["hits"])
    desk.write({"Rout.md": note(id="rout_of_orr", secret=True)})
    assert [name for _, name in timeline(players(desk))] == ["Fair"]
    assert timeline(desk, "rout_of_orr") == [("year_806.month_1.day_1", "Rout")]
    desk.write(calendar(events[-2]))
    assert [name for _, name in timeline(desk)] == ["Fair"]
    assert (desk.world.ingest()["read"], CALENDAR in desk.report["read"]) == ([], True)


def test_a_date_on_any_note(start):
    notes = {
        "Laws/Salt Act.md": note(date=640),
        "People/Pim.md": note(date="3 Bloom 800"),
        "Omen.md": note("The dam bursts.", **{"fc-date": 900}),
        "Events/Rout.md": note(date="2024-03-02", **{"fc-date": "0801-02-08"}),
        "Festivals/Lamp Night.md": note(date="3rd of Bloom"),
        "Events/790 - The flood.md": "Wet.",
        "Events/03 - The siege.md": "Long.",
        "Musings.md": note(date="2024-03-02"),
    }
    desk = start(calendar() | notes)
    assert desk.report["warnings"] == []
    assert [name for _, name in timeline(desk)] == ["Salt Act", "790 - The flood", "Pim", "Rout", "Omen"]
    assert properties(desk, "Lamp Night") == {"yearly": "3 Bloom"}
    assert desk.call("state_at", entity="Pim", at_time="790")["exists"] is None
    assert players(desk).call("search_lore", query="dam")["hits"] == []


@pytest.mark.parametrize(
    ("written", "date", "line"),
    [
        ("| Year | Event |\n|---|---|\n| 412 | [[Eelby\\|It]] is founded by [[Carrow]] |", "year_412", 3),
        ("What | When\n:--|--:\n[[Eelby]] is founded | c. 12", "about year_12", 3),
        ("- **500**: [[Eelby]] floods", "year_500", 1),
        ("## History\n* 12 — Eelby floods", "year_12", 2),
        ("## History\n- 790 - 801: War over Eelby", "between year_790 and year_801", 2),
        ("Intro.\n\n**2 Thaw 600** Eelby floods", "year_600.month_1.day_2", 3),
        (
            "## History\n### Masks (\u2013100 \u2013 \u201362)\nEelby floods",
            "between year_-100 and year_-62",
            3,
        ),
        ("## 812\n### 4 Bloom\nEelby floods", "year_812.month_2.day_4", 3),
        ("## The flood (4 Bloom 812)\nEelby floods", "year_812.month_2.day_4", 2),
        (
            "```timeline\n[line-3]\n+ 2 Thaw 600\n+ The founding of [[Eelby]]\n+ Text\n```",
            "year_600.month_1.day_2",
            3,
        ),
        ("> ```timeline-labeled\n> date: 60\n> title: Eelby floods\n> ```", "year_60", 2),
        ("```chronos\n- [600-01-02] #red Eelby floods | Badly\n```", "year_600.month_1.day_2", 2),
        ("```mermaid\ntimeline\n  title Wet\n  60 : Eelby floods\n```", "year_60", 4),
        ("<span data-date='600-01-02' data-name='Eelby floods'></span>", "year_600.month_1.day_2", 1),
    ],
)
def test_a_dated_entry_is_in_the_timeline_of_what_it_mentions(start, written, date, line):
    desk = start(calendar() | PLACES | {"Lore.md": written})
    (row,) = desk.call("timeline", entity="Eelby")["events"]
    assert (row["date"].replace("absolute.", ""), row["sources"][0].split(":")[:2]) == (
        date,
        ["Lore.md", str(line)],
    )
    assert desk.call("timeline")["events"] == [row]
    assert (properties(desk, "Carrow"), desk.call("find_facts")["facts"], desk.report["warnings"]) == (
        {},
        [],
        [],
    )


def test_other_numbers_are_no_dates(start):
    numbers = """
- 1: [[Eelby]] guards appear
- 500: [[Eelby]]
- 3 days ago: rain
- 10:30 - bells
## Random events
- 12: a storm
## Prices
- 500: [[Eelby]] sells a boat
## 3 - The Siege
Long.

| d20 | Event |
|---|---|
| 12 | Fog |

| Date | Session |
|---|---|
| 2024-01-02 | The first |

```timeline
canary;query
```
"""
    desk = start(calendar() | PLACES | {"Lore.md": numbers})
    assert timeline(desk) == []
    assert desk.call("search_lore", query="canary")["hits"] == []


def test_the_future_and_the_secret_change_nothing_for_players(start):
    def history(*hidden):
        row, item, section, block = hidden or [""] * 4
        return (
            f"Old.\n\n| Year | Event |\n|---|---|\n{row}| 412 | Dug |\n| long ago | Mud |\n\n"
            f"- 500: Wet\n  - Very\n{item}- Also damp\n\n{section}"
            f"## Annals\n```timeline\n+ 600\n+ Built\n+ High\n{block}```"
        )

    def answers():
        calls = [
            ("timeline", {}),
            ("entity_context", {"name": "History"}),
            ("search_lore", {"query": "dam mud"}),
        ]
        return [players(desk).call(tool, **arguments) for tool, arguments in calls]

    desk = start(calendar() | {"History.md": history(), "Private/Moth.md": "A spy."})
    before = answers()
    hidden = (
        "| 900 | The dam bursts |\n| 413 | [[Moth]] digs a dam |\n",
        "- 901: The dam\n  - bursts\n",
        "## GM notes\n- 700: A dam\n## 2 Thaw 902\nNo dam.\n\nruler:: [[Eel]]\n\nstate:: wet\n",
        "+ 903\n+ Dam\n+ Gone\n",
    )
    desk.write({"History.md": history(*hidden)})
    assert (answers(), len(before[0]["events"]), len(timeline(desk))) == (before, 3, 11)


def test_an_event_is_in_the_timeline_of_those_it_tells_of(start):
    joining = note("", date=790, description="[[Gil]] joins [[Tidewatch]]")
    desk = start(calendar() | {"Events/790 - Gil joins.md": joining, "People/Gil.md": "", "Tidewatch.md": ""})
    assert timeline(desk, "Gil") == [("year_790", "790 - Gil joins")]


@pytest.mark.parametrize(
    "entry",
    [
        "- 3 Reap 900: He falls (title:: Canary)",
        "## 3 Reap 900\ntype:: Deity\n\naliases:: Canary",
        "- 3 Reap 900: He falls #deity #dead #canary",
        "- 3 Reap 900: He falls (status:: dead)",
    ],
)
def test_an_entry_that_is_still_to_come_says_nothing_of_its_note(start, entry):
    desk = start(calendar() | {"People/Pim.md": entry, "Gods/Sull.md": "#deity"})
    seen = players(desk).call("entity_context", name="Pim")
    assert (seen["type"], seen["aliases"], seen["properties"]) == ("Person", [], {})


def test_what_a_path_implies_is_not_dated_by_an_entry_on_the_first_line(start):
    entry = "- 3 Reap 900: It ends"
    files = {"Quests/Completed/Hunt.md": entry, "Places/Orr/Orr.md": "", "Places/Orr/Eelby.md": entry}
    seen = players(start(calendar() | files))
    assert seen.call("find_entities", where={"status": "Done"})["total"] == 1
    assert seen.call("find_entities", within="Orr")["total"] == 1


def test_numbered_headings_make_no_era(start):
    desk = start({"Places/Crypt.md": "## ROOM 1\nBones.\n## ROOM 2\nDust."})
    assert timeline(desk) == []
