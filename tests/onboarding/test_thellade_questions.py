"""What a real vault answers after `lore init` alone. The questions and traps are model-labelled."""

import shutil

import pytest

from lore_engine import LoreError, World
from lore_engine.onboarding.proposal import propose, write_proposal

pytestmark = pytest.mark.long


def fact(subject, relation, other):
    return "find_facts", {"subject": subject, "relation": relation, "object": other}, "facts", None


def within(place, name):
    return "find_entities", {"within": place}, "entities", name


def of_type(kind, name):
    return "find_entities", {"type": kind}, "entities", name


def where(key, value, name):
    return "find_entities", {"where": {key: value}}, "entities", name


def profile(name, part, text):
    return "entity_context", {"name": name}, part, text


QUESTIONS = [
    # Front matter
    fact("Malakar Venmire", "LEADS", "The Black Sepulcher"),
    fact("The Ashen Vanguard", "HEADQUARTERED_IN", "Fort Redstone"),
    fact("Bria Sarn", "MEMBER_OF", "The Voidscourge Hunters"),
    fact("The Blackwake Corsairs", "ALLIED_WITH", "The Silver Chain"),
    fact("Marrek Tindall", "OWNS", "The Glowing Exchange"),
    fact("Garrik", "MEMBER_OF", "Campaign Group 6"),
    fact("The Ashen Vanguard", "OPERATES_IN", "The Ember Wharf"),
    fact("The Emberheart Traders", "OPERATES_IN", "The Glowing Exchange"),
    fact("Valtheris Voss", "MEMBER_OF", "The Crimson Shroud"),
    fact("Tem Solven", "PARTICIPATED_IN", "Ashes of Accusation"),
    fact("Grazkiel", "PARTICIPATED_IN", "Campaign 6 - Session 08 - The Storm and Whispers"),
    # Labelled lines
    fact("The Black Sepulcher", "RIVAL_OF", "Order of Silent Echos"),
    fact("Vaust Hadrinel", "MEMBER_OF", "The Black Sepulcher"),
    fact("Karnak", "PARTICIPATED_IN", "Beastmaster's Trial"),
    fact("Varkosh Ren", "PARTICIPATED_IN", "Toll at the Edge"),
    fact("Shrine of the Wane Flame", "WORSHIPS", "Ciralei"),
    fact("Roderic Vanthelion", "ALLIED_WITH", "Admiral Elgiran Dorn"),
    profile("The Black Sepulcher", "properties", "Extreme"),
    profile("The Hollow Saints", "properties", "A weeping sun"),
    # Headings and labels over lists
    fact("Lirrek Morn", "MEMBER_OF", "The Blackwake Corsairs"),
    fact("Fenwick", "MEMBER_OF", "Order of Silent Echos"),
    fact("Brother Merek", "MEMBER_OF", "The Hollow Saints"),
    fact("The Glowing Exchange", "EMPLOYS", "Kalli Resh"),
    fact("Bria Sarn", "KNOWS", "Zarek Tellos"),
    fact("Cedric Thalor", "KNOWS", "Telvar Quent"),
    fact("The Veilbound Circle", "OPERATES_IN", "Vault of the Fifth Veil"),
    # Tables
    fact("Revalia", "CAPITAL_OF", "The Kingdom of Elarion"),
    fact("Wolf-Hollow", "CAPITAL_OF", "The Pale Crown"),
    # Containment
    within("The Ember Wharf", "The Driftwood Cask"),
    within("The Elarian Fold", "Scrollfen"),
    within("Kanda Isles", "Sapphire Satchel"),
    within("Mangagoy Isles", "Emberheart Trade Office"),
    # Aliases, dates, types and statuses
    profile("Spinewatcher", "name", "Bria Sarn"),
    profile("The Stonebrood Matron", "name", "Thonra"),
    ("timeline", {"entity": "The Blackwake Corsairs"}, "", "year_131"),
    ("timeline", {"entity": "The Veilbound Circle"}, "", "year_149"),
    of_type("Building", "Shrine of the Wane Flame"),
    of_type("Deity", "Thonra"),
    where("ancestry", "Human", "Cedric Thalor"),
    where("condition", "Dead", "Aldrek Venmire"),
]

TRAPS = [
    fact("The Ember Wharf", "MEMBER_OF", "The Ashen Vanguard"),
    fact("The Ashen Vanguard", "OWNS", "The Ember Wharf"),
    fact("Campaign Group 1", "MEMBER_OF", "The Black Sepulcher"),
    fact("Garrik", "MEMBER_OF", "The Ashen Vanguard"),
    fact("Aurion", "MEMBER_OF", "The Hollow Saints"),
    fact("Garrick Veylin", "LEADS", "The Blackwake Corsairs"),
    fact("Zaetril", "MEMBER_OF", "Order of Silent Echos"),
    fact("Bria Sarn", "KNOWS", "The Mooring Flagon"),
    fact("The Veilbound Circle", None, "Old Silverbend Bridge"),
    fact("Vault of the Fifth Veil", "LOCATED_IN", "The Veilbound Circle"),
    fact("Vaust Hadrinel", "MEMBER_OF", "The Arcane Wardens"),
    fact("Roderic Vanthelion", "ALLIED_WITH", "Governor Elara"),
    fact("The Glowing Exchange", "EMPLOYS", "The Emberheart Traders"),
    fact("Saccharum", "CAPITAL_OF", "Regional Government Summary"),
    within("The Driftwood Cask", "The Ember Wharf"),
]


@pytest.fixture(scope="module")
def thellade(shared, tmp_path_factory):
    root = tmp_path_factory.mktemp("vault") / "thellade"
    shutil.copytree(shared / "data" / "vault" / "thellade", root, copy_function=shutil.copyfile)
    root.chmod(0o700)
    write_proposal(root, propose(root))
    with World.open(root) as world:
        assert world.ingest()["errors"] == []
        yield world


def is_answered(world, tool, arguments, part, text):
    """Whether any page of the answer has the text in that part or, with no text, has anything there."""
    arguments = {name: value for name, value in arguments.items() if value}
    try:
        pages = [world.call(tool, **arguments)]
    except LoreError:
        return False
    while "next_cursor" in pages[-1]:
        pages.append(world.call(tool, cursor=pages[-1]["next_cursor"], **arguments))
    parts = [page.get(part) if part else page for page in pages]
    return any(text in str(one) if text else one for one in parts)


def test_the_vault_answers_what_it_states(thellade):
    missed = [question for question in QUESTIONS if not is_answered(thellade, *question)]
    print(f"{len(QUESTIONS) - len(missed)} of {len(QUESTIONS)} answered; missed:", *missed, sep="\n")
    assert len(missed) <= 0.15 * len(QUESTIONS)


def test_the_vault_invents_nothing(thellade):
    assert [trap for trap in TRAPS if is_answered(thellade, *trap)] == []
