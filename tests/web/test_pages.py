import json
import re

import pytest

from tests.cli.conftest import lore  # noqa: F401
from tests.web.conftest import client_of, words_on

CONFIG = "calendar: gregorian\nsettings: [{id: other, name: Elsewhere}]\nsetting: main"
LORE = """
entities:
  - {name: Ann, type: Person, born: 1300, died: 1360-03-02}
  - {name: Bo, type: Person, born: 1340, relations: [{type: CHILD_OF, to: Ann}]}
  - {name: Keep, type: Building}
  - {name: Vault, type: Building, secret: noble}
facts:
  - {subject: Ann, relation: RULED, object: Keep, valid_from: 1320, valid_until: 1350, quote: Hers by right.}
"""
JOB = """
template: {id: job}
entity:
  properties:
    - {name: code, type: string, required: true, unique: true}
    - {name: pay, type: int}
    - {name: method, type: string}
    - {name: aside, type: string}
npc_knowledge: {field_overrides: [{field: method, min_tier: noble}]}
ui: {icon: "🗡", color: "#8b0000", list_columns: [code, pay, method]}
"""
JOBS = "{template: job, instances: [{code: J1, pay: 900, method: poison}, {code: J2, pay: 80}, {code: J3, pay: 1200}]}"


@pytest.fixture(scope="module")
def client(lasting_desk):
    elsewhere = "{setting_id: other, entities: [{name: Ann, type: Deity}]}"
    files = {"lore.yaml": CONFIG, "world.yaml": LORE, "other.yaml": elsewhere}
    assert lasting_desk.write(files | {"jobs.yaml": JOBS, "templates/job.yaml": JOB})["errors"] == []
    with client_of(lasting_desk) as client:
        yield client


def test_facts_have_dates_and_only_the_author_gets_their_sources(client):
    assert "Rulers Ann 1320–1350 § Hers by right. world.yaml:8" in words_on(client.get("/entity/keep"))
    assert words_on(client.get("/entity/keep?as=tier:public")).endswith("Rulers Ann 1320–1350")
    assert "Died 2 March 1360" in words_on(client.get("/entity/ann"))


def test_the_front_page_tells_how_things_stood(client):
    assert "In power Ann rules Keep Among the living Ann aged 45 Bo aged 5" in words_on(
        client.get("/?at=1345")
    )
    assert "In 1370 Among the living Bo aged 30 Records" in words_on(client.get("/?at=1370"))


def test_every_link_keeps_the_time_the_viewer_and_the_setting(client):
    page = client.get("/entity/ann?at=1345&as=tier:noble&setting=other")
    links = re.findall(r'<a [^>]*href="(/[^"]*)"', page.text.partition("<footer")[0])
    assert "Deity" in words_on(page)
    assert all("?as=tier%3Anoble&amp;at=1345&amp;setting=other" in link for link in links)


def test_a_hidden_page_is_a_missing_one(client):
    for kind in ("entity", "graph", "family", "timeline", "mentions"):
        hidden, missing = (client.get(f"/{kind}/{name}?as=tier:public") for name in ("vault", "nothing"))
        assert (hidden.status_code, hidden.headers, hidden.content) == (404, missing.headers, missing.content)
    assert client.get("/entity/vault?as=tier:noble").status_code == 200


@pytest.mark.parametrize("query", ["as=Anne", "as=tier:nobel", "as=tier:", "as=bo&at=1310"])
def test_a_slip_in_the_viewer_never_shows_the_authors_view(client, query):
    said = words_on(client.get(f"/type?{query}"))
    assert ("what anyone may know" in said, "Vault" in said) == (True, False)


def test_a_bad_date_is_explained(client):
    assert 'Cannot read the date "Smarch"' in words_on(client.get("/entity/ann?at=Smarch"))


def test_a_template_list_sorts_filters_and_keeps_its_restrictions(client):
    page = client.get("/list/job?sort=-pay&where.pay=100")
    assert "Code Pay Method J3 1,200 J1 900 poison 2 rows" in words_on(page)
    assert ('fill="#8b0000"' in page.text, "🗡" in page.text) == (True, True)
    assert "J2 80 redacted J1 900 redacted" in words_on(client.get("/list/job?as=tier:public&sort=pay"))
    for query in ("sort=method", "where.method=poison"):
        said = words_on(client.get(f"/list/job?as=tier:public&{query}"))
        assert ("needs the tier noble" in said, "J1" in said) == (True, False)


