"""The SDK's client and Chromium, against `lore serve` on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import streamable_http_client

from tests.secrets.test_tokens import running
from tests.server.conftest import Served
from tests.server.oauth.conftest import Assistant, works
from tests.web.conftest import browser, watched_tab  # noqa: F401

# ruff: noqa: F811


@pytest.fixture(scope="module")
def served(table):
    with running(Served(table.root)) as server:
        yield server
    assert "lore_" not in server.log


@pytest.mark.long
@pytest.mark.parametrize(("mode", "method"), [("auto", "none"), ("legacy", "client_secret_basic")])
def test_the_sdks_client_signs_in_and_is_cut_off(table, served, token, mode, method):
    statuses = []

    async def paste_token(url):
        async with httpx2.AsyncClient(follow_redirects=True, trust_env=False) as player:
            page = await player.get(url)
            origin = {"origin": served.url}
            answer = await player.post(
                page.url, data={"token": token}, headers=origin, follow_redirects=False
            )
            statuses.append(answer.status_code)
            if answer.status_code == 401:  # The player can only give up.
                answer = await player.post(
                    page.url, data={"cancel": "yes"}, headers=origin, follow_redirects=False
                )
            await player.get(answer.headers["location"])

    async def converse():
        async def open_url(url):
            tasks.start_soon(paste_token, url)

        registration = {"token_endpoint_auth_method": method}
        auth = BrowserAuth("Helper", open_url=open_url, registration_params=registration)
        async with (
            anyio.create_task_group() as tasks,
            httpx2.AsyncClient(auth=auth, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{served.url}/mcp", http_client=http), mode=mode) as client,
        ):
            for name, is_known in (("Ann", True), ("Vault", False)):
                answer = await client.call_tool("entity_context", {"name": name})
                assert answer.structured_content["found"] == is_known
            table.world._engine.tokens.revoke(token)
            with pytest.raises(Exception, match="access_denied"):
                await client.call_tool("entity_context", {"name": "Ann"})

    anyio.run(converse)
    assert statuses[:2] == [303, 401]


class Callback(BaseHTTPRequestHandler):
    """Like a hosted assistant's, it sends the browser on to yet another site."""

    def do_GET(self):
        self.send_response(302 if self.path.startswith("/callback") else 200)
        query = urlsplit(self.path).query
        self.send_header("Location", f"http://localhost:{self.server.server_port}/chat?{query}")
        self.send_header("Content-Type", "text/html")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def callback():
    with ThreadingHTTPServer(("127.0.0.1", 0), Callback) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/callback"
        server.shutdown()


def test_a_phone_is_sent_back_to_the_assistant(browser, served, token, callback):
    with (
        httpx2.Client(base_url=served.url, trust_env=False, timeout=60) as site,
        watched_tab(browser, viewport={"width": 360, "height": 700}) as tab,
    ):
        assistant = Assistant(site, client_name="W" * 60, redirect_uris=[callback])

        def press(button, typed):
            tab.goto(f"{served.url}/authorize?{urlencode(assistant.request())}")
            assert tab.evaluate("document.documentElement.scrollWidth") == 360
            tab.get_by_label("Token").fill(typed)
            tab.get_by_role("button", name=button).click()
            tab.wait_for_url("**/chat?*")
            return dict(parse_qsl(urlsplit(tab.url).query))

        assert press("Cancel", "")["error"] == "access_denied"
        assert works(site, assistant.exchange(press("Connect", token)["code"]).json())
