import pytest

from tests.onboarding.harbour import calendar, players
from tests.onboarding.test_proposals import note, properties


def having(asked, **arguments):
    return [one["name"] for one in asked.call("find_entities", **arguments)["entities"]]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("People/Bram.md", note(status="Dead")),
        ("People/Bram.md", note(condition="Deceased")),
        ("People/Bram.md", note(alive=False)),
        ("People/Bram.md", note(tags=["dead"])),
        ("People/Bram.md", "#status/deceased"),
        ("People/Bram.md", "**Status:** Dead"),
        ("People/Dead/Bram.md", note()),
        ("People/Bram.md", note(died=800)),
    ],
)
def test_the_dead_can_be_asked_for(start, path, text):
    desk = start(calendar() | {path: text, "People/Pim.md": note(status="Alive")})
    assert (
        having(desk, where={"status": "Dead"})
        == having(desk, where={"status": "dead"}, at_time="current")
        == ["Bram"]
    )
    assert having(desk, at_time="current") == having(desk, where={"status": "alive"}) == ["Pim"]
    assert [
        desk.call("state_at", entity="Bram", at_time=at)["exists"] is False for at in ("700", "current")
    ] == [
        False,
        True,
    ]


def test_a_secret_death_stays_secret(start):
    notes = {"People/Bram.md": "Well.\n## GM notes\n#dead\n\nstatus:: Dead", "People/Odo.md": "#dead"}
    desk = start(calendar() | notes)
    assert having(desk, where={"status": "dead"}) == ["Bram", "Odo"]
    assert having(players(desk), where={"status": "dead"}) == ["Odo"]
    assert players(desk).call("state_at", entity="Bram", at_time="current")["exists"] is None


def test_quests_and_factions(start):
    notes = {
        "Quests/A.md": note(questStatus="In Progress"),
        "Quests/B.md": note(status="Not started"),
        "Quests/C.md": note(**{"fc-category": "Completed Quests"}),
        "Quests/Finished/D.md": note(),
        "Factions/Owls.md": note(status="Defunct", tags="done"),
    }
    desk = start(notes)
    found = [having(desk, where={"status": word}) for word in ("open", "done", "disbanded")]
    assert found == [["A", "B"], ["C", "D"], ["Owls"]]
    assert having(desk, where={"fc-category": "Completed Quests"}) == ["C"]
    assert properties(desk, "Owls")["status"] == "Defunct"
