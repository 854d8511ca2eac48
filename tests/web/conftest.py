import os
import re
import shutil
from contextlib import ExitStack, contextmanager
from html import unescape

import pytest
from starlette.testclient import TestClient

from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

OWN_PAGE = {"origin": "http://localhost"}

# Without these, Chromium calls its makers.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu", "--no-first-run"]


def client_of(desk):
    """It sends forms as a browser on the world's pages would."""
    return TestClient(application(Service(desk.root, Toolbox.of())), "http://localhost", headers=OWN_PAGE)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda desk: stack.enter_context(client_of(desk))


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "chromium is not on PATH; .ci/servers installs it"
        )
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@contextmanager
def watched_tab(browser, **options):
    """It fails on any error in the console, which is also where a breach of the page's policy shows."""
    errors = []
    with browser.new_context(**options) as context:
        context.set_default_timeout(60_000)
        tab = context.new_page()
        tab.on("console", lambda message: message.type == "error" and errors.append(message.text))
        tab.on("pageerror", errors.append)
        yield tab
    assert errors == []


def words_on(response):
    """What a reader would see in the main part of a page."""
    main = re.search(r"<main.*</main>", response.text, re.DOTALL)[0]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", main)).split())
