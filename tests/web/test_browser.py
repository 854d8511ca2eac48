"""The sample world in a real browser."""

import shutil
from importlib.resources import files
from xml.etree import ElementTree

import pytest

from lore_engine.web.pages.registry import PAGES
from tests.cli.conftest import lore  # noqa: F401
from tests.secrets.test_tokens import running
from tests.server.conftest import Served
from tests.web.conftest import watched_tab

expect = pytest.importorskip("playwright.sync_api").expect

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def served(tmp_path_factory, browser):
    root = tmp_path_factory.mktemp("pages") / "world"
    shutil.copytree(files("lore_engine") / "sample" / "mardonari", root)
    server = Served(root)
    try:
        server.wait_until_listening()
        yield server
    finally:
        server.interrupt()


@pytest.fixture
def tab(browser, served):
    with watched_tab(browser, base_url=served.url) as tab:
        yield tab


def test_search_works_by_keyboard_as_one_types(tab):
    tab.goto("/")
    tab.keyboard.press("/")
    tab.keyboard.type("elarra")
    expect(tab.get_by_role("option").first).to_contain_text("Elara Raventhorne")
    tab.keyboard.press("ArrowDown")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1")).to_have_text("Elara Raventhorne")
    tab.get_by_label("Search").fill("scar over his eye")
    tab.keyboard.press("Enter")
    expect(tab.locator(".results li").first).to_contain_text("Aldric Raventhorne")


def test_the_slider_moves_the_page_and_links_keep_the_time(tab):
    tab.goto("/entity/aldric")
    slider = tab.get_by_role("slider")
    stops = slider.get_attribute("data-stops").split("|")
    slider.fill(str(stops.index("250 SA")))
    expect(tab.locator(".byline")).to_contain_text("Alive in 250 SA, aged 30")
    expect(tab.locator(".ties.present")).to_contain_text("Married to")
    slider.press("End")
    expect(tab.locator(".byline")).to_contain_text(f"Dead by {stops[-1]}")
    expect(tab.locator(".ties.past")).to_contain_text("Married to")
    tab.locator(".ties").get_by_role("link", name="Highcrown").click()
    expect(tab.locator("h1")).to_have_text("Highcrown")
    expect(tab.get_by_label("Date")).to_have_value(stops[-1])


def test_the_steps_move_the_time_and_the_readers_place_by_keyboard(tab):
    tab.goto("/story/the_honest_weight")
    tab.get_by_label("As of", exact=True).last.select_option(label="Chapter 3: The Assay")
    expect(tab.locator(".scene-row[aria-current]")).to_contain_text("The Assay")
    tab.get_by_label("As of: next").press("Enter")
    expect(tab.locator(".scene-row[aria-current]")).to_contain_text("The Hungry Winter")
    tab.locator("#choose-upto").select_option(label="Chapter 3: The Assay")
    expect(tab.locator(".scene-row")).to_have_count(3)
    expect(tab.locator("body")).not_to_contain_text("The Hungry Winter")
    tab.get_by_label("Read up to: next").press("Enter")
    expect(tab.locator(".scene-row")).to_have_count(4)
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="The Ninetieth Cellar").click()
    expect(tab.locator(".scene-changes")).to_contain_text("Jasper Quill member of The Cellarmen")


def test_the_author_switches_viewer(tab):
    tab.goto("/")
    expect(tab.locator("main")).to_contain_text("Thieves guild missions")
    tab.locator(".menu summary").click()
    tab.get_by_label("A character or group").fill("garrick")
    tab.get_by_role("option", name="Garrick the Cooper").click()
    expect(tab.locator(".frontispiece")).to_contain_text("as known to Garrick the Cooper")
    expect(tab.locator("main")).not_to_contain_text("Thieves guild missions")
    tab.get_by_role("link", name="Index").click()
    tab.locator(".menu summary", has_text="Garrick").click()
    tab.get_by_role("link", name="Noble").click()
    expect(tab.locator(".menu summary")).to_contain_text("Noble")


def test_each_picture_opens_and_saves(tab):
    tab.goto("/entity/aldric")
    for menu, name in [
        (".tabs", "Family tree"),
        (".tabs", "Connections"),
        (".tabs", "Timeline"),
        ("header", "Timeline"),
        ("header", "Planes"),
    ]:
        with tab.expect_navigation():
            tab.locator(menu).get_by_role("link", name=name).click()
        expect(tab.locator(".canvas > svg")).to_be_visible()
    with tab.expect_download() as saved:
        tab.get_by_text("Save as SVG").click()
    assert "The Gloaming" in "".join(ElementTree.parse(saved.value.path()).getroot().itertext())


def test_the_review_queue_is_worked_and_undone(tab, served):
    facts = [
        {"subject": "aldric", "relation": "VISITED", "object": town, "quote": f"He saw {town}."}
        for town in ("Mardsville", "Frosthollow")
    ]
    served.call("record_facts", facts=facts, propose=True)
    tab.goto("/review")
    tab.locator(".case", has_text="He saw Mardsville.").get_by_role("button", name="Accept").click()
    expect(tab.get_by_role("status")).to_contain_text("proposals accepted: 1")
    tab.locator(".case", has_text="He saw Frosthollow.").get_by_role("button", name="Reject").click()
    expect(tab.get_by_role("status")).to_contain_text("proposals rejected: 1")
    visits = served.call("find_facts", subject="aldric", relation="VISITED")[1]["facts"]
    assert {fact["object"] for fact in visits} & {"Mardsville", "Frosthollow"} == {"Mardsville"}

    clash = tab.locator(".case", has_text="Incompatible relations")
    expect(clash.locator(".side")).to_contain_text(["mistakes.yaml:", "alliances.csv:"])
    clash.get_by_label("Reason").fill("A war in name only.")
    clash.get_by_role("button", name="Accept").click()
    expect(clash).to_have_count(0)
    tab.get_by_role("link", name="History").click()
    tab.locator(".revisions li", has_text="findings accepted").get_by_role("button").click()
    expect(tab.locator(".revisions .undone")).to_have_count(1)
    tab.get_by_role("link", name="Review").click()
    clash.get_by_role("button", name="Retract").first.click()
    expect(tab.get_by_role("status")).to_contain_text("Retract")
    expect(clash).to_have_count(0)

    merging = tab.get_by_role("region", name="Two entries")
    merging.locator("[name=drop]").fill("the_seventh_key")
    merging.locator("[name=keep]").fill("The Pale Ledger")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_contain_text("Merge")
    assert served.call("entity_context", name="The Seventh Key")[1]["name"] == "The Pale Ledger"


