"""The pages of stories and scenes, and the controls that step through them."""

import re
from html import unescape
from textwrap import fill

import pytest
from starlette.testclient import TestClient

from lore_engine.model.secrecy import Viewer
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.web.conftest import words_on

CONFIG = """
chapters: [{path: "Salt/**", story: The Salt Road}, {path: "Next/**", story: Mira Drowned}]
"""
LORE = """
entities:
  - {name: Mira, type: Person}
  - {name: Tam, type: Person, died: chapter 3}
  - {name: Odile, type: Person}
  - {name: Orr, type: Location}
facts:
  - {subject: Tam, relation: SERVES, object: Mira, valid_from: The Ford, valid_until: Ashes}
  - {subject: Odile, relation: PARENT_OF, object: Mira, secret: true, told: The Truth}
"""
BOOK = {
    "Salt/1_md": "---\npov: Mira\npresent: [Tam]\nwhere: Orr\n---\n# Chapter 1: The Ford\n\nMira hired Tam.",
    "Salt/2_md": "---\nflashback: true\n---\n# Chapter 2: Long Ago\n\nOdile sewed.",
    "Salt/3_md": "# Chapter 3: Ashes\n\nTam fell.\n\n***\n\nMira dug a grave.",
    "Salt/4_md": "---\npresent: [Tam]\n---\n# Chapter 4: The Truth\n\nOdile spoke, and Tam nodded.",
    "Next/1_md": "# Chapter 1: The Wake\n\nNobody came.",
}


@pytest.fixture
def story(build):
    return build(LORE, CONFIG, **BOOK)


def served_to(desk, **viewer):
    return TestClient(application(Service(desk.root, Toolbox(Viewer(**viewer)))), "http://localhost")


def options(response, control):
    listed = re.search(rf'<select id="choose-{control}".*?</select>', response.text, re.DOTALL)[0]
    return [unescape(label) for label in re.findall(r"<option[^>]*>([^<]*)", listed)][1:]


def step(response, which):
    found = re.search(rf'id="{which}"[^>]*href="([^"]*)"', response.text)
    return found and unescape(found[1])


def test_the_outline_gives_each_scenes_viewpoint_cast_and_place(story, serve):
    client = serve(story)
    assert "The Salt Road Book · 4 chapters · 5 scenes" in words_on(client.get("/story"))
    outline = words_on(client.get("/story/the_salt_road"))
    assert "Chapter 1 The Ford 3 words Where Orr Viewpoint Mira With Tam" in outline
    assert "Long Ago 2 words flashback Named Odile" in outline
    assert "Chapter 3 Ashes Scene 1 2 words Named Tam Scene 2 4 words" in outline


def test_a_scene_links_its_names_and_says_what_changes(story, serve):
    client = serve(story)
    page = client.get("/scene/The Ford")
    assert re.search(r'<a href="/entity/mira"[^>]*>Mira</a> hired', page.text)
    assert "First appearances Mira , Orr , Tam Begins or happens Tam serves Mira" in words_on(page)
    assert 'rel="next" href="/scene/the_salt_road_chapter_2"' in page.text
    ended = words_on(client.get("/scene/chapter 3 scene 2")).partition("Ends")[2]
    assert "Tam serves Mira" in ended
    assert "Tam died" in ended
    assert "Comes to light Odile parent of Mira learned by the reader" in words_on(
        client.get("/scene/The Truth")
    )


@pytest.mark.parametrize(
    ("sentence", "space"), [("Wave number {} broke on the shingle.", " "), ("第{}个浪打在石滩上。", "")]
)
def test_a_long_scene_is_whole_and_repeats_nothing(build, serve, sentence, space):
    sentences = map(sentence.format, range(10**6))
    paragraphs = [space.join(next(sentences) for _ in range(size)) for size in (3, 150, 20, 1, 40, 40)]
    page = serve(build(config="chapters: [1.md]", **{"1_md": "\n\n".join(paragraphs)})).get(
        "/scene/chapter 1"
    )
    assert re.findall(r"<p>(.*?)</p>", page.text.partition('class="scene-text"')[2]) == paragraphs


