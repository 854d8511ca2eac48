import json
from itertools import combinations
from xml.etree import ElementTree

import pytest

from lore_engine import diagrams
from lore_engine.engine import Engine
from lore_engine.model.secrecy import AUTHOR, Viewer

SVG = "{http://www.w3.org/2000/svg}"
AROUND_AN_ENTITY = [diagrams.family_tree, diagrams.relationship_graph, diagrams.timeline]
HEADER = "subject,relation,object,valid_from,valid_until\n"


def drawn(desk, picture, name=None, at=None, viewer=AUTHOR):
    engine = Engine(desk.root)
    with engine.access.views.snapshot(viewer) as snapshot:
        view = snapshot.view()
        about = [] if picture is diagrams.plane_map else [name and view.entities.resolve(name)]
        svg = picture(view, *about, at and view.date(at), lambda entity: f"/{entity.id}")
    engine.close()
    return svg


def parsed(*arguments, **named):
    return ElementTree.fromstring(drawn(*arguments, **named))


def words(svg):
    return [text.text for text in svg.iter(f"{SVG}text")]


def cards(svg):
    """Each link's id, with the attributes of its box."""
    return [(link.get("href")[1:], link.find(f"{SVG}rect").attrib) for link in svg.iter(f"{SVG}a")]


def bounds(box):
    x, y, width, height = (float(box[name]) for name in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


def overlaps(svg):
    boxes = [bounds(box) for _, box in cards(svg)]
    assert len(boxes) > 1
    return [
        (a, b)
        for a, b in combinations(boxes, 2)
        if a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
    ]


def entities(**fields):
    return json.dumps({"entities": [{"id": key, "type": "Person"} | said for key, said in fields.items()]})


@pytest.mark.long
def test_the_sample_world(mardonari):
    tree = parsed(mardonari, diagrams.family_tree, "aldric", "300 SA")
    seats = dict(cards(tree))
    aldric, corvin = seats["aldric"], next(box for key, box in seats.items() if "corvin" in key)
    elara = next(box for key, box in seats.items() if "elara" in key)
    assert aldric["x"] == elara["x"]
    assert 0 < bounds(elara)[1] - bounds(aldric)[3] < 8
    assert float(corvin["x"]) > float(aldric["x"])
    assert ("stroke-dasharray" in aldric, "stroke-dasharray" in corvin) == (True, False)

    graph = parsed(mardonari, diagrams.relationship_graph, "aldric")
    assert {"Aldric Raventhorne", "ruled", "child of", "250 – 285 SA"} <= set(words(graph))
    planes = parsed(mardonari, diagrams.plane_map)
    assert {"Voldramir", "Mirrormere", "has layer", "reflected by"} <= set(words(planes))
    assert overlaps(tree) == overlaps(graph) == overlaps(planes) == []
    reigns = words(parsed(mardonari, diagrams.timeline))
    assert {"Second Age", "Third Age", "Thornwall Keep", "478 SA – 31 TA"} <= set(reigns)
    assert "?" not in reigns


def test_nothing_to_draw(build):
    desk = build(entities(hermit={}))
    assert [drawn(desk, picture, "hermit") for picture in AROUND_AN_ENTITY] == [None] * 3
    assert drawn(desk, diagrams.timeline) is drawn(desk, diagrams.plane_map) is None


@pytest.mark.parametrize("picture", AROUND_AN_ENTITY)
def test_any_name_stays_text(build, picture):
    names = [
        "<script>a()</script>",
        '"><a href="javascript:a()">',
        "ملك \u202eمصر\x0b",
        "龍" * 90,
        "W" * 190,
    ]
    people = {f"p{n}": {"name": name, "born": "1 TA"} for n, name in enumerate(names)}
    desk = build(entities(**people), ties_csv=HEADER + "".join(f"p0,PARENT_OF,p{n},,\n" for n in range(1, 5)))
    svg = parsed(desk, picture, "p0")
    assert {element.tag.removeprefix(SVG) for element in svg.iter()} <= {
        "svg",
        "title",
        "desc",
        "g",
        "a",
        "rect",
        "path",
        "text",
    }
    assert not any("style" in element.attrib for element in svg.iter())
    assert sorted(link.get("href") for link in svg.iter(f"{SVG}a")) == [f"/{key}" for key in people]
    assert {names[0], "ملك مصر"} <= set(words(svg))
    assert all(text.count("龍") < 20 and text.count("W") < 20 for text in words(svg) if text)


def test_cycles_end(build):
    ties = "a,PARENT_OF,b,,\nb,PARENT_OF,a,,\na,PARENT_OF,a,,\nx,LAYER_OF,y,,\ny,LAYER_OF,x,,\nx,ACCESSIBLE_VIA,y,,\n"
    desk = build(entities(a={}, b={}, x={"type": "Plane"}, y={"type": "Plane"}), ties_csv=HEADER + ties)
    assert len(cards(parsed(desk, diagrams.family_tree, "a"))) < 8
    assert overlaps(parsed(desk, diagrams.plane_map)) == []


def test_an_adopter_is_no_partner_of_a_birth_parent(build):
    desk = build(ties_csv=HEADER + "Ann,PARENT_OF,Kit,,\nBo,ADOPTIVE_PARENT_OF,Kit,,\n")
    tree = parsed(desk, diagrams.family_tree, "Bo")
    assert [key for key, _ in cards(tree)] == ["bo", "kit"]
    assert [path.get("stroke-dasharray") for path in tree.iter(f"{SVG}path")] == ["5 4"]
    assert "adopted by" in words(parsed(desk, diagrams.family_tree, "Kit"))


def test_a_hub_is_folded_around_the_time_asked_about(build, monkeypatch):
    reigns = "".join(f"King {n},RULED,Realm,{2 * n} TA,{2 * n + 1} TA\n" for n in range(1, 101))
    desk = build(ties_csv=HEADER + reigns + "".join(f"Eve,PARENT_OF,King {n},,\n" for n in range(1, 101)))
    assert "and 84 more" in words(parsed(desk, diagrams.family_tree, "Eve"))
    assert "and 86 more" in words(parsed(desk, diagrams.relationship_graph, "Realm"))
    assert "and 76 more" in words(parsed(desk, diagrams.timeline, "Realm"))
    for module in ("cards", "relationships"):
        monkeypatch.setattr(f"lore_engine.diagrams.{module}.MOST_READ", 30)
    assert "and 16+ more" in words(parsed(desk, diagrams.relationship_graph, "Realm"))
    for picture in (diagrams.relationship_graph, diagrams.timeline):
        assert "King 90" in words(parsed(desk, picture, "Realm", "180 TA"))


@pytest.mark.parametrize(
    ("calendar", "born", "died", "expected"),
    [
        ("gregorian", "63 BC", "14", {"Common Era", "60", "10"}),
        (
            "{eras: [{id: old, short: O, backward: true}, {id: new, short: N}]}",
            "50 O",
            "9 N",
            {"50 O – 9", "40"},
        ),
        ("{}", "about 400 FA", "20 TA", {"First Age", "?", "Third Age", "c. 400 FA – 20 TA"}),
        ("{}", "-30", "before 40", {"-30 – bef. 40", "-20", "0"}),
    ],
)
def test_the_axis_suits_the_calendar(build, calendar, born, died, expected):
    desk = build(entities(a={"born": born, "died": died}), f"calendar: {calendar}")
    shown = set(words(parsed(desk, diagrams.timeline, "a")))
    assert expected <= shown
    assert ("?" in shown) == ("?" in expected)


def test_secrets_change_no_byte_for_a_player(build):
    lore = entities(a={"born": "1 TA"}, b={"born": "30 TA"}, x={"type": "Plane"}, y={"type": "Plane"})
    desk = build(lore, ties_csv=HEADER + "a,PARENT_OF,b,,\na,RULED,x,20 TA,40 TA\nx,LAYER_OF,y,,\n")

    def every_picture(viewer):
        return [drawn(desk, one, "a", "35 TA", viewer) for one in (*AROUND_AN_ENTITY, diagrams.plane_map)]

    player = Viewer(None, None, "public")
    players, authors = every_picture(player), every_picture(AUTHOR)
    secrets = ["a,PARENT_OF,Bastard,,", "a,RULED,y,2 TA,900 TA", "x,REFLECTS,y,,"]
    desk.write(
        {"secret.csv": HEADER.replace("\n", ",secret\n") + "".join(f"{row},true\n" for row in secrets)}
    )
    assert all(players)
    assert every_picture(player) == players
    assert all(before != after for before, after in zip(authors, every_picture(AUTHOR), strict=True))


def test_the_map_shows_the_ways_open_at_the_time(build):
    ties = "x,ADJACENT_TO,y,,\ny,ADJACENT_TO,x,,\ny,ACCESSIBLE_VIA,Gate,10 TA,20 TA\n"
    desk = build(entities(x={"type": "Plane"}, y={"type": "Plane"}), ties_csv=HEADER + ties)
    assert "Gate" in words(parsed(desk, diagrams.plane_map, at="15 TA"))
    shut = parsed(desk, diagrams.plane_map, at="25 TA")
    assert "Gate" not in words(shut)
    assert len([*shut.iter(f"{SVG}path")]) == 1


def test_a_family_tree_gives_a_sibling_the_same_parents(build):
    desk = build(ties_csv=f"{HEADER}Odo,father of,Ann,,\nBo,brother of,Ann,,\n")
    assert ">Odo<" in drawn(desk, diagrams.family_tree, "Bo")
    assert ">Bo<" in drawn(desk, diagrams.family_tree, "Odo")
