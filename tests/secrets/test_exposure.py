"""An id that only the author can make harmless, and is therefore told of."""

import pytest


def note(secret):
    return f"---\nsecret: {secret}\n---\n"


@pytest.mark.long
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