def test_a_wrapped_manuscript_runs_on_and_keeps_its_verse_and_emphasis(build, serve):
    prose = "The tide went out across the flats, and **nobody** was there to see it go. " * 60
    text = fill(prose, 72) + "\n\nRow, boys, row,\nand home we go."
    page = serve(build(config="chapters: [1.md]", **{"1_md": text})).get("/scene/chapter 1").text
    paragraph, verse = re.findall(r"<p>(.*?)</p>", page.partition('class="scene-text"')[2], re.DOTALL)
    assert re.sub("</?strong>", "**", paragraph) == prose.strip()
    assert verse == "Row, boys, row,<br>\nand home we go."


def test_findings_are_marked_for_the_author_alone(story, serve):
    story.write(
        {"Salt/5.md": "Mira had grey eyes.", "Salt/6.md": "Then Mira narrowed her green eyes at him."}
    )
    for number, value, quote in [
        (5, "grey", "Mira had grey eyes"),
        (6, "green", "Mira narrowed her green eyes"),
    ]:
        eyes = {"value": value, "quote": quote}
        story.call("record_facts", entities=[{"name": "Mira", "eyes": eyes}], source=f"chapter {number}")
    client = serve(story)
    marks = re.findall(r"<mark[^>]*>(.*?)</mark>", client.get("/scene/chapter 6").text)
    assert "".join(marks) == "Mira narrowed her green eyes<sup>1</sup>"
    assert '<mark class="finding warning">Tam<sup>1</sup></mark>' in client.get("/scene/chapter 4").text
    assert "<mark" not in client.get("/scene/chapter 6?as=tier:public").text


def test_the_grid_and_an_entitys_page_say_who_is_where(story, serve):
    client = serve(story)
    rows = re.findall(
        r'<th scope="row">.*?<span>(.*?)</span>(.*?)</tr>', client.get("/grid/the_salt_road").text, re.DOTALL
    )
    assert {name: re.findall(r'<td>(?:<a class="role (\w+))?', cells) for name, cells in rows} == {
        "Tam": ["present", "", "named", "present"],
        "Mira": ["viewpoint", "", "named", ""],
        "Odile": ["", "named", "", "named"],
    }
    page = words_on(client.get("/entity/tam"))
    assert "The Salt Road in 3 chapters: Chapter 1 to Chapter 4" in page
    assert "Mentioned in Chapter 1: The Ford The Salt Road" in page
    assert "ends Tam serves Mira" in page.partition("Chapter 3, scene 2")[2]
    assert "Chapter 4: The Truth The Salt Road present Odile spoke" in words_on(
        client.get("/appearances/tam")
    )


def test_an_unknown_order_is_a_range_and_an_assumed_one_says_so(build, serve):
    keys = ["when: 410", "flashback: true\nwhen: 390", "thread: north", "thread: south", "title: Home"]
    files = {f"Book/{number}_md": f"---\n{key}\n---\nRain fell." for number, key in enumerate(keys, 1)}
    page = serve(build(config="chapters: [Book]", **files)).get("/order/book").text
    assert re.findall(r'role="img" aria-label="(.*?)"', page) == [
        "Number 2 of 5 to happen",
        "Number 1 of 5 to happen",
        *["Order unknown: from number 3 to number 4 of 5 to happen"] * 2,
        "Number 5 of 5 to happen, by assumption",
    ]
    assert re.findall(r'<li class="(goes-back|)"', page) == ["", "goes-back", "", "", ""]


def test_the_time_steps_through_a_story_that_has_no_dates(story, serve):
    client, query, states = serve(story), "", []
    while query is not None:
        page = client.get(f"/entity/tam{query}")
        states += re.findall(r"Dead by|Alive in|Perhaps alive", words_on(page))
        query = step(page, "next-at")
    assert len(states) == 5
    assert ("Dead by" in states[:2], states[3:]) == (False, ["Dead by"] * 2)


@pytest.mark.parametrize("viewer", [{}, {"tier": "public"}])
def test_a_reader_goes_on_to_the_end_and_meets_no_title_early(story, viewer):
    titles = ["The Ford", "Long Ago", "Ashes", "The Truth", "The Wake"]
    with served_to(story, **viewer) as client:
        query = "?upto=The Ford"
        for read in range(1, 6):
            page = client.get(f"/story{query}")
            assert [title for title in titles if title in page.text] == titles[:read]
            assert ("drowned" in page.text.lower()) == (read == 5)
            assert len(options(page, "at")) == read
            query = step(page, "next-upto")
    assert query is None


