"""The sample world's mistakes and planes, as a model sees them."""

import pytest

from tests.worlds import FINDERS

CALLS = {kind: (tool, {}) for kind, tool in FINDERS.items()} | {
    "ways": ("find_accessible_routes", {"plane": "mardonari.voldramir"}),
    "journey": ("find_accessible_routes", {"plane": "The Stillwater", "from_plane": "mardonari.material"}),
    "roland": ("entity_planes_at_time", {"entity": "roland_raventhorne", "at": "3rd_age.year_430"}),
}


@pytest.fixture(scope="module")
def answers(sample_server, over_mcp):
    _, results = over_mcp(f"{sample_server.url}/mcp", CALLS.values())
    return {name: result.structured_content for name, result in zip(CALLS, results, strict=True)}


def picked(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


@pytest.mark.long
def test_what_is_inconsistent(answers):
    assert {kind: picked(answers[kind]["violations"], "severity", "rule") for kind in FINDERS} == {
        "contradiction": [("error", "incompatible-relations")],
        "anachronism": [("error", "acts-after-death"), ("warning", "parent-too-young")],
        "orphan": [("warning", "unlinked-entity")],
        "ontology": [
            ("error", "secrecy-honors-npc-tier"),
            ("error", "wrong-object-type"),
            ("error", "wrong-subject-type"),
        ],
    }
    assert [answers[kind]["count"] for kind in FINDERS] == [1, 2, 1, 3]
    cael = answers["anachronism"]["violations"][1]["message"]
    assert cael.startswith("Cael Vyr")
    assert "aged 5." in cael


def test_the_ways_into_voldramir(answers):
    assert picked(answers["ways"]["routes"], "via_type", "via_name", "via_id") == [
        (["Spell"], "Plane Shift", "plane_shift"),
        (["Location"], "The Stone Door in the Wheel & Kiln", "voldramir_stone_door"),
    ]


def test_the_way_to_the_stillwater(answers):
    (route,) = answers["journey"]["routes"]
    assert picked(route["steps"], "from", "via_id", "to") == [
        ("mardonari.material", "mirrormere", "mardonari.gloaming"),
        ("mardonari.gloaming", "ferrymans_stair", "mardonari.stillwater"),
    ]


def test_roland_is_on_two_planes(answers):
    assert picked(answers["roland"]["planes"], "id", "kind", "valid_from", "valid_until") == [
        ("mardonari.voldramir", "demiplane", "3rd_age.year_428", "3rd_age.year_430"),
        ("mardonari.material", "material", "3rd_age.year_425", "3rd_age.year_445"),
    ]
