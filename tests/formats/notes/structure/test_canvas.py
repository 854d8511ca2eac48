import json

import pytest

FILES = {"Pim": "People", "Wren": "People", "Ysolt": "People", "Tidewatch": "Factions"}


def canvas(*arrows, cards=(), **more):
    nodes = [
        {
            "id": name,
            "type": "file",
            "file": f"{folder}/{name}.md",
            "x": 100 * place,
            "y": 0,
            "width": 50,
            "height": 50,
        }
        for place, (name, folder) in enumerate(FILES.items())
    ]
    edges = [
        {"fromNode": tail, "label": label, "toNode": head} | dict(*ends)
        for tail, label, head, *ends in arrows
    ]
    lines = ",\n".join(map(json.dumps, edges))
    return f'{{"metadata": {json.dumps(more)},\n"nodes": {json.dumps([*nodes, *cards])},\n"edges": [\n{lines}\n]}}'


@pytest.mark.parametrize(
    ("arrow", "facts"),
    [
        (("Pim", "member of", "Tidewatch"), ["Pim MEMBER_OF Tidewatch"]),
        (("Pim", "Former member", "Tidewatch"), ["Pim MEMBER_OF Tidewatch ..unknown"]),
        (("Ysolt", "leader", "Tidewatch"), ["Ysolt LEADS Tidewatch"]),
        (("Tidewatch", "leader", "Ysolt"), ["Ysolt LEADS Tidewatch"]),
        (("Pim", "trained", "Wren", {"fromEnd": "arrow", "toEnd": "none"}), ["Wren MENTOR_OF Pim"]),
        (("Pim", "rivals", "Wren", {"toEnd": "none"}), ["Pim RIVAL_OF Wren"]),
        (("Pim", "works for", "Ysolt"), ["Ysolt EMPLOYS Pim"]),
        (("Pim", "blackmails", "Wren"), ["Pim BLACKMAILS Wren"]),
        (("Pim", "mentor", "Wren"), ["Pim MENTOR Wren"]),
        (("Pim", "killed?", "Wren"), []),
        (("Pim", "", "Wren"), []),
        (("Pim", "knows", "gone"), []),
    ],
)
def test_a_labelled_arrow_is_a_relation(harbour, arrow, facts):
    assert harbour.init({"Web.canvas": canvas(arrow)}).facts("public") == set(facts)


def test_a_card_that_is_only_a_link_is_that_note(harbour):
    cards = [
        {"id": "a", "type": "text", "text": "## [[Odo]]"},
        {"id": "b", "type": "text", "text": "Ask [[Gil]]"},
    ]
    harbour.init({"Web.canvas": canvas(("Pim", "knows", "b"), ("Pim", "knows", "a"), cards=cards)})
    (fact,) = harbour.call("find_facts")["facts"]
    assert (fact["object"], fact["sources"]) == ("Odo", ["Web.canvas:5"])


KILLED = ("Pim", "killed", "Wren")
GROUP = {"id": "g", "type": "group", "label": "GM only", "x": 90, "y": -10, "width": 70, "height": 70}


@pytest.mark.parametrize(
    "files",
    [
        {"Private/Web.canvas": canvas(KILLED)},
        {"Web (GM).canvas": canvas(KILLED)},
        {"Web.canvas": canvas(("Pim", "%%killed%%", "Wren"))},
        {"Web.canvas": canvas(("Pim", "killed (secret)", "Wren"))},
        {"Web.canvas": canvas(KILLED, cards=[GROUP])},
        {"Web.canvas": canvas(KILLED, cards=[{"id": "a", "type": "text", "text": "For act two. #secret"}])},
        {
            "Web.canvas": canvas(
                ("Pim", "killed", "a"), cards=[{"id": "a", "type": "text", "text": "%%[[Wren]]%%"}]
            )
        },
        {"Web.canvas": canvas(KILLED, frontmatter={"secret": True})},
        {"Web.canvas": canvas(KILLED), "Wren": "#secret"},
    ],
)
def test_marks_hide_arrows(harbour, files):
    harbour.init(files)
    assert (harbour.facts(), harbour.facts("public")) == ({"Pim KILLED Wren"}, set())


def test_a_canvas_whose_secret_folder_is_renamed_is_held(harbour):
    harbour.init({"Private/Web.canvas": canvas(KILLED)})
    (harbour.desk.root / "Private").rename(harbour.desk.root / "Maps")
    harbour.write({})
    assert (harbour.facts(), harbour.facts("public")) == ({"Pim KILLED Wren"}, set())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (canvas(KILLED)[:-30], "not valid JSON"),
        ('{"edges": [{"fromNode": "a"}]}', "edges.0.toNode"),
        ("[]", "its content"),
        ("[" * 100_000, "its content"),
        (json.dumps({"nodes": [{"id": "a"}] * 10_001}), "more than 10,000"),
    ],
    ids=range(5),
)
def test_a_damaged_canvas_is_an_error(harbour, text, cause):
    (error,) = harbour.init({}).desk.write({"Private/Web.canvas": text})["errors"]
    assert "Web.canvas" in str(error)
    assert cause in str(error)
    assert harbour.profile("Pim", "public")["found"]