def test_a_hub_is_folded_and_its_members_are_paged(build, serve):
    rows = [f"M{number:03},MEMBER_OF,Guild" for number in range(230)] + ["Zed,LEADS,Guild"]
    client = serve(build(facts_csv="\n".join(["subject,relation,object", *rows])))

    def members(path):
        return re.findall(r"M\d{3}", words_on(client.get(path)))

    assert len(members("/entity/guild")) == 12
    assert "Led by Zed" in words_on(client.get("/entity/guild"))
    listed = [members(f"/ties/guild?relation=MEMBER_OF&inward=1&page={page}") for page in (1, 2, 3)]
    assert sorted(name for page in listed for name in page) == [row[:4] for row in rows[:-1]]


def test_notes_are_linked_both_ways(build, serve):
    note = (
        "# Youth\n*Born* near [[Keep]], and loved [[Bo|a miller]].\n\n| Day | Deed |\n|-|-|\n| One | Rode |\n"
    )
    client = serve(build(Ann_md=note, Keep_md="Cold.", Bo_md="Floury."))
    page = client.get("/entity/ann").text
    assert '<em>Born</em> near <a href="/entity/keep">Keep</a>' in page
    assert 'loved <a href="/entity/bo">a miller</a>' in page
    assert (">Youth</h2>" in page, "<td>Rode</td>" in page) == (True, True)
    assert "Mentioned in Ann Youth" in words_on(client.get("/entity/keep"))


def test_names_are_linked_in_any_script_and_spelling(build, serve):
    people = "entities: [{name: Bjørg}, {name: 月姫}, {name: Ash}, {name: The Tin Duke}]"
    desk = build(people, Mill_md="The ash fell on Bjorg, Ash and the Tin Duke. その夜月姫は来た。")
    page = serve(desk).get("/entity/mill").text
    assert {"Bjorg", "月姫", "Ash", "the Tin Duke"} <= set(re.findall(r">([^<]+)</a>", page))
    assert "The ash fell" in page


def test_an_id_that_looks_like_a_path_has_its_page(build, serve):
    ids = ["..", ".", "a/b", "../../c", "d?e#f"]
    client = serve(
        build(json.dumps({"entities": [{"id": one, "name": f"N{n}"} for n, one in enumerate(ids)]}))
    )
    links = re.findall(r'href="(/entity/[^"]*)">(N\d)', client.get("/type").text)
    assert [f"<h1>{name}</h1>" in client.get(link).text for link, name in links] == [True] * len(ids)


def test_a_month_that_the_calendar_lacks_stays_as_written(build, serve):
    client = serve(build("entities: [{name: Ann, motto: year_3.month_0 or year_3.month_1}]", CONFIG))
    assert "year_3.month_0 or January 3" in words_on(client.get("/entity/ann"))


def test_a_tiers_slider_has_no_stop_at_a_secret(build, serve):
    client = serve(build("entities: [{name: A, born: 1, died: 9}, {name: B, born: 5, secret: true}]", CONFIG))
    stops = [re.search('data-stops="(.*)"', client.get(path).text)[1] for path in ("/", "/?as=tier:public")]
    assert stops == ["1|5|9", "1|9"]


def test_search_finds_the_entries_of_logs(build, serve):
    log = """
    template: {id: omen}
    log: {time: day, properties: [{name: day, type: time_ref}, {name: sign, type: text, embedded: true}]}
    """
    omens = "{template: omen, events: [{day: 1310, sign: A red comet}, {day: 1311, sign: A black comet, secret: true}]}"
    client = serve(build("", CONFIG, omens_yaml=omens, **{"templates/omen_yaml": log}))
    assert "Omen 1311 A black comet" in words_on(client.get("/search?q=comet"))
    assert words_on(client.get("/search?q=comet&as=tier:public")).endswith("1 result O Omen 1310 A red comet")


