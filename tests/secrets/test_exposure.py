"""What cannot be hidden without guessing, and is therefore told to the author."""

import pytest

CELLAR = "entities: [{name: Wick Cellar, type: Building, secret: true}]"
USES = {
    "facts.yaml": "facts: [{subject: Ann, relation: LIVES_IN, object: wick_cellar}]",
    "Ann.md": "A baker.\n\nShe sleeps in Wick Cellar.",
    "storms.yaml": "template: storm\nevents: [{place: Wick Cellar, at: 3}]",
    "templates/storm.yaml": """
        template: storm
        log: {time: at, properties: [{name: place, type: ref}, {name: at, type: time_ref}]}
    """,
}


@pytest.mark.parametrize("changed", [None, CELLAR.replace("Cellar", "Vault")], ids=["deleted", "renamed"])
def test_a_secret_that_is_gone_lists_what_it_hid(desk, changed):
    assert desk.write(USES | {"plot.yaml": CELLAR})["warnings"] == []
    (warning,) = desk.write({"plot.yaml": changed})["warnings"]
    assert warning.startswith('plot.yaml: warning: the secret "Wick Cellar" is gone')
    assert all(name in warning for name in ("Ann.md:", "facts.yaml:1", "storms.yaml:2"))


def test_so_does_a_secret_name(desk):
    mask = "entities: [{name: Ann, aliases: [{value: The Moth, secret: true}]}]"
    desk.write({"a.yaml": mask, "b.yaml": "facts: [{subject: The Moth, relation: STOLE, object: Seal}]"})
    (warning,) = desk.write({"a.yaml": "entities: [Ann]"})["warnings"]
    assert '"The Moth" is gone, and no longer hides what refers to it (b.yaml:1)' in warning


@pytest.mark.parametrize(
    "change",
    [
        {"plot.yaml": CELLAR.replace(", secret: true", "")},
        {"plot.yaml": None, "later.yaml": CELLAR},
        {"plot.yaml": CELLAR.replace("Wick Cellar", "Wick Vault, aliases: [Wick Cellar]")},
        dict.fromkeys(["plot.yaml", "facts.yaml", "Ann.md", "storms.yaml"]),
    ],
    ids=["made public", "moved", "kept as an alias", "with all its uses"],
)
def test_nothing_is_said_if_nothing_slips_out(desk, change):
    desk.write(USES | {"lore.yaml": "", "plot.yaml": CELLAR})
    assert desk.write(change)["warnings"] == []


def test_a_secret_note_that_tools_have_added_to_is_missed(desk):
    desk.write({"lore.yaml": "", "GM/Vex.md": "A spy."})
    desk.call("record_facts", entities=[{"name": "Vex", "eyes": "grey"}])
    assert desk.write({"GM/Vex.md": None, "GM/Shade.md": "A spy."})["warnings"] == []
    warnings = desk.write({"GM/Shade.md": None})["warnings"]
    assert "is now public" in warnings[0]
    assert "still defined in revision:1" in warnings[0]


def note(secret):
    return f"---\nsecret: {secret}\n---\n"


@pytest.mark.parametrize(
    ("secrets", "told"),
    [
        (("noble", "mythic"), ["A/Vex.md", "B/Vex.md"]),
        (("noble", "noble"), []),
        (("false", "noble"), []),
        (("noble", "true"), []),
        (("false", "false"), []),
    ],
)
def test_an_id_that_is_owed_to_a_hidden_namesake_is_told_of(desk, secrets, told):
    warnings = desk.write({"A/Vex.md": note(secrets[0]), "B/Vex.md": note(secrets[1])})["warnings"]
    assert [warning.partition(":")[0] for warning in warnings] == told


def test_so_is_one_that_a_secret_note_has_kept(desk):
    desk.write({"lore.yaml": "", "GM/Vex.md": "A spy."})
    desk.call("record_facts", entities=[{"name": "Vex", "eyes": "grey"}])
    (warning,) = desk.write({"People/Vex.md": "A baker."})["warnings"]
    assert 'its id, people_vex, shows its readers that there is another "Vex"' in warning
    assert desk.write({"People/Vex.md": "---\nid: baker\n---\nA baker."})["warnings"] == []
