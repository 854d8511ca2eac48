"""An entity's ties at a time, and long lists."""

import re
from html import unescape

import pytest

from tests.web.conftest import client_of, words_on

LORE = """
entities:
  - {name: Ann, type: Person, born: 1300, died: 1390}
  - {name: Bo, type: Person, born: 1325}
  - {name: Cy, type: Person, born: 1350}
  - {name: Reeve, type: Person, died: 1320}
  - {name: Siege, type: Battle, started_at: 1360, ended_at: 1361}
  - {name: Fair, type: Festival, date: 1335, summary: Three days of rain.}
  - {name: Riot, type: Event, started_at: 1385, ended_at: between 1385-03 and 1385-06}
  - {name: Town, type: City, creed: lawful_evil, maxHP: 9, seat_of: old_guard}
  - {id: old_guard, name: The Watch}
facts:
  - {subject: Ann, relation: PARENT_OF, object: Bo}
  - {subject: Ann, relation: PARENT_OF, object: Cy}
  - {subject: Ann, relation: LIVES_IN, object: Town, valid_from: 1330}
  - {subject: Ann, relation: MEMBER_OF, object: Owls, valid_from: 1318, valid_until: 1322}
  - {subject: Ann, relation: STOLE, object: Seal, at: 1315}
  - {subject: Ann, relation: RESCUED, object: Dog, valid_from: 1316}
  - {subject: Ann, relation: STOLE, object: Crown, at: 1370}
  - {subject: Ann, relation: KILLED, object: Reeve}
  - {subject: Ann, relation: FOUGHT_IN, object: Siege}
  - {subject: Ann, relation: BETRAYED, object: Moths}
  - {subject: Bo, relation: SERVES, object: Owls, valid_from: 1385, valid_until: between 1385-03 and 1385-06}
"""
STORY = """
entities:
  - {name: Ann, type: Person}
  - {name: Bo, type: Person, born: chapter 1}
  - {name: Cy, type: Person, born: chapter 3}
  - {name: Reeve, type: Person, died: chapter 1}
  - {name: Siege, type: Battle, started_at: chapter 3}
facts:
  - {subject: Ann, relation: PARENT_OF, object: Bo}
  - {subject: Ann, relation: PARENT_OF, object: Cy}
  - {subject: Ann, relation: LIVES_IN, object: Town, valid_from: chapter 2}
  - {subject: Ann, relation: MEMBER_OF, object: Owls, valid_until: chapter 1}
  - {subject: Ann, relation: STOLE, object: Seal, at: chapter 1}
  - {subject: Ann, relation: RESCUED, object: Dog, valid_from: chapter 1}
  - {subject: Ann, relation: STOLE, object: Crown, at: chapter 3}
  - {subject: Ann, relation: KILLED, object: Reeve}
  - {subject: Ann, relation: FOUGHT_IN, object: Siege}
  - {subject: Ann, relation: BETRAYED, object: Moths}
"""
CHAPTERS = {f"chapters/{number}_md": f"# Chapter {number}\n\nIt rained." for number in (1, 2, 3)}
SIGHTS = [(f"Hall {number}", "Building") for number in range(20, 0, -1)] + [("Éowa's Well", "Landmark")]


@pytest.fixture(scope="module")
def client(lasting_desk):
    sights = "name,type\n" + "".join(f"{name},{kind}\n" for name, kind in SIGHTS)
    reigns = "subject,relation,object,valid_from\n" + "".join(f"K{n},RULED,R{n},1301\n" for n in range(9))
    reigns += "".join(f"{name},LOCATED_IN,Town,\n" for name, _ in SIGHTS)
    files = {"lore.yaml": "calendar: gregorian", "world.yaml": LORE, "a.csv": sights, "b.csv": reigns}
    assert lasting_desk.write(files)["errors"] == []
    with client_of(lasting_desk) as client:
        yield client


def named(html):
    return [unescape(name) for name in re.findall(r'<a href="/entity/[^>]*>([^<]*)</a>', html)]


def by_tense(page):
    return {
        tense: set(named(html))
        for tense, html in re.findall(r'(?s)<dl class="ties (present|past|undated)">(.*?)</dl>', page.text)
    }


def link(page, words):
    return unescape(re.search(f'href="([^"]*)">{words}<', page.text)[1])


MIDWAY = {"present": {"Bo", "Town"}, "past": {"Owls", "Seal", "Dog", "Reeve"}, "undated": {"Moths"}}


