"""A site that is saved by chapter, in a real browser: from a disk, and from a host that only serves files."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from lore_engine.cli.main import app
from tests.secrets.plots import PICTURES
from tests.web.conftest import watched_tab

expect = pytest.importorskip("playwright.sync_api").expect

expect.set_options(timeout=60_000)

EARLY, LATE, OTHER = list(PICTURES)[:3]


def publish(folder, name, title, picture):
    """Gives the site of a book whose second chapter has this title and picture, and names the Ferryman so."""
    files = {
        "lore.yaml": "chapters: [Book/**]",
        "Book/1.md": "---\ntitle: The Ford\n---\nMira hired the Ferryman, and a heron watched.",
        "Book/2.md": f"---\ntitle: {title}\n---\nHe was {name}, and he told Mira of Odile.",
        "world.yaml": f"""
entities:
  - {{name: Mira, type: Person}}
  - {{name: Odile, type: Person}}
  - {{name: {name}, type: Person, aliases: [the Ferryman]}}
facts: [{{subject: {name}, relation: PARENT_OF, object: Mira, secret: true, told: chapter 2}}]
images: [{{file: {EARLY}, entity: Mira, told: chapter 1}}, {{file: {picture}, entity: Mira, told: chapter 2}}]
""",
    }
    for path, data in ({path: text.encode() for path, text in files.items()} | PICTURES).items():
        (folder / "world" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "world" / path).write_bytes(data)
    options = ["--world", str(folder / "world"), "--format", "site", "--out", str(folder / "a site")]
    app(["export", "--by-chapter", *options], standalone_mode=False)
    return folder / "a site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("one"), "Corvin Ashe", "Unmasked", LATE)


@contextmanager
def hosted(site):
    """Gives the site's URL, which is not the host's root."""
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/a%20site/"
        finally:
            server.shutdown()


def recorded(tab, site):
    """Gives a dict that gains each file that is asked for, with its bytes."""
    files = {}

    def record(request):
        name = url2pathname(urlsplit(request.url).path).partition(site.name)[2].lstrip("/\\") or "index.html"
        files[Path(name).as_posix()] = (site / name).read_bytes()

    tab.on("request", record)
    return files


def choose(tab, label):
    if tab.locator("[data-place-menu]").count():
        tab.locator("[data-place-menu] summary").press("Enter")
    tab.get_by_label("I have finished").select_option(label=label)
    with tab.expect_navigation():
        tab.get_by_role("button", name="Read up to here").press("Enter")


def search(tab, words):
    tab.get_by_label("Search").fill(words)
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    expect(tab.locator("#tally")).to_contain_text(words)
    return tab.locator("#found h3").all_inner_texts()


def visit_every_page(tab, url):
    seen, waiting = set(), {"?page=index"}
    while waiting:
        seen.add(link := waiting.pop())
        tab.goto(url + link)
        links = tab.eval_on_selector_all("a[href^='?']", "links => links.map(a => a.getAttribute('href'))")
        waiting |= {link.partition("#")[0] for link in links} - seen
    return seen


def test_all_that_a_visitor_is_sent_is_the_same_whatever_follows(browser, site, tmp_path):
    sent = []
    for one in (site, publish(tmp_path, "Lord Vane", "The Mask Falls", OTHER)):
        with hosted(one) as url, watched_tab(browser) as tab:
            files = recorded(tab, one)
            tab.goto(url)
            assert b"Mira" not in b"".join(files.values())
            choose(tab, "Chapter 1")
            assert "?page=entity-the_ferryman" in visit_every_page(tab, url)
            assert (search(tab, "Odile"), search(tab, "ferry")[0]) == ([], "the Ferryman")
            tab.locator("[data-place-menu] summary").click()
            expect(tab.get_by_role("option")).to_have_text(["Choose…", "Chapter 1: The Ford", "Chapter 2"])
            sent.append(files)
    assert sent[0] == sent[1]
    assert [data for name, data in sent[0].items() if name.startswith("images/")] == [PICTURES[EARLY]]
    everything = repr(sent[0]).lower()
    assert [word for word in ("heron", "corvin", "odile", "unmasked") if word in everything] == ["heron"]


def test_on_a_disk_the_place_is_remembered_and_moving_it_back_hides_again(browser, site):
    url = (site / "index.html").as_uri()
    with watched_tab(browser, viewport={"width": 390, "height": 700}) as tab:
        tab.goto(f"{url}?page=entity-odile")
        choose(tab, "Chapter 1")
        untold = tab.content()
        tab.goto(f"{url}?page=entity-nobody")
        assert (tab.content(), tab.locator("h1").inner_text()) == (untold, "Off the map")

        assert search(tab, "heron watched") == ["Chapter 1: The Ford"]
        tab.locator("#found a").click()
        tab.get_by_role("link", name="Read on → Chapter 2").click()
        expect(tab.locator("main")).to_contain_text("he told Mira of Odile")
        assert search(tab, "corvin")[0] == "Corvin Ashe"
        tab.locator("#found a").first.click()
        expect(tab.locator("h1")).to_have_text("Corvin Ashe")
        assert tab.evaluate("document.documentElement.scrollWidth") == 390

        other = tab.context.new_page()
        other.goto(url)
        expect(other.locator("[data-place-menu] summary")).to_contain_text("Chapter 2")
        choose(other, "Chapter 1: The Ford")
        expect(tab.locator("h1")).to_have_text("Off the map")
        tab.go_back()
        expect(tab.locator("#tally")).to_contain_text("No results")
        tab.locator("[data-place-menu] summary").click()
        tab.get_by_role("button", name="Next: Chapter 2").click()
        expect(tab.locator("#tally")).to_contain_text("2 results")


def test_a_place_that_is_gone_is_asked_for_again(browser, site):
    with browser.new_context() as context:
        tab = context.new_page()
        tab.goto((site / "index.html").as_uri())
        choose(tab, "Chapter 1")
        tab.evaluate("localStorage.setItem(localStorage.key(0), 'abc123')")
        tab.reload()
        expect(tab.get_by_label("I have finished")).to_have_value("")
