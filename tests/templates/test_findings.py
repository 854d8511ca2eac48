import json
from random import Random

import pytest

from lore_engine import World
from tests.worlds import findings

SUIT = """
template: {id: suit, noun: suit}
fields:
  - {name: code, unique: true}
  - {name: docket, unique: true}
  - {name: fine, type: int}
  - {name: secrecy}
  - {name: started_at, type: time_ref}
relations:
  - {name: HEARD_BY, to: Person, cardinality: exactly_one}
  - {name: WITNESSED_BY}
rules:
  - no-anachronism-participation
  - secrecy-honors-npc-tier
  - {id: fine-is-small, check: "fine == null || fine < 5", message: Too dear.}
"""
FEE = """
template: fee
log: {time: at, properties: [{name: payer, type: ref}, {name: at, type: time_ref}, {name: sum, type: int}]}
rules: [{id: fee-is-small, check: "sum < 5", message: Too dear.}]
"""
TEMPLATES = {"lore.yaml": "", "templates/suit.yaml": SUIT, "templates/fee.yaml": FEE}
NAMES = ["Ann", "Bo", "Raven"]


def suits(*items):
    return json.dumps({"template": "suit", "instances": items}, indent=1)


def heard_by(*judges):
    return [{"type": "HEARD_BY", "to": judge} for judge in judges]


@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ({}, set()),
        ({"fine": 9}, {"fine-is-small"}),
        ({"relations": []}, {"template-cardinality"}),
        ({"relations": heard_by("Ann", "Bo")}, {"template-cardinality"}),
        ({"relations": heard_by("Keep")}, {"template-target"}),
        ({"docket": "D-2"}, {"template-field"}),
        ({"docket": "D-3"}, set()),
    ],
)
def test_an_instance_is_held_to_its_template(desk, changes, rules):
    others = [{"name": "Ann", "type": "Person"}, {"name": "Keep", "type": "Location", "docket": "D-3"}]
    sound = {"code": "S-1", "docket": "D-1", "relations": heard_by("Ann")}
    files = {
        "cast.json": json.dumps({"entities": others}),
        "one.json": suits(sound | changes),
        "two.json": suits(sound | {"code": "S-2", "docket": "D-2"}),
    }
    assert desk.write(TEMPLATES | files)["errors"] == []
    assert {one["rule"] for one in desk.call("find_ontology_violations")["violations"]} == rules


def random_edit(random):
    pick = random.choice

    def suit(code):
        links = [
            {"type": pick(["HEARD_BY", "WITNESSED_BY"]), "to": pick(NAMES)} for _ in range(pick([0, 1, 2, 3]))
        ]
        fields = {
            "docket": pick([code, "shared"]),
            "fine": pick([1, 9]),
            "secrecy": pick(["public", "noble"]),
        }
        return {"code": code, "started_at": pick([10, 50]), "relations": links} | fields

    def person(name):
        own = {"type": pick(["Person", "Item"]), "born": pick([5, 30]), "tier": pick(["public", "noble"])}
        return {"name": name, "aliases": pick([[], ["Raven"]])} | own

    fees = [{"payer": pick(NAMES), "at": pick([10, 50]), "sum": pick([1, 9])} for _ in range(3)]
    texts = {f"{code}.json": suits(suit(code)) for code in "abc"}
    texts |= {f"{name}.json": json.dumps({"entities": [person(name)]}) for name in NAMES[:2]}
    texts |= {f"fees{n}.json": json.dumps({"template": "fee", "events": fees}, indent=1) for n in range(2)}
    name = pick(list(texts))
    return {name: texts[name] if random.random() < 0.85 else '{"entities": []}'}


@pytest.mark.long
@pytest.mark.parametrize("seed", range(4))
def test_findings_after_edits_equal_a_fresh_check(desk, tmp_path, seed):
    random, files = Random(seed), dict(TEMPLATES)
    desk.write(files)
    for step in range(1, 25):
        files |= (edit := random_edit(random))
        assert desk.write(edit)["errors"] == []
        if step % 6 == 0:
            (tmp_path / str(step) / "templates").mkdir(parents=True)
            for name, text in files.items():
                (tmp_path / str(step) / name).write_text(text)
            with World.open(tmp_path / str(step)) as fresh:
                assert findings(desk.world) == findings(fresh)
    assert any(one["rule"].startswith("template-") for one in findings(desk.world))
