from random import Random

import pytest

from tests.worlds import sketch

PLANES = "; ".join(f"{name} type: Plane" for name in ("home", "fey", "deep", "void"))


def planes_of(desk, entity, at):
    found = desk.call("entity_planes_at_time", entity=entity, at=at)["planes"]
    return [(one["id"], one["valid_from"], one["valid_until"], one["verdict"]) for one in found]


def ways(desk, origin, plane, **arguments):
    found = desk.call("find_accessible_routes", plane=plane, from_plane=origin, **arguments)
    return [[step["via_id"] for step in route["steps"]] for route in found["routes"]]


def test_a_plane_is_reached_through_places_while_all_their_windows_agree(build):
    moves = "ash LOCATED_IN home ..20; ash LOCATED_IN fey 21.."
    desk = build(sketch(f"{PLANES}; ann died: 40; ann LIVES_IN inn 10..; inn PART_OF ash; {moves}"))
    assert planes_of(desk, "ann", "5") == planes_of(desk, "ann", "41") == []
    assert planes_of(desk, "ann", "15") == [("home", "year_10", "year_20", "yes")]
    assert planes_of(desk, "ann", "20-5") == [("home", "year_10", "year_20", "possibly")]
    assert planes_of(desk, "ann", "30") == [("fey", "year_21", "year_40", "yes")]
    assert desk.call("entity_planes_at_time", entity="ann", at="30")["planes"][0]["via"] == ["inn", "ash"]


def test_a_place_is_on_the_plane_that_it_exists_in_and_a_person_may_not_be(build):
    desk = build(sketch(f"{PLANES}; ash type: City; ash EXISTS_IN fey; ann EXISTS_IN home; ann LIVES_IN ash"))
    assert planes_of(desk, "ann", "1") == [("fey", None, None, "yes")]
    assert [one["id"] for one in desk.call("entity_planes_at_time", entity="ann", at="1")["exists_in"]] == [
        "home"
    ]


def test_places_inside_each_other_end_the_climb(build):
    desk = build(sketch(f"{PLANES}; ash LOCATED_IN elm; elm LOCATED_IN ash; elm LOCATED_IN fey"))
    assert planes_of(desk, "ash", "1") == [("fey", None, None, "yes")]


def test_an_unknown_name_gets_suggestions(build):
    desk = build(sketch(PLANES))
    missing = {"found": False, "suggestions": ["deep"]}
    assert desk.call("find_accessible_routes", plane="deeep") == missing
    assert desk.call("entity_planes_at_time", entity="deeep", at="1") == missing


@pytest.mark.parametrize(
    ("lore", "expected"),
    [
        ("deep ACCESSIBLE_VIA spell", [["spell"]]),
        ("deep ADJACENT_TO home", [["home"]]),
        ("deep accessible: false; deep ADJACENT_TO home", []),
        ("deep REFLECTS home", []),
        ("deep LAYER_OF home", [["home"]]),
        ("home LAYER_OF deep", [["home"]]),
        ("deep LAYER_OF home; deep ACCESSIBLE_VIA door 1..9", []),
        ("door destroyed: 9; deep ACCESSIBLE_VIA door", []),
        ("deep ACCESSIBLE_VIA door; door LOCATED_IN deep", []),
        ("deep ACCESSIBLE_VIA door; door LOCATED_IN fey 1..9", []),
        ("deep ACCESSIBLE_VIA door; door LOCATED_IN fey; fey ACCESSIBLE_VIA ring", [["ring", "door"]]),
        (
            "deep ACCESSIBLE_VIA fey; fey ADJACENT_TO home; deep ACCESSIBLE_VIA ring",
            [["ring"], ["home", "fey"]],
        ),
    ],
)
def test_which_ways_are_open(build, lore, expected):
    assert ways(build(sketch(f"{PLANES}; {lore}")), "home", "deep", at_time="20") == expected


def test_a_journey_may_start_at_a_place(build):
    desk = build(sketch(f"{PLANES}; ash LOCATED_IN home; home ADJACENT_TO fey"))
    (route,) = desk.call("find_accessible_routes", plane="fey", from_plane="ash")["routes"]
    assert [(step["from"], step["to"]) for step in route["steps"]] == [("home", "fey")]
    assert desk.call("find_accessible_routes", plane="home", from_plane="ash")["reachable"]


@pytest.mark.parametrize("seed", range(4))
def test_routes_take_the_fewest_steps(build, seed):
    random, planes = Random(seed), [f"p{number}" for number in range(8)]
    doors = {f"door{number}": tuple(random.sample(planes, 2)) for number in range(14)}
    items = [f"{plane} type: Plane" for plane in planes]
    items += [
        f"{door} LOCATED_IN {here}; {there} ACCESSIBLE_VIA {door}" for door, (here, there) in doors.items()
    ]
    desk = build(sketch("; ".join(items)))

    def walks(path):
        for door, (here, there) in doors.items():
            if here == path[-1] and there not in path:
                yield there, door, len(path)
                yield from walks([*path, there])

    for plane in planes[1:]:
        longest_first = sorted(walks(["p0"]), key=lambda walk: -walk[2])
        fewest = {door: hops for there, door, hops in longest_first if there == plane}
        result = desk.call("find_accessible_routes", plane=plane, from_plane="p0")
        assert {route["via_id"]: route["hops"] for route in result["routes"]} == fewest
        assert result["reachable"] == bool(fewest)
        for route in result["routes"]:
            assert all(doors[step["via_id"]] == (step["from"], step["to"]) for step in route["steps"])