def test_a_draft_is_marked_and_survives_a_change_of_time(tab):
    tab.goto("/draft?at=300+SA")
    tab.locator("textarea").fill("🕯 At dusk,\n\nAldric Raventhorne rode in.")
    tab.get_by_role("button", name="Check").click()
    expect(tab.locator("mark")).to_have_text("Aldric Raventhorne1")
    slider = tab.get_by_role("slider")
    slider.fill(str(slider.get_attribute("data-stops").split("|").index("250 SA")))
    expect(tab.get_by_role("status")).to_contain_text("Nothing that was checked")
    expect(tab.locator("textarea")).to_have_value("🕯 At dusk,\n\nAldric Raventhorne rode in.")


def test_a_double_click_accepts_one_proposal(tab, served):
    facts = [
        {"subject": "elara", "relation": "VISITED", "object": town} for town in ("Mardsville", "Frosthollow")
    ]
    served.call("record_facts", facts=[*facts, facts[0] | {"subject": "garrick"}], propose=True)
    tab.goto("/review?kind=proposal")
    accept = tab.get_by_role("button", name="Accept", exact=True).first
    with tab.expect_navigation():
        accept.click()
    # The page has come back before the second half of the double click, which lands on the next proposal.
    accept.hover()
    tab.mouse.down(click_count=2)
    tab.mouse.up(click_count=2)
    with tab.expect_navigation():
        tab.get_by_role("button", name="Reject them").click()
    expect(tab.get_by_role("status")).to_contain_text("proposals rejected: 2")


def test_a_pasted_draft_is_kept_for_its_own_token_alone(browser, build, lore):  # noqa: F811
    desk = build("entities: [{name: Ann, type: Person, born: 300, died: 350}]")
    mine, other = (lore("token", "create", "--author", "--world", desk.root).out.strip() for _ in range(2))
    with running(Served(desk.root)) as server, watched_tab(browser, base_url=server.url) as tab:

        def draft_under(token):
            tab.context.add_cookies(
                [{"name": f"lore_token_{server.port}", "value": token, "url": server.url}]
            )
            tab.goto("/draft")
            return tab.locator("textarea")

        (text := draft_under(mine)).fill("Ann rode in.")
        tab.get_by_role("link", name="History").click()
        tab.get_by_role("link", name="Draft").click()
        expect(text).to_have_value("Ann rode in.")
        with tab.expect_navigation():
            tab.get_by_label("Date").fill("320")
            tab.keyboard.press("Enter")
        expect(text).to_have_value("Ann rode in.")
        expect(draft_under(other)).to_have_value("")
        expect(draft_under(mine)).to_have_value("Ann rode in.")
        tab.locator(".menu summary").click()
        with tab.expect_navigation():
            tab.get_by_role("button", name="Sign out").click()
        assert "Ann" not in tab.evaluate("JSON.stringify(localStorage)")


@pytest.mark.long
@pytest.mark.parametrize("width", [360, 1280])
def test_no_page_is_wider_than_the_screen(browser, served, width):
    names = {"type": "Person", "list": "black_market_lot", "ties": "house_vyr?relation=MEMBER_OF&inward=1"}
    names |= dict.fromkeys(("story", "grid", "order"), "the_honest_weight") | {"scene": "chapter 5"}
    names |= {"scene-keys": "chapter 5", "tree": ""}
    paths = [
        path.replace("{name:path}", names.get(name, "aldric")).replace("{name}", "power")
        for name, page in PAGES.items()
        for path in page.paths
        if name not in ("fact", "preview")  # One needs an id, and the other is no whole page.
    ]
    with watched_tab(browser, base_url=served.url, viewport={"width": width, "height": 700}) as tab:
        for path in (*paths, "/problems", "/start", "/search?q=throne", "/entity/aldric?as=elara"):
            assert tab.goto(path).ok, path
            assert tab.evaluate("document.documentElement.scrollWidth") == width, path


def test_a_saved_site_is_searched_from_a_disk(browser, build, lore, tmp_path):  # noqa: F811
    desk = build("entities: [{name: Éowa, type: Person, summary: Keeps bees.}, {name: Eowyn, secret: true}]")
    site = tmp_path / "site"
    assert (
        lore("export", "--world", desk.root, "--format", "site", "--tier", "public", "--out", site).code == 0
    )
    with watched_tab(browser) as tab:
        tab.goto((site / "index.html").as_uri())
        tab.get_by_label("Search").fill("eow")
        expect(tab.get_by_role("option")).to_have_text(["ÉowaPerson"])
        tab.get_by_label("Search").fill("bees")
        tab.keyboard.press("Enter")
        tab.locator("#found").get_by_role("link", name="Éowa").click()
        expect(tab.locator(".lede")).to_have_text("Keeps bees.")
