"""Worlds that are made without mistakes, and then with some."""

import pytest

from benchmarks.generate import HUB, THRONE, Generator
from tests.worlds import findings


def mistakes(made):
    """Each a rule, and rows of facts that break it."""
    elder, young, adult = made.people[0], made.people[-1], made.people[len(made.people) // 2]
    ash, elm = made.factions[0], made.factions[-1]
    yield "acts-before-birth", f"{young.name},MEMBER_OF,{HUB},{young.born - 1} TA,"
    yield "acts-after-death", f"{elder.name},VISITED,{made.places[0]},{elder.died + 1} TA,"
    yield "ends-before-it-starts", f"{ash},TRADES_WITH,{elm},9 TA,8 TA"
    yield "never-coexisted", f"{elder.name},FRIEND_OF,{young.name},,"
    yield "born-before-parent", f"{young.name},ANCESTOR_OF,{elder.name},,"
    yield "born-long-after-fathers-death", f"{elder.name},PARENT_OF,{young.name},,"
    yield "too-many-parents", f"{made.people[0].name},PARENT_OF,{adult.name},,"
    yield "two-holders", f"{HUB},POSSESSES,{made.items[0]},,"
    yield "two-holders", f"{made.people[1].name},RULED,{THRONE},45 TA,55 TA"
    yield "incompatible-relations", f"{ash},ALLIED_WITH,{elm},,\n{elm},AT_WAR_WITH,{ash},5 TA,9 TA"
    yield "cycle", f"{made.places[0]},LOCATED_IN,{made.places[-1]},,"
    yield "wrong-subject-type", f"{made.items[0]},MEMBER_OF,{HUB},,"
    yield "wrong-object-type", f"{adult.name},SPEAKS,{ash},,"
    yield "undefined-entity", f"{adult.name},KNOWS,Nobody At All,,"
    yield "undeclared-relation", f"{adult.name},HAUNTS,{ash},,"


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_only_planted_mistakes_are_found(desk, seed):
    made = Generator(400, seed)
    made.write(desk.root)
    assert desk.world.ingest()["errors"] == []
    assert findings(desk.world) == []

    planted = {f"mistake{number}.csv": mistake for number, mistake in enumerate(mistakes(made))}
    header = "subject,relation,object,valid_from,valid_until\n"
    assert desk.write({name: header + rows for name, (_, rows) in planted.items()})["errors"] == []
    expected = {(rule, f"{name}:2") for name, (rule, _) in planted.items()}
    rechecked = findings(desk.world)
    assert expected <= {(one["rule"], source) for one in rechecked for source in one["sources"]}

    config = (desk.root / "lore.yaml").read_text()
    desk.write({"lore.yaml": config + "checks: {off: secret-namesake}"})
    assert findings(desk.world) == rechecked
