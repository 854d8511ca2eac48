from pathlib import Path

import pytest

from lore_engine.onboarding.scan import scan_folder
from lore_engine.onboarding.types.patterns import propose_types
from tests.onboarding.test_proposals import note, types

VAULT = {
    "Nations/Carrow.md": (note(), "Nation"),
    "Nations/Brinemouth.md": ("#city", "City"),
    "Nations/Lamp Night.md": ("#festival", "Festival"),
    "Nations/Tallow Inn.md": (note(), "Building"),
    "Nations/Orr/Orr Overview.md": (note(), "Nation"),
    "Nations/Orr/Eelby.md": (note(), "Location"),
    "Nations/Orr/Queen Ysolt.md": (note(), "Person"),
    "World/Dunmere/Dunmere.md": (note(), "Location"),
    "World/Anvil.md": (note(type="Blacksmith", tags=["Weapons", "Armor"], owner="Ash"), "Building"),
    "World/Odo.md": ("type:: Non Player Character", "NPC"),
    "World/Wren.md": (note(race="Elf", occupation="Thief"), "Person"),
    "World/Siege of Orr.md": (note(), "Battle"),
    "World/Musings.md": (note(), None),
    "Pantheon/Sull.md": (note(), "Deity"),
    "Pantheon/Sects/Grey Choir.md": (note(), "Religion"),
    "People/Pim.md": (note(location="[[Dunmere]]"), "Person"),
    "People/Ash.md": (note(type="Blacksmith"), "Person"),
    "People/Jon Castle.md": ("#tavern #faction/carrow", "Person"),
    "People/Marshfolk.md": (note(tags="culture"), "Culture"),
    "People/NPC Index.md": ("- [[Pim]]\n- [[Ash]]", None),
    "People/People.md": ("- [[Pim]]", None),
    "Party Members/Bo.md": (note(tags="Player"), "PlayerCharacter"),
    "Party Members/Party.md": (note("- [[Bo]]", tags="Player"), "Party"),
    "Places/The Eel.md": (note(locationType="Small Tavern"), "Building"),
    "Places/Districts/Old Hall.md": (note(), "Location"),
    "World/Hob.md": ("**Hob** is a small fishing village on the coast.", "Settlement"),
    "World/Ilsa.md": ("Ilsa is a half-elf ranger who guards the road.", "Person"),
    "World/Gull.md": ("Gull is a word for the city.", None),
    "World/History/The Sundering.md": (note(), "Event"),
    "World/Gods & Religion/Sol.md": (note(), "Deity"),
    "The Party/Cy.md": (note(), "PlayerCharacter"),
    "Crew/Rook.md": (note(player="Sam", **{"class": "Marine"}), "PlayerCharacter"),
    "Crew/Dex.md": (note(), "Person"),
    "Atlas/Drossk.md": ("#empire", "Nation"),
    "Cases/The Missing Bell.md": (note(), "Quest"),
    "Items/Edge.md": ("#quest", "Item"),
}


def test_all_the_signs_are_weighed_together(start):
    desk = start({path: text for path, (text, _) in VAULT.items()})
    assert desk.report["warnings"] == []
    assert types(desk) == {Path(path).stem: wanted for path, (_, wanted) in VAULT.items()}


@pytest.mark.parametrize(
    "secret",
    [
        {"People/Pim.md": "Rows.\n## GM notes\n#deity\n\ndomains:: Sea"},
        {"People/Pim.md": "Rows.\n## Plot twist\ntype:: God"},
        {"Private/Plan.md": note(deity="[[Pim]]")},
    ],
)
def test_no_secret_is_a_sign(start, secret):
    assert types(start({"People/Pim.md": "Rows."} | secret))["Pim"] == "Person"


def test_a_path_beats_a_value_which_beats_a_tag(desk):
    patterns = '{"#inn": Building, "size=Great City": City, "A/Cy.md": Guild, Di.md: none}'
    notes = {f"A/{name}.md": note(tags="inn", size="great city") for name in ("Bo", "Cy", "Di")}
    report = desk.write({"lore.yaml": f"notes: {{types: {patterns}}}", "A/Al.md": "#inn"} | notes)
    assert report["warnings"] == []
    assert types(desk) == {"Al": "Building", "Bo": "City", "Cy": "Guild", "Di": None}


@pytest.mark.long
def test_thellade_against_a_model_labelled_sample(shared):
    rows = Path(__file__).with_name("thellade_types.tsv").read_text(encoding="utf-8").splitlines()
    labels = dict(row.split("\t") for row in rows)
    found = propose_types(scan_folder((shared / "data/vault/thellade").resolve()).notes).of_note
    assert sum(found.get(path, "none") == label for path, label in labels.items()) >= 0.9 * len(labels)
