"""What counts as a finding, how a world tunes that, and how long a finding's id lasts."""

import pytest

from tests.worlds import findings, sketch

OLD = "ann born: 1, died: 300"
FEUD = "ash ALLIED_WITH elm 10..20; ash AT_WAR_WITH elm 15.."


def broken(desk, **arguments):
    return sorted(one["rule"] for one in findings(desk.world, **arguments) if one["kind"] != "orphan")


@pytest.mark.parametrize(
    "lore",
    [
        "ann RULED vale 10..20; bo RULED vale 20..30; cy RULED vale 20..20",
        "ann POSSESSES cup 10..20-3-2; bo POSSESSES cup 20-3-2..",
        "ann POSSESSES cup 10..unknown; bo POSSESSES cup 12..",
        "ann born: 1, died: [20, 200], revived: 150; ann SERVES bo 160..",
        "ann born: between 10 and 30; ann SERVES bo 15..",
        "ann type: Deity, born: 1, died: 900; bo born: 2; ann PARENT_OF bo",
        "ann name: Wren; bo name: Wren; Wren ALLIED_WITH cy; Wren AT_WAR_WITH cy",
        "ann name: Wren; bo name: Wren; Wren PARENT_OF cy; cy PARENT_OF Wren; Wren SPOUSE_OF Wren",
        "ann name: Wren; bo name: Wren; cy POSSESSES Wren; di POSSESSES Wren",
        "elves type: Species; ash type: City; elves AT_WAR_WITH ash; ash MEMBER_OF league",
    ],
)
def test_what_some_reading_allows_is_no_finding(build, lore):
    assert broken(build(sketch(lore))) == []


def test_being_ones_own_parent_is_one_finding(build):
    assert broken(build(sketch("ann born: 1; ann PARENT_OF ann"))) == ["cycle"]


def test_two_findings_among_the_same_entities_are_kept_apart(build):
    desk = build(sketch("ann POSSESSES cy; bo POSSESSES cy; cy POSSESSES ann; bo POSSESSES ann"))
    assert broken(desk) == ["two-holders", "two-holders"]


@pytest.mark.parametrize(
    ("lore", "checks", "too_long"),
    [
        (OLD, "{}", True),
        (OLD, "{off: lives-too-long}", False),
        (OLD, "{limits: {longest_life: 400}}", False),
        (OLD + ", race: Human", "{species: {Elf: {longest_life: 400}}}", True),
        (OLD + ", species: Elf", "{limits: {longest_life: 50}}", False),
        (OLD + ", species: elf", "{species: {Elf: {longest_life: 200}}}", True),
        (OLD + "; ann OF_SPECIES Elf", "{species: {Elf: {longest_life: 200}}}", True),
        (OLD + "; ann OF_SPECIES Elf", "{species: {Elf: {longest_life: 400}}}", False),
        (OLD + ", type: Elf", "{species: {Elf: {longest_life: 400}}}", False),
        ("ann born: 1, died: 40, species: Goblin", "{species: {Goblin: {longest_life: 30}}}", True),
    ],
)
def test_limits_go_by_species(build, lore, checks, too_long):
    desk = build(sketch(lore))
    desk.write({"lore.yaml": f"checks: {checks}"})
    assert ("lives-too-long" in broken(desk)) == too_long


def test_an_id_lasts_while_its_cause_does(build):
    desk = build(sketch(f"ash name: Ash; {FEUD}"))
    (before,) = desk.call("find_contradictions")["violations"]
    desk.write({"world.yaml": sketch(f"cy born: 1; ash name: Ashford; cy KNOWS ash; {FEUD}")})
    (after,) = desk.call("find_contradictions")["violations"]
    assert after["id"] == before["id"]
    assert "Ashford" in after["message"]
    assert (before["sources"], after["sources"]) == (
        ["world.yaml:4", "world.yaml:5"],
        ["world.yaml:6", "world.yaml:7"],
    )

    desk.write({"world.yaml": None, "moved.yaml": sketch(FEUD.replace("15", "16"))})
    assert [one["id"] for one in desk.call("find_contradictions")["violations"]] == [before["id"]]
    desk.write({"moved.yaml": sketch(FEUD.replace("15", "21"))})
    assert desk.call("find_contradictions")["count"] == 0


def test_each_setting_has_its_own_findings_and_its_own_count_of_years(build):
    mars = "setting_id: mars\n" + sketch("ash ALLIED_WITH elm 10 TA..; ash AT_WAR_WITH elm 15 TA..")
    desk = build(sketch(FEUD), "settings: [earth, mars, venus]", mars_yaml=mars)
    ids = [one["id"] for name in ("earth", "mars") for one in findings(desk.world, setting=name)]
    assert len(set(ids)) == len(ids) == 6
    assert broken(desk, setting="venus") == []

    desk.call("record_facts", entities=[{"id": "cy", "born": "3 TA"}], setting="mars")
    assert broken(desk, setting="mars") == ["incompatible-relations"]
    desk.call("record_facts", entities=[{"id": "cy", "born": "3 TA"}])
    assert broken(desk) == ["incompatible-relations", "mixed-dates"]
    desk.call("undo")
    assert broken(desk) == ["incompatible-relations"]