def test_reading_on_opens_the_next_scene_even_within_a_chapter(story, serve):
    client = serve(story)
    page, headings = client.get("/scene/chapter 3?upto=chapter 3 scene 1"), []
    while onward := re.search(r'rel="next" href="([^"]*)"', page.text):
        page = client.get(unescape(onward[1]))
        headings += re.findall(r"<title>(.*?) ·", page.text)
    assert headings == ["Chapter 3, scene 2: Ashes", "Chapter 4: The Truth", "Chapter 1: The Wake"]


def test_the_menu_names_the_reader_and_leaves_their_place_to_its_control(story, serve):
    page = serve(story).get("/?upto=The Ford")
    assert "<b>Reader</b></summary>" in page.text
    assert "as known to Reader up to" in words_on(page)


def test_a_tokens_own_limit_is_never_widened(story):
    with served_to(story, upto="Long Ago") as client:
        page = client.get("/", params={"upto": "#1"})
        assert options(page, "upto") == ["Chapter 1: The Ford", "Chapter 2"]
        assert step(client.get(step(page, "next-upto")), "next-upto") is None
        beyond = [client.get("/", params={"upto": upto}) for upto in ("#3", "chapter 3")]
        assert [one.status_code for one in beyond] == [400, 400]
        assert client.get("/scene/chapter 3").status_code == 404
        assert "Ashes" not in client.get("/scene/chapter 2?after=1").text


def test_a_player_who_has_set_no_place_is_offered_only_numbers(story):
    with served_to(story, tier="public") as client:
        assert options(client.get("/"), "upto") == [f"Chapter {number}" for number in (1, 2, 3, 4, 1)]


def test_a_hidden_chapter_is_in_no_page_or_control(story, serve):
    story.write({"Salt/2.md": "---\nsecret: true\n---\n# Chapter 2: Long Ago\n\nOdile sewed."})
    client = serve(story)
    paths = [f"/{page}/the_salt_road" for page in ("story", "grid", "order")] + ["/appearances/odile"]
    for viewer in ("tier:public", "mira"):
        for path in paths:
            page = client.get(path, params={"as": viewer})
            assert (page.status_code, "Long Ago" in page.text, "sewed" in page.text) == (200, False, False)
        hidden, missing = (client.get(f"/scene/chapter {number}", params={"as": viewer}) for number in (2, 9))
        assert (hidden.status_code, hidden.text) == (404, missing.text)


def test_an_excerpt_marks_whole_names_and_shows_no_asterisks(build, serve):
    book = {"Salt/1_md": "Old Bram was *not* so _very_ old. Brambles grew, 2 * 3 * 4."}
    client = serve(build("entities: [{name: Old Bram, type: Person}]", "chapters: [Salt/**]", **book))
    for page in ("entity", "appearances"):
        gist = "<mark>Old Bram</mark> was not so very old. Brambles grew, 2 * 3 * 4."
        assert gist in client.get(f"/{page}/old_bram").text


def test_the_slider_reaches_the_years_of_scenes(build, serve):
    book = {"Salt/1_md": "---\nwhen: 40 TA\n---\nAnn woke."}
    client = serve(build("entities: [{name: Ann, type: Person, born: 3 TA}]", "chapters: [Salt/**]", **book))
    page = client.get("/entity/ann")
    assert 'data-stops="3 TA|40 TA"' in page.text
    assert "Ann born 3 TA" in words_on(page)


def test_a_scene_says_when_two_names_turn_out_to_be_one(build, serve):
    lore = "entities: [{name: Ann, type: Person, aliases: [{value: the Moth, told: chapter 1}]}]"
    client = serve(build(lore, "chapters: [Salt/**]", **{"Salt/1_md": "Ann took off her mask."}))
    for viewer in ("", "?upto=chapter 1"):
        said = words_on(client.get(f"/scene/chapter 1{viewer}"))
        assert "Comes to light Ann is also called the Moth" in said


def test_a_readers_preview_recalls_where_someone_was_first_named(story, serve):
    client = serve(story)
    card = client.get("/preview/odile?upto=chapter 4").text
    assert "<mark>Odile</mark> sewed." in card
    assert "First named in Chapter 2: Long Ago" in card
    assert "later than you have read" in words_on(client.get("/entity/odile?upto=The Ford"))
