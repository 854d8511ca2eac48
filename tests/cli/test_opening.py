"""`lore open`, with a script in place of the browser."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import webbrowser
from contextlib import contextmanager
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urljoin, urlsplit
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from lore_engine.server import http
from lore_engine.server.running import running_port
from tests.server.conftest import eventually  # noqa: F401


def visit(address, cookies=None):
    with build_opener(ProxyHandler({}), HTTPCookieProcessor(cookies)).open(address, timeout=60) as page:
        return page.read().decode()


@contextmanager
def opened(path, browser):
    command = [sys.executable, "-m", "lore_engine", "open", path, "--port", "0"]
    with subprocess.Popen(command, env=os.environ | {"BROWSER": str(browser)}) as process:
        try:
            yield
        finally:
            process.send_signal(signal.SIGINT)


@pytest.mark.long
@pytest.mark.posix
def test_one_step_leads_to_the_first_page_and_a_second_run_to_the_same_server(
    tmp_path,
    lore,
    monkeypatch,
    eventually,  # noqa: F811
):
    book, root = tmp_path / "Tide.txt", tmp_path / "Tide.txt (Lore)"
    book.write_text("Chapter 1\n\nThe heron waited.\n\nChapter 2\n\nIt flew.\n")
    browser, shown = tmp_path / "browser", tmp_path / "shown"
    browser.write_text(f'#!/bin/sh\necho "$1" > "{shown}"\n')
    browser.chmod(0o700)
    monkeypatch.setattr(webbrowser, "open", lambda _address: False)
    with opened(book, browser):
        address = eventually(lambda: shown.exists() and shown.read_text().strip())
        assert "<b>2</b> chapters" in visit(address)
        book.write_text(book.read_text() + "\nChapter 3\n\nIt came back.\n")
        eventually(lambda: "<b>3</b> chapters" in visit(address))

        again = lore("open", book)
        assert (again.code, f"open already, at {address}\nNo browser" in again.out) == (0, True)
        assert running_port(shutil.copytree(root / ".lore", tmp_path / "copy" / ".lore").parent) is None

        lore("token", "create", "--tier", "public", "--world", root)
        cookies, links = CookieJar(), [lore("open", book).out.split(" at ")[-1].split()[0] for _ in range(2)]
        assert all("What is secret" in visit(link, cookies) for link in links)
        assert len(lore("token", "list", "--json", "--world", root).json["tokens"]) == 2
        for stranger in (links[0], urljoin(address, "/login?ticket=guess"), address):
            with pytest.raises(HTTPError, match="401") as refusal:
                visit(stranger)
            refusal.value.close()
        assert running_port(root) == urlsplit(address).port
    assert not (root / ".lore" / "local" / "server").exists()


def test_a_port_in_use_is_passed_over(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(http, "USUAL_PORT", min(taken.getsockname()[1], 65_000))
        with http.free_listener() as first, http.free_listener() as second:
            assert len({one.getsockname() for one in (taken, first, second)}) == 3
