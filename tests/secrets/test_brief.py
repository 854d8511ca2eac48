"""Questions as players type them, put to the people of the sample world."""

import json
import shutil
from importlib.resources import files

import pytest

from lore_engine import World
from tests.worlds import sketch

# Who is asked (Garrick, if nobody), the question, and what comes first among the facts or the details.
KNOWN = """
|who rules valdorn now|Merchants Guild RULED Valdorn
|who rules thornwall|Nessa Raventhorne RULED Thornwall Keep
|Who ruled Valdorn in 200 SA?|Cael Vyr RULED Valdorn
|who is the ruler of valdorn|Merchants Guild RULED Valdorn
|who is the founder of the guild|Odo Pell FOUNDED Merchants Guild
|any information about vex|Alessia Dusk KILLED Vex the Silent
|who sits on the throne|Crimson Pact RULED Crimson Throne
|who has the sword|Captain Yara POSSESSES Sword of Eventide
garrick@400 TA|who has the sword|Vex the Silent POSSESSES Sword of Eventide
|wheres the sword|Captain Yara POSSESSES Sword of Eventide
|who stole the sword|Vex the Silent STOLE Sword of Eventide
|who made eventide|Hesper Coalbright CREATED Sword of Eventide
|what is the sword made of|Sword of Eventide MADE_OF Orichalcum
|who killed vex|Alessia Dusk KILLED Vex the Silent
|did yara kill vex|Alessia Dusk KILLED Vex the Silent
|any rumours about vex|Alessia Dusk KILLED Vex the Silent
yara|did you kill vex|Captain Yara KILLED Vex the Silent
|who killed king osric|Morcant Sarn KILLED Osric Vyr
|who killed the dragon|Piers Raventhorne KILLED Skarrow the Ashwing
|is vex dead|Vex the Silent died
|when did kael die|General Kael died
|who does the grey heron spy on|Captain Yara SPIES_ON Merchants Guild
vex_silent@400 TA|where is the chalk room|The Chalk Room LOCATED_IN Mardsville
aldric@260 SA|where were you born|Aldric Raventhorne BORN_IN Highcrown
aldric@260 SA|who is your wife|Aldric Raventhorne SPOUSE_OF Elara Raventhorne
|how old are you|Garrick the Cooper born
|whats your name|Garrick the Cooper name
|where do you live|Garrick the Cooper LIVES_IN Mardsville
|who lives here|Garrick the Cooper LIVES_IN Mardsville
|where can i find yara|Captain Yara LIVES_IN Gullhaven
|where is mardsville|Mardsville LOCATED_IN Valdorn
|do you know yara|Garrick the Cooper FRIEND_OF Captain Yara
|who is nessas father|Roland Raventhorne PARENT_OF Nessa Raventhorne
|who are Roland's children|Roland Raventhorne PARENT_OF Nessa Raventhorne
|who taught alessia|Vex the Silent MENTOR_OF Alessia Dusk
|who is the captain of the herring|Captain Yara CAPTAIN_OF The Honest Herring
|whats yaras ship called|Captain Yara CAPTAIN_OF The Honest Herring
|who runs the drowned bell|Crimson Hand OWNS The Drowned Bell
|who founded the guild|Odo Pell FOUNDED Merchants Guild
|who does house vyr owe money to|House Vyr OWES Merchants Guild
|what is the motto of house vyr|House Vyr motto
|when was the red night|The Red Night started_at
|who retook thornwall|Ysolde Raventhorne summary
|who is the lady of thornwall|Nessa Raventhorne RULED Thornwall Keep
"""
UNKNOWN = """
garrick@439 TA|who is the grey heron
garrick@439 TA|who does the grey heron spy on
garrick@400 TA|who killed vex
garrick@400 TA|who is nessa
|where is the chalk room
|where were you born
|are you married
|are you friends with nessa
|who are nessa's children
|who killed nessas father
|who killed king cael
|who did vex kill
|who killed the black knight
|who rules atlantis
|who ruled valdorn in 20 SA
|is thornwall haunted
yara|who killed you
yara|did you kill bob
|hello
|" OR * NEAR( ???
"""


@pytest.fixture(scope="module")
def ask(tmp_path_factory):
    root = tmp_path_factory.mktemp("sample") / "world"
    shutil.copytree(files("lore_engine") / "sample" / "mardonari", root)

    def ask(who, question):
        name, _, time = (who or "garrick").partition("@")
        when = {"at_time": time} if time else {}
        return world.call("query_as_npc", npc_name=name, question=question, **when)

    with World.open(root) as world:
        world.ingest()
        yield ask


def told(brief):
    return [f"{fact['subject']} {fact['relation']} {fact['object']}" for fact in brief["facts"]]


@pytest.mark.parametrize("case", KNOWN.strip().splitlines())
def test_the_answer_comes_first(ask, case):
    who, question, first = case.split("|")
    brief = ask(who, question)
    details = [f"{detail['subject']} {detail['property']}" for detail in brief["details"]]
    assert brief["answer"] == "known"
    assert first in told(brief)[:1] + details[:1]


@pytest.mark.parametrize("case", UNKNOWN.strip().splitlines())
def test_what_they_cannot_answer_is_unknown(ask, case):
    assert ask(*case.split("|"))["answer"] == "unknown"


def test_what_holds_comes_first_and_then_the_latest(ask):
    holders = [fact["subject"] for fact in ask("", "who has the sword")["facts"]]
    assert holders[:3] == ["Captain Yara", "Vex the Silent", "General Kael"]


def test_the_longest_part_of_a_name_wins(ask):
    assert [one["id"] for one in ask("", "tell me about aldric the younger")["about"]] == ["aldric_younger"]


def test_a_secret_reads_like_a_thing_that_never_was(ask):
    assert ask("", "where is the chalk room") == ask("", "where is the quartz room")


def test_a_brief_is_short(ask):
    assert len(json.dumps(ask("", "house vyr, valdorn, thornwall, eventide and aldric " * 5))) < 5000


def test_a_relation_that_nobody_declared_is_asked_for_by_its_name(build):
    desk = build(sketch("ann type: NPC; wisp HAUNTS mill; mill BORDERS weir 5.."))
    brief = desk.call("query_as_npc", npc_name="ann", question="what haunts the mill")
    assert (brief["answer"], told(brief)[0]) == ("known", "wisp HAUNTS mill")


@pytest.mark.parametrize(
    ("relation", "word"), [("STABBED", "stabs"), ("CONTROLS", "controlled"), ("BREWS", "brewer")]
)
def test_a_relation_is_asked_for_by_another_form_of_its_name(build, relation, word):
    desk = build(sketch(f"ann type: NPC; bo {relation} mill; mill BORDERS weir"))
    brief = desk.call("query_as_npc", npc_name="ann", question=f"who {word} the mill")
    assert (brief["answer"], told(brief)[0]) == ("known", f"bo {relation} mill")


def test_the_present_ruler_of_a_hub_is_found(build):
    reigns = "".join(f"; r{year} RULED vale {year}..{year}" for year in range(1, 100))
    desk = build(sketch(f"ann type: NPC{reigns}; bo RULED vale 100.."), "calendar: {now: 120}")
    for question in ("who rules vale", "tell me about vale"):
        assert told(desk.call("query_as_npc", npc_name="ann", question=question))[0] == "bo RULED vale"