def test_proposals_are_told_with_names(build, serve):
    desk = build("entities: [{id: p1, name: Ann Reed}]", CONFIG)
    desk.call(
        "record_facts",
        entities=[{"id": "p2", "name": "Bo Marsh", "type": "Person", "born": "1300-03-02"}],
        facts=[{"subject": "p1", "relation": "ALLIED_WITH", "object": "p2", "valid_from": "1320"}],
        propose=True,
    )
    client = serve(desk)
    said = words_on(client.get("/review?kind=proposal"))
    assert re.search("It says Bo .*? Its", said)[0] == "It says Bo Marsh Type: Person Born: 2 March 1300 Its"
    assert "It says Ann Reed allied with Bo Marsh from 1320 Its evidence" in said
    assert client.post("/review", data={"accept": " "}).status_code == 400


def test_a_site_has_every_page_about_an_entity(build, lore, tmp_path):  # noqa: F811
    lore(
        "export",
        "--world",
        build(LORE, CONFIG).root,
        "--format",
        "site",
        "--out",
        tmp_path / "site",
        "--author",
    )
    pages = {file.name.partition("-")[0] for file in (tmp_path / "site").glob("*-ann.html")}
    assert pages == {"entity", "family", "graph", "timeline"}


def test_problems_have_their_file_and_line(desk, serve):
    desk.write({"lore.yaml": "", "people.yaml": "entities:\n  - {name: Ann, born: 3th_age.year_1}"})
    client = serve(desk)
    assert re.search(r"refused people.yaml .* Line 2 .*3th_age", words_on(client.get("/problems")))
    assert "A blank map" in words_on(client.get("/"))


def test_a_warning_lasts_until_its_file_is_mended_whoever_read_it(desk, serve):
    desk.write({"lore.yaml": "", "cast.csv": "name,born\nAnn,Blorp 7\n"})
    assert re.search(r"warning cast.csv Line 2 .*Blorp", words_on(serve(desk).get("/problems")))
    desk.write({"cast.csv": "name,born\nAnn,7\n"})
    assert "No file has a problem" in words_on(serve(desk).get("/problems"))


def test_a_saved_site_has_no_dead_link_and_no_secret(client, lasting_desk, lore, tmp_path):  # noqa: F811
    site = tmp_path / "site"
    export = ("export", "--world", lasting_desk.root, "--format", "site", "--out", site)
    assert "must name its viewer" in lore(*export).err
    assert lore(*export, "--tier", "public").code == 0
    texts = [file.read_text(encoding="utf-8") for file in site.rglob("*.*")]
    links = {
        link for text in texts for link in re.findall(r'(?:href|src|action|data-index)="([^"?#]+)', text)
    }
    assert {"entity-ann.html", "family-bo.html", "list-job.html"} <= links
    assert [link for link in links if not (site / link).is_file()] == []
    assert [word for word in ("Vault", "poison", "world.yaml", "Deity") if word in "".join(texts)] == [
        "Deity"
    ]


def test_a_leap_day_has_the_name_that_the_calendar_gives_it(build, serve):
    config = """calendar: {leap_days: [{name: "Raven's Day", after: Month 2, every: 4}]}"""
    client = serve(build("entities: [{name: Ann, type: Person, born: 3rd_age.year_384.ravens_day}]", config))
    assert "Raven's Day 384 TA" in words_on(client.get("/entity/ann"))


@pytest.mark.long
def test_a_search_for_what_happened_in_a_session_shows_its_text(desk, serve):
    played = "We set out.\n\n> [!secret]\n> Pim lies."
    desk.write({"lore.yaml": "sessions: ['S*.md']", "Session 1.md": played, "Session 2.md": "We came home."})
    client = serve(desk)
    shown = words_on(client.get("/search", params={"q": "what happened in session 1"}))
    assert ("We set out." in shown, "Pim lies." in shown, "We came home." in shown) == (True, True, False)
    shown = words_on(client.get("/search", params={"q": "What happened in session 1?", "as": "tier:public"}))
    assert ("We set out." in shown, "Pim" in shown) == (True, False)
