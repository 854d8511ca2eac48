import pytest

from tests.onboarding.test_proposals import facts, note, types

PLAYERS = {f"Party Members/{name}.md": note(tags="Player") for name in ("Ash", "Bo")}


@pytest.mark.parametrize(
    ("files", "party"),
    [
        (
            {
                "Party Members/Party.md": note(
                    "- [[Ash]]\n- [[Bo]], a bard\n\nDebts:\n- [[Pim]]", tags="Player"
                )
            },
            "Party",
        ),
        ({"Party.md": "## Members\n- [[Ash]]\n- [[Bo]]"}, "Party"),
        ({"Lanterns.md": note("```dataview\nLIST\n```", type="party")}, "Lanterns"),
        ({"Party Members/Retired/Odo.md": note()}, "The Party"),
        ({}, "The Party"),
    ],
)
def test_the_party_is_found_with_its_members(start, files, party):
    desk = start(PLAYERS | files | {"People/Pim.md": note()})
    assert types(desk)[party] == "Party"
    assert facts(desk) == {f"Ash MEMBER_OF {party}", f"Bo MEMBER_OF {party}"}
    assert (desk.report["warnings"], desk.report["open_findings"]["error"]) == ([], 0)


def test_what_is_revealed_to_the_party_reaches_its_members(start):
    desk = start(PLAYERS | {"Private/Cave.md": "Dark.", "People/Pim.md": note()})
    desk.call("reveal", id="Cave", to="The Party")
    found = [
        desk.world.viewed_as(character=name).call("entity_context", name="Cave") for name in ("Ash", "Pim")
    ]
    assert [one["found"] for one in found] == [True, False]


def test_a_secret_player_character_hides_no_party(start):
    desk = start(PLAYERS | {"Party Members/Cy.md": note(tags="Player", secret=True)})
    seen = desk.world.viewed_as(tier="public").call("find_facts", object="The Party")["facts"]
    assert sorted(one["subject"] for one in seen) == ["Ash", "Bo"]
