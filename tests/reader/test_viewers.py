"""Who is a reader, and how far they may read."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

from lore_engine import LoreError
from lore_engine.model.secrecy import Viewer
from lore_engine.reader import views
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.cli.conftest import lore  # noqa: F401
from tests.ingest.images.pictures import picture
from tests.queries.search.conftest import endpoint  # noqa: F401
from tests.reader.asking import facts, names
from tests.worlds import answer

# ruff: noqa: F811

LORE = """
entities: [{name: Mira, type: Person}, {name: Tam, type: Person}, {name: Odile, type: Person}]
facts:
  - {subject: Mira, relation: KNOWS, object: Tam, valid_from: chapter 1}
  - {subject: Mira, relation: KNOWS, object: Odile}
  - {subject: Odile, relation: PARENT_OF, object: Mira, secret: {known_by: [Odile]}, told: chapter 3}
"""
CHAPTERS = (
    "Mira and Tam hired a sailor at dawn.",
    "Odile sewed by the window all day.",
    "The truth came out at last.",
)
KNOWN, TWIST = "Mira KNOWS Tam chapter 1..", "Odile PARENT_OF Mira"


@pytest.fixture
def story(book):
    return book(LORE, *CHAPTERS)


def served(desk, viewer=None):
    return TestClient(
        application(Service(desk.root, Toolbox(viewer or Viewer()))), base_url="http://localhost"
    )


def test_a_reader_has_no_sources_checks_or_writes(story):
    reader = story.world.viewed_as(upto="chapter 3")
    assert facts(reader, None) == facts(story.world, "chapter 3") == [KNOWN, TWIST]
    assert "world.yaml" not in json.dumps(reader.call("find_facts"))
    for tool in ("who_knows", "record_facts", "find_orphans"):
        with pytest.raises(LoreError, match="unknown tool"):
            reader.call(tool)


def test_the_argument_opens_nothing_to_a_player(story):
    player = story.world.viewed_as(tier="public")
    assert facts(player, "chapter 3") == [KNOWN]
    assert set(names(player, "chapter 1")) == {"mira", "tam"}


def test_the_argument_tells_a_player_nothing_of_what_a_hidden_scene_names(story):
    player = story.world.viewed_as(tier="public")

    def asked():
        return [answer(player, "find_entities", upto=f"chapter {number}") for number in (1, 2, 3)]

    answers = []
    for text in ("Odile sewed.", "Nobody came."):
        story.write({"Book/2.md": f"---\nsecret: true\n---\n{text}"})
        answers.append(asked())
    assert answers[0] == answers[1]
    assert "Odile" not in json.dumps(answers)


def test_a_reader_within_a_chapter_has_only_its_first_scenes(book):
    text = "---\npresent: [Odile]\n---\n%% present: Mira %%\nShe rowed.\n\n* * *\n\nTam swam."
    desk = book("entities: [Mira, Tam, Odile]", text)
    assert set(names(desk.world, "chapter 1 scene 1")) == {"mira"}
    assert set(names(desk.world, "chapter 1")) == {"mira", "tam", "odile"}
    assert "swam" not in json.dumps(desk.call("search_lore", query="rowed", upto="chapter 1 scene 1"))


def test_a_setting_that_nothing_has_told_of_is_unknown(book):
    config = 'chapters: ["Book/**"]\nsettings: [home, underworld]'
    desk = book(LORE, *CHAPTERS, config=config, under_yaml="setting_id: underworld\nentities: [Mira]")
    assert "underworld" not in json.dumps(desk.call("list_worlds", upto="chapter 3"))


def test_a_reader_cannot_read_on_or_learn_that_there_is_more(story):
    reader = story.world.viewed_as(upto="chapter 2")
    assert set(names(reader, "chapter 1")) == {"mira", "tam"}
    later, absent = (json.dumps(answer(reader, "find_facts", upto=f"chapter {number}")) for number in (3, 9))
    assert later == absent.replace("9", "3")
    assert "there is no" in later


def test_told_opens_nothing_to_a_character_and_holds_back_what_they_know(story):
    assert facts(story.world.viewed_as("Tam", upto="chapter 3"), None) == [KNOWN]
    assert facts(story.world.viewed_as("Odile", upto="chapter 2"), None) == [KNOWN]
    assert facts(story.world.viewed_as("Odile", upto="chapter 3"), None) == [KNOWN, TWIST]


@pytest.mark.long
@pytest.mark.parametrize(
    "secret", ["{known_by: [{who: Tam, since: chapter 3}]}", "{learned_in: [chapter 3]}"]
)
def test_a_character_has_not_learned_what_they_learn_later(book, secret):
    fact = f"facts: [{{subject: Mira, relation: OWES, object: Tam, told: chapter 1, secret: {secret}}}]"
    desk = book(f"entities: [Mira, Tam]\n{fact}\nscenes: [{{scene: chapter 3, present: [Tam]}}]", *CHAPTERS)
    for number, knows in ((2, False), (3, True)):
        upto = f"chapter {number}"
        assert bool(facts(desk.world.viewed_as("Tam", upto=upto), None)) == knows
        brief = desk.call("query_as_npc", npc_name="Tam", question="What does Mira owe?", upto=upto)
        assert ("OWES" in json.dumps(brief)) == knows


@pytest.mark.parametrize(
    ("npc", "upto", "knows"), [("Odile", 2, False), ("Odile", 3, True), ("Tam", 3, False)]
)
def test_a_character_is_briefed_with_what_both_they_and_the_reader_know(story, npc, upto, knows):
    brief = story.call("query_as_npc", npc_name=npc, question="Who is Mira's parent?", upto=f"chapter {upto}")
    assert ("PARENT_OF" in json.dumps(brief) or "CHILD_OF" in json.dumps(brief)) == knows


def test_a_readers_present_is_their_place_and_not_the_worlds(book):
    desk = book(LORE, *CHAPTERS, config='chapters: ["Book/**"]\ncalendar: {now: chapter 1}')
    assert facts(desk.world, "chapter 3") == [KNOWN, TWIST]
    assert "chapter 2" in json.dumps(
        desk.call("state_at", entity="Mira", at_time="current", upto="chapter 2")
    )


def test_books_follow_each_other_and_a_campaign_is_on_its_own(book):
    config = """
        chapters: [{path: "Book/**", story: Salt}, {path: "Next/**", story: Glass}]
        sessions: ["Play/**"]
    """
    desk = book(
        "entities: [Mira, Tam, Odile]", "Mira.", config=config, **{"Next/1_md": "Tam.", "Play/1_md": "Odile."}
    )
    assert set(names(desk.world, "Salt, chapter 1")) == {"mira"}
    assert set(names(desk.world, "Glass, chapter 1")) == {"mira", "tam"}
    assert set(names(desk.world, "session 1")) & {"mira", "tam", "odile"} == {"odile"}


def test_an_unknown_place_lists_the_nearest_for_the_author(story):
    with pytest.raises(LoreError, match="the nearest: chapter 1; chapter 2; chapter 3"):
        story.call("find_facts", upto="chapter 9")
    with pytest.raises(LoreError, match="the nearest"):
        story.world.viewed_as(upto="chapter 9")
    with pytest.raises(LoreError, match="cannot be empty"):
        story.world.viewed_as(upto=" ")


def test_the_argument_is_listed_only_in_a_world_with_scenes(story, lore):
    def listing():
        tools = lore("tools", "--json", "--world", story.root).json["tools"]
        return {one["name"] for one in tools if "upto" in one["inputSchema"]["properties"]}

    assert {"find_facts", "query_as_npc"} <= listing()
    assert listing().isdisjoint({"who_knows", "record_facts"})
    story.write({f"Book/{number}.md": None for number in (1, 2, 3)})
    assert listing() == set()


@pytest.mark.long
def test_a_token_follows_its_scene_and_is_refused_without_it(story, lore):
    token = lore("token", "create", "--upto", "chapter 2", "--json", "--world", story.root).json
    assert token["viewer"] == "reader up to chapter 2"
    headers = {"Authorization": f"Bearer {token['token']}"}

    def asked():
        with served(story) as client:
            return client.post("/tools/find_entities", json={}, headers=headers)

    story.write({"Book/2.md": "A new chapter, of rain.", "Book/3.md": CHAPTERS[1], "Book/4.md": CHAPTERS[2]})
    assert "Odile" in asked().text
    story.write({"Book/3.md": CHAPTERS[2], "Book/4.md": None})
    assert asked().status_code == 403
    assert "chapter" not in asked().text


def test_a_servers_place_holds_for_a_token_that_has_none(story, lore):
    token = lore("token", "create", "--author", "--world", story.root).out.strip()
    with served(story, Viewer(upto="chapter 1")) as client:
        got = client.post("/tools/find_entities", json={}, headers={"Authorization": f"Bearer {token}"})
    assert {one["id"] for one in got.json()["entities"]} == {"mira", "tam"}


def test_the_author_can_see_the_wiki_as_a_reader(story):
    with served(story) as client:
        assert 'name="upto"' in client.get("/").text
        statuses = [
            client.get("/entity/odile", params={"upto": f"chapter {n}"}).status_code for n in (1, 2, 9)
        ]
        assert "Reader up to chapter 2" in client.get("/", params={"upto": "chapter 2"}).text
    assert statuses == [404, 200, 400]


def test_connect_passes_the_place_on(story, lore):
    made = lore("connect", "cursor", "--upto", "chapter 2", "--json", "--world", story.root).json
    assert made["mcpServers"]["lore"]["args"][-2:] == ["--upto", "chapter 2"]


def test_an_export_tells_the_author_what_lacks_a_told(story, lore, tmp_path):
    made = lore(
        "export",
        "--format",
        "yaml",
        "--upto",
        "chapter 2",
        "--out",
        tmp_path / "a.yaml",
        "--world",
        story.root,
    )
    assert "(facts: 1)" in made.err
    assert "`told`" in made.err
    assert "PARENT_OF" not in (tmp_path / "a.yaml").read_text()


def test_a_readers_image_is_served(book):
    desk = book(
        "entities: [Mira]\nimages: [{file: a.png, entity: Mira, told: chapter 2}]", *CHAPTERS, a_png=picture()
    )
    assert desk.call("recall_images", entity_id="Mira", upto="chapter 1")["images"] == []
    [image] = desk.call("recall_images", entity_id="Mira", upto="chapter 2")["images"]
    with served(desk) as client:
        assert client.get("/" + image["url"].split("/", 3)[3]).content == picture()


def test_a_reader_searches_by_meaning(endpoint, story):
    story.world.embed()
    assert "hired a sailor" in json.dumps(story.call("search_lore", query="mast", upto="chapter 1"))


def test_a_copy_is_made_once_and_again_only_when_what_is_told_changes(story, monkeypatch):
    made, copy = [], views.Copy
    monkeypatch.setattr(views, "Copy", lambda contents: made.append(contents) or copy(contents))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: facts(story.world, "chapter 2"), range(24))) == [[KNOWN]] * 24
    story.write({"Book/3.md": "Another ending."})
    assert (facts(story.world, "chapter 2"), len(made)) == ([KNOWN], 1)
    story.call(
        "record_facts", facts=[{"subject": "Tam", "relation": "OWES", "object": "Mira", "told": "start"}]
    )
    assert (facts(story.world, "chapter 2"), len(made)) == ([KNOWN, "Tam OWES Mira"], 2)