@pytest.mark.parametrize("viewer", ["", "&as=bo", "&as=tier:public"])
def test_ties_at_a_year_are_what_holds_with_the_past_apart(client, viewer):
    assert by_tense(client.get(f"/entity/ann?at=1340{viewer}")) == MIDWAY


def test_ties_at_a_chapter_are_too(build, serve):
    client = serve(build(STORY, "chapters: chapters", **CHAPTERS))
    assert by_tense(client.get("/entity/ann?at=chapter 2")) == MIDWAY
    theirs = by_tense(client.get("/entity/ann?at=chapter 2&as=ann"))
    assert (theirs["present"], theirs["past"]) == (MIDWAY["present"], MIDWAY["past"])
    assert "Seal" in by_tense(client.get("/entity/ann?at=chapter 1"))["present"]


def test_two_vague_dates_in_one_year_are_that_year(client):
    assert "Riot 1385 " in words_on(client.get("/entity/riot"))
    assert "Riot 1385 –" not in words_on(client.get("/entity/riot"))
    assert "Serves Owls 1385 §" in words_on(client.get("/entity/bo"))
    assert "1385/1385" not in client.get("/timeline").text


def test_a_long_list_is_grouped_by_type_sorted_and_leads_to_the_rest(client):
    page, halls = client.get("/entity/town"), [f"Hall {number}" for number in range(1, 21)]
    assert re.search("Contains Buildings 20 Hall 1 .* Show all 20 Landmarks 1 Éowa", words_on(page))
    assert [name for name in named(page.text) if "Hall" in name] == halls[:12]
    assert named(client.get(link(page, "Show all 20")).text) == halls


def test_the_front_page_leads_to_the_rest(client):
    page = client.get("/?at=1340")
    assert "K8" not in words_on(page).partition("Browse")[0]
    assert named(client.get(link(page, "Show all 9")).text)[::2] == [f"K{n}" for n in range(9)]


def test_a_diagram_leads_to_the_rest(client):
    more = re.search(r'<a href="([^"]*)"><title>and 7 more', client.get("/graph/town").text)[1]
    assert len(named(client.get(unescape(more)).text)) == len(SIGHTS)


@pytest.mark.parametrize("path", ["/type?", "/type/Location?", "/ties/town?relation=LOCATED_IN&inward=1&"])
def test_a_filter_takes_part_of_a_name_in_any_case_and_without_accents(client, path):
    assert named(client.get(f"{path}filter=EOW").text) == ["Éowa's Well"]
    assert "No such name" in words_on(client.get(f"{path}filter=zz"))


def test_a_ledgers_filter_takes_part_of_a_name(build, serve):
    job = "{template: {id: job}, entity: {properties: [{name: code, type: string}]}, relations: [{name: LED_BY}]}"
    jobs = "{template: job, instances: [{name: J1, LED_BY: Éowa Reed}, {name: J2, LED_BY: Bo}]}"
    client = serve(build("entities: [Éowa Reed, Bo]", jobs_yaml=jobs, **{"templates/job_yaml": job}))
    assert named(client.get("/list/job?where.LED_BY=eow").text) == ["Éowa Reed"]


def test_keys_and_ids_are_shown_as_words(client):
    said = words_on(client.get("/entity/town?as=tier:public"))
    assert "Creed lawful evil Max HP 9 Seat of The Watch" in said


def test_the_timeline_shows_events(client):
    page = client.get("/timeline")
    assert {"Events", "Siege", "Fair", "Riot"} <= set(re.findall(r"<text[^>]*>([^<]*)", page.text))
    listed = words_on(client.get("/timeline?show=events")).partition("What happened")[2]
    assert "1335 Fair Three days of rain. 1360 Siege begins 1361 Siege ends" in listed
    assert "1315 Ann stole Seal 1300 Ann is born" in words_on(client.get("/timeline/ann?at=1315"))


def test_a_hubs_page_reads_only_the_start_of_a_list(build, serve, monkeypatch):
    monkeypatch.setattr("lore_engine.web.pages.ties._MOST_READ", 20)
    rows = "".join(f"M{n},MEMBER_OF,Guild,{1300 + n},{1301 + n}\n" for n in range(90))
    client = serve(
        build("", "calendar: gregorian", a_csv=f"subject,relation,object,valid_from,valid_until\n{rows}")
    )
    assert by_tense(client.get("/entity/guild?at=1380"))["present"] == {"M79", "M80"}
    rest = client.get("/ties/guild?relation=MEMBER_OF&inward=1&at=1380&tense=past")
    assert named(rest.text) == [f"M{n}" for n in range(79)]
