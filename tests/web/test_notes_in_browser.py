"""Reading a vault in a real browser, while its files are being edited."""

import pytest

from tests.server.conftest import Served
from tests.web.conftest import watched_tab

expect = pytest.importorskip("playwright.sync_api").expect

expect.set_options(timeout=60_000)

FILLER = "".join(f"## Street {number}\nIt is the way to gate {number}.\n\n" for number in range(40))
HARBOUR = f"[[Ann]] rules here.\n\n> [!tip]- Tides\n> High at noon.\n\n{FILLER}"


@pytest.fixture(scope="module")
def vault(tmp_path_factory, browser):
    root = tmp_path_factory.mktemp("vault")
    files = {"lore.yaml": "notes: {}", "Places/Harbour.md": HARBOUR, "People/Ann.md": "She swam the strait."}
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_text(text)
    server = Served(root)
    try:
        server.wait_until_listening()
        yield root, server.url
    finally:
        server.interrupt()


@pytest.fixture
def tab(browser, vault):
    with watched_tab(browser, base_url=vault[1], viewport={"width": 1280, "height": 700}) as tab:
        tab.goto("/entity/harbour")
        yield tab


def test_a_link_has_a_preview_by_pointer_and_by_keyboard(tab):
    link, card = tab.locator(".passage").get_by_role("link", name="Ann"), tab.get_by_role("tooltip")
    link.focus()
    expect(card).to_contain_text("She swam the strait.")
    tab.keyboard.press("Escape")
    expect(card).to_be_hidden()
    link.hover()
    expect(card).to_contain_text("She swam the strait.")


def test_the_tree_and_the_outline_lead_the_way(tab):
    tab.locator(".outline").get_by_role("link", name="Street 20").click()
    expect(tab.locator(".outline [aria-current]")).to_have_text("Street 20")
    expect(tab.locator(".tree [aria-current]")).to_have_text("Harbour")
    tab.locator(".tree summary", has_text="People").press("Enter")
    tab.locator(".tree").get_by_role("link", name="Ann").click()
    expect(tab.locator("h1")).to_have_text("Ann")


def test_a_page_follows_its_file_and_keeps_the_readers_place(tab, vault):
    tab.get_by_text("Tides").click()
    tab.get_by_label("Search").fill("half a wor")
    tab.evaluate("scrollTo(0, 900)")
    (vault[0] / "Places/Harbour.md").write_text(f"{HARBOUR}The **last** gate is shut.\n")
    expect(tab.locator(".passage strong")).to_have_text("last")
    expect(tab.get_by_text("High at noon.")).to_be_visible()
    expect(tab.get_by_label("Search")).to_have_value("half a wor")
    assert tab.evaluate("scrollY") == 900
