"""Each vault is organised in its own way, and is read with the lore.yaml proposed for it."""

import json
import re
import shutil

import pytest

from lore_engine.onboarding.proposal import propose
from lore_engine.onboarding.vocabulary import ONTOLOGY, WORDS


def note(body="Some words.", **keys):
    lines = [f"{key}: {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items()]
    return "\n".join(["---", *lines, "---", body])


BY_FOLDER = {
    "World/👤 Dramatis Personae/Ann.md": note(
        father="[[Bo]]", house="[[Owls]]", birthday="12 BF", status="Alive"
    ),
    "World/👤 Dramatis Personae/Bo.md": note(status="Deceased", location="[[Keep]]", portrait="bo.png"),
    "World/👤 Dramatis Personae/Western Islands/Cy.md": note(mentor="Bo", date_of_death="AF 40"),
    "World/👤 Dramatis Personae/Minor Gods/Sol.md": "A god.\n\n## Behind the Screen\nSol is a fraud.",
    "World/02 Cities & Towns/Keep.md": note(parent="[[Vale]]", ruler="[[Ann]]", established="3 AF"),
    "World/Regions [old]/Vale.md": "Green.\n\n> [!hidden]\n> A dragon sleeps here.",
    "World/Guilds/Owls.md": note(leader="[[Ann]]", status="Disbanded", mascot="[[Cy]]"),
    "World/Battles/Rout.md": note(date="9 AF", year=9, location="[[Vale]]"),
    "Game Master/Twist.md": "Ann is the traitor.",
    "z_Templates/Person.md": note(father="[[Nobody]]"),
    "Blanks/Town.md": "{{title}}",
    ".obsidian/templates.json": '{"folder": "Blanks"}',
    "Manuscript/One.md": "Ann flew to the moon.",
}

BY_TAG = {
    "Ada.md": note(tags=["character", "war"], born="1815-12-10", spouse="[[Will]]", employer="[[Mill]]"),
    "Will.md": "#character #war\n\ndob:: 21 February 1805\nbirthplace:: [[London]]\ntrue_name:: Gaspard",
    "Eve.md": note(tags=["character/villain"], visibility="GM"),
    "Mill.md": note(tags="company", founder="[[Will]]", hq="[[London]]"),
    "London.md": note(tags=["place/city"]),
    "Crimea.md": note(tags=["war"]),
    "README.md": "How to use this vault.",
}

BY_KEY = {
    "wiki/Kel.md": note(type="character", faction="[[Navy]]", born="3E 400", died="4E 20", title="Kel"),
    "wiki/Mug.md": note(type="tavern", owner="[[Kel]]", region="[[Rim]]", faction="[[Navy]]"),
    "wiki/Rim.md": note(type="Region"),
    "wiki/Navy.md": note(type="organisation", members=["[[Zed]]"]),
    "wiki/Zed.md": note(type="NPC", alive=False),
    "Items/Edge.md": note(type="Longsword", wielder="[[Kel]]", forged="2E 5"),
}


def types(desk):
    return {one["name"]: one["type"] for one in desk.call("find_entities", limit=100)["entities"]}


def facts(desk):
    found = desk.call("find_facts", limit=100)["facts"]
    return {f"{fact['subject']} {fact['relation']} {fact['object']}" for fact in found}


def properties(desk, name):
    return desk.call("entity_context", name=name)["properties"]


def public_hits(desk, query):
    return str(desk.world.viewed_as(tier="public").call("search_lore", query=query)["hits"])


def test_a_vault_of_folders(start):
    desk = start(BY_FOLDER)
    assert desk.report["warnings"] == []
    assert types(desk) == {
        **dict.fromkeys(["Ann", "Bo", "Cy"], "Person"),
        "Sol": "Deity",
        "Keep": "Settlement",
        "Vale": "Region",
        "Owls": "Guild",
        "Rout": "Battle",
        "Twist": None,
    }
    assert facts(desk) == {
        *("Bo PARENT_OF Ann", "Ann MEMBER_OF Owls", "Bo LOCATED_IN Keep", "Bo MENTOR_OF Cy"),
        *(
            "Keep LOCATED_IN Vale",
            "Ann RULED Keep",
            "Ann LEADS Owls",
            "Rout OCCURS_IN Vale",
            "Owls MASCOT Cy",
        ),
    }
    assert desk.call("state_at", entity="Ann", at_time="10 AF")["age"] == 21
    assert properties(desk, "Cy")["died"] == "af.year_40"
    assert properties(desk, "Keep")["founded"] == "af.year_3"
    assert properties(desk, "Rout") == {"started_at": "af.year_9", "year": 9}
    assert (properties(desk, "Bo")["died"], properties(desk, "Owls")["dissolved"]) == ("unknown", "unknown")
    assert desk.proposal.summary["links of no known meaning"] == "mascot 1"


@pytest.mark.parametrize(
    ("vault", "word"),
    [
        (BY_FOLDER, "fraud"),
        (BY_FOLDER, "dragon"),
        (BY_FOLDER, "traitor"),
        (BY_TAG, "Gaspard"),
        (BY_TAG, "Eve"),
    ],
)
def test_what_looks_like_the_authors_own_is_hidden(start, vault, word):
    desk = start(vault)
    assert word in str(desk.call("search_lore", query=word)["hits"])
    assert word not in public_hits(desk, word)


def test_a_vault_of_tags(start):
    desk = start(BY_TAG)
    assert desk.report["warnings"] == []
    assert types(desk) == {
        **dict.fromkeys(["Ada", "Will", "Eve"], "Person"),
        "Mill": "Organization",
        "London": "City",
        "Crimea": None,
    }
    assert facts(desk) == {
        *("Ada SPOUSE_OF Will", "Mill EMPLOYS Ada", "Will BORN_IN London"),
        *("Will FOUNDED Mill", "Mill HEADQUARTERED_IN London"),
    }
    assert desk.call("state_at", entity="Will", at_time="31 July 1835")["age"] == 30


def test_a_vault_of_type_keys(start):
    desk = start(BY_KEY)
    assert desk.report["warnings"] == []
    for kind, names in {"Person": "Kel Zed", "Building": "Mug", "Faction": "Navy", "Item": "Edge"}.items():
        assert [one["name"] for one in desk.call("find_entities", type=kind)["entities"]] == names.split()
    assert facts(desk) == {
        *("Kel MEMBER_OF Navy", "Zed MEMBER_OF Navy", "Kel OWNS Mug", "Mug LOCATED_IN Rim"),
        *("Kel POSSESSES Edge", "Navy OPERATES_IN Mug"),
    }
    assert desk.call("state_at", entity="Kel", at_time="4E 1")["exists"] is True
    assert (properties(desk, "Zed")["died"], properties(desk, "Edge")["created"]) == ("unknown", "2e.year_5")


def test_another_key_may_hold_the_type(start):
    desk = start({"Ann.md": note(category="[[People]]", home="[[Keep]]"), "Keep.md": note(category="City")})
    assert facts(desk) == {"Ann LIVES_IN Keep"}
    assert desk.call("find_entities", type="Person")["total"] == 1


@pytest.mark.parametrize("vault", [BY_FOLDER, BY_KEY, {"a.md": note(born="3 Hammer 12", tags="draft")}])
def test_every_suggestion_can_be_switched_on(start, vault):
    desk = start(vault)
    switched_on = re.sub(r'(?m)^( *)# (?=- |[a-z_]+:( [^A-Z]| *$)|"People)', r"\1", desk.proposal.text)
    assert switched_on != desk.proposal.text
    assert desk.write({"lore.yaml": switched_on})["errors"] == []


@pytest.mark.parametrize(
    ("born", "died", "account"),
    [
        ("385 TA", "Third Age", "the default. It reads 2 of 2 dates"),
        ("1850", "1900", "the default. It reads 2 of 2 dates"),
        ("44 B.C.", "AD 14", "Gregorian, as the dates suggest. It reads 2 of 2 dates"),
        ("19BBY", "34 ABY", "eras taken from the dates. It reads 2 of 2 dates"),
        ("90 ZE", "3 May 0012 AE", "eras taken from the dates. It reads 2 of 2 dates"),
        ("3 Hammer 1450", "1490", "the default. It reads 1 of 2 dates"),
    ],
)
def test_the_calendar_follows_the_dates(start, born, died, account):
    desk = start({"People/Ann.md": note(born=born, died=died)})
    assert desk.proposal.summary["calendar"] == account
    assert desk.call("find_anachronisms")["count"] == 0


def test_a_calendar_file_is_found_and_given_the_era_that_dates_use(start):
    saved = {"static": {"months": [{"name": "Thaw", "length": 40}]}, "current": {"year": 1500}}
    other = json.dumps(saved).replace("Thaw", "Melt")
    desk = start(
        {"a.json": other, "meta/ours.json": json.dumps(saved), "Ann.md": note(born="35 Thaw 1450 DR")}
    )
    assert all(warning.startswith("a.json") for warning in desk.report["warnings"])
    assert desk.call("state_at", entity="Ann", at_time="current")["age"] == 49


def test_family_trees_get_the_gregorian_calendar(start):
    tree = "0 HEAD\n0 @I1@ INDI\n1 NAME Ann /Lee/\n1 BIRT\n2 DATE 31 JAN 1900\n0 TRLR\n"
    desk = start({"lee.ged": tree, "README.md": "My tree."})
    assert (types(desk), properties(desk, "Ann Lee")["born"]) == (
        {"Ann Lee": "Person"},
        "year_1900.month_1.day_31",
    )


def test_odd_names_stay_text_and_bad_notes_stop_nothing(start):
    desk = start(
        {
            "#1 it's {all}, [odd] & !/People/Ann.md": note(**{'"a\\nb: #c"': "a.png", "status": "💀 Dead"}),
            "broken.md": "---\na: [\n---\n",
            ".obsidian/templates.json": "[",
            ".obsidian/plugins/calendarium/data.json": '{"static',
        }
    )
    assert (types(desk)["Ann"], properties(desk, "Ann")) == (
        "Person",
        {"died": "unknown", "status": "💀 Dead"},
    )


def test_the_vocabulary_names_only_what_the_ontology_has():
    meanings = (*WORDS.relations, *WORDS.dates, *WORDS.endings)
    named = {*WORDS.types, *(name for meaning in meanings for name in meaning.on)}
    assert named - set(ONTOLOGY.types) == {"Untyped"}
    assert all(ONTOLOGY.relation(name)[0].declared for meaning in meanings for name in meaning.means)


def test_thellade(desk, shared):
    """Its organizations, and the first note of each other folder, to keep this quick."""
    vault = shared / "data/vault/thellade"

    def most(folder, names):
        notes = sorted(name for name in names if name.endswith(".md"))
        return [] if "03 Organization" in folder else notes[1:]

    shutil.copytree(vault, desk.root, ignore=most, dirs_exist_ok=True, copy_function=shutil.copyfile)
    report = desk.write({"lore.yaml": propose(desk.root).text})
    assert report["errors"] == []
    assert sum("so there is no day" in warning for warning in report["warnings"]) == 2
    for kind in ("Person", "Deity", "Location", "Settlement", "Faction"):
        assert desk.call("find_entities", type=kind)["total"] > 0
    wardens = desk.call("entity_context", name="The Arcane Wardens")
    assert (wardens["type"], wardens["properties"]["founded"][:8]) == ("Faction", "pr.year_")


def test_a_portrait_in_the_folder_becomes_an_image_and_one_on_the_web_is_ignored(start):
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>'
    ann = note(portrait="[[Ann.svg]]", banner="Sky.svg", sigil="https://example.org/owl.png")
    desk = start({"People/Ann.md": ann, "Attachments/ann.svg": picture, "Attachments/Sky.svg": picture})
    assert desk.call("recall_images", entity_id="Ann")["total"] == 1
    assert properties(desk, "Ann") == {}


@pytest.mark.parametrize(
    ("parts", "label"),
    [
        ({"year": 871, "month": 3, "day": 9}, "year_871.month_3.day_9"),
        ({"day": 9, "month": 11, "year": 7}, "year_7.month_11.day_9"),
        ({"year": 871, "month": 3}, "year_871.month_3"),
        ({"year": 1871, "month": "March", "day": 9}, "year_1871.month_3.day_9"),
        ({"year": 871}, "year_871"),
    ],
)
def test_a_date_in_parts(start, parts, label):
    desk = start({"Events/Flood.md": note(**{"fc-date": parts, "fc-end": {"year": 1900}})})
    assert desk.report["warnings"] == []
    assert properties(desk, "Flood") == {"started_at": label, "ended_at": "year_1900"}


def test_numbered_relatives_and_their_dates(start):
    ann = note(
        spouse1="[[Bo]]",
        spouse1_marriage_date=810,
        spouse1_divorce_date=815,
        spouse2="[[Cy]]",
        spouse2_marriage_date=820,
        child1="[[Di]]",
    )
    others = {"People/Bo.md": note(), "People/Cy.md": note(spouse1="[[Eve]]"), "People/Di.md": note()}
    desk = start({"People/Ann.md": ann} | others)
    found = desk.call("find_facts")["facts"]
    assert {
        (f["relation"], f["subject"], f["object"], f.get("valid_from"), f.get("valid_until")) for f in found
    } == {
        ("SPOUSE_OF", "Ann", "Bo", "year_810", "year_815"),
        ("SPOUSE_OF", "Ann", "Cy", "year_820", None),
        ("SPOUSE_OF", "Cy", "Eve", None, None),
        ("PARENT_OF", "Ann", "Di", None, None),
    }
    assert properties(desk, "Ann") == {}


def test_other_tools_data_is_ignored_with_one_line_for_each_folder(start):
    data = {f"Rules/{kind}/{n}.json": '{"spell": [{"name": "Light"}]}' for kind in "ab" for n in range(3)}
    data |= {"People/stats.json": '{"_meta": {}, "data": []}', "People/Ann.md": note()}
    desk = start(data | {"more.json": '{"entities": [{"name": "Bo"}]}'})
    assert (desk.report["warnings"], set(types(desk))) == ([], {"Ann", "Bo"})
    assert desk.proposal.summary["ignored"] == "/People/**/*.json, /Rules/"


def test_neither_too_much_nor_too_little_is_hidden(start):
    hidden = {"Act 3 - Secrets and Lies/Ball.md": "A canary.", "Unfinished.md": note("A canary.", draft=True)}
    hidden |= {"Owls.md": "#SecretSociety A canary.", "Bats.md": "#secret-society A canary."}
    rules = {f"DM/Rules/{name}.md": "Rules." for name in ("Light", "Guard", "Rope")}
    shown = {
        "Stairs.md": "Light falls on the stairs.\n## Gate\nA Guard holds the Rope.",
        "Coast.md": "## Plot Hook\nA canary.\n## Hook\nA canary.\n## Fishhook Point\nGulls.",
        "Library.md": "## Secrets of the Deep\nA canary.",
    }
    desk = start(hidden | rules | shown)
    assert "canary" not in public_hits(desk, "canary")
    assert all(word in public_hits(desk, word) for word in ("falls", "holds", "Gulls"))
    doubts = "\n".join(desk.report["warnings"])
    for title in ("Act 3 - Secrets and Lies", "SecretSociety", "secret-society", "Secrets of the Deep"):
        assert f'{{name: "{title}", secret: false}}' in doubts
