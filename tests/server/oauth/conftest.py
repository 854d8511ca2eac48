import hashlib
from base64 import urlsafe_b64encode
from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from starlette.testclient import TestClient

from lore_engine.model.secrecy import Viewer
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

LORE = "entities: [{name: Ann, type: NPC}, {name: Vault, type: Building, secret: true}]"
SITE = "https://lore.example"
CALLBACK = "https://assistant.example/callback"
VERIFIER = "v" * 50
CHALLENGE = urlsafe_b64encode(hashlib.sha256(VERIFIER.encode()).digest()).decode().rstrip("=")
PLAYER = Viewer(tier="public")


@contextmanager
def site_of(root, tools=None):
    """The server as its proxy reaches it, in this process."""
    app = application(Service(root, tools or Toolbox.of()), hosts=["lore.example", "other.example"])
    with TestClient(app, SITE, follow_redirects=False) as client:
        yield client


def token_of(desk, viewer=PLAYER, writes=False, tools="", rate=600):
    return desk.world._engine.tokens.create(viewer, "", writes, tools, rate)[0]


def sent_back(response):
    assert response.status_code == 303, response.text
    return dict(parse_qsl(urlsplit(response.headers["location"]).query))


class Assistant:
    """A hosted assistant, and its player's browser, a step at a time."""

    def __init__(self, site, **metadata):
        self.site = site
        given = {"client_name": "Helper", "redirect_uris": [CALLBACK], "token_endpoint_auth_method": "none"}
        registered = site.post("/register", json=given | metadata)
        assert registered.status_code == 201, registered.text
        self.redirect = (given | metadata)["redirect_uris"][0]
        self.credentials = {key: registered.json().get(key, "") for key in ("client_id", "client_secret")}

    def request(self, **changes):
        asked = {"client_id": self.credentials["client_id"], "redirect_uri": self.redirect, "state": "a b&c"}
        asked |= {"response_type": "code", "code_challenge": CHALLENGE, "code_challenge_method": "S256"}
        return {key: value for key, value in (asked | changes).items() if value is not None}

    def sign_in(self, token, **changes):
        origin = {"origin": str(self.site.base_url)}
        return self.site.post(
            "/authorize", params=self.request(**changes), data={"token": token}, headers=origin
        )

    def code(self, token, **changes):
        return sent_back(self.sign_in(token, **changes))["code"]

    def exchange(self, code, auth=None, **changes):
        form = {"grant_type": "authorization_code", "redirect_uri": self.redirect, "code_verifier": VERIFIER}
        return self.site.post("/token", data=form | {"code": code} | self.credentials | changes, auth=auth)

    def connect(self, token):
        return self.exchange(self.code(token)).json()

    def refresh(self, grant, **changes):
        form = {"grant_type": "refresh_token", "refresh_token": grant["refresh_token"]}
        return self.site.post("/token", data=form | self.credentials | changes)

    def revoke(self, secret):
        return self.site.post("/revoke", data={"token": secret} | self.credentials)


def rpc(site, secret, method="tools/list", url="/mcp", **params):
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
    return site.post(url, json=message, headers={"authorization": f"Bearer {secret}"})


def works(site, grant, url="/mcp"):
    return {200: True, 401: False}[rpc(site, grant["access_token"], url=url).status_code]


@pytest.fixture(scope="module")
def table(lasting_desk):
    """A world that has tokens."""
    lasting_desk.write({"lore.yaml": "", "world.yaml": LORE})
    token_of(lasting_desk)
    return lasting_desk


@pytest.fixture(scope="module")
def site(table):
    with site_of(table.root) as site:
        yield site


@pytest.fixture
def token(table):
    return token_of(table)


@pytest.fixture
def assistant(site):
    return Assistant(site)
