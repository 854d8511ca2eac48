"""How a client finds the way to sign in, and registers."""

import pytest
from starlette.testclient import TestClient

from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.server.oauth.conftest import CALLBACK, SITE, Assistant, works

SERVER = "/.well-known/oauth-authorization-server"
RESOURCE = "/.well-known/oauth-protected-resource"


def test_a_refusal_leads_to_every_endpoint(site):
    refused = site.post("/mcp")
    assert refused.status_code == 401
    assert refused.headers["www-authenticate"] == f'Bearer resource_metadata="{SITE}{RESOURCE}/mcp"'
    for path in (RESOURCE, f"{RESOURCE}/mcp"):
        found = site.get(path).json()
        assert (found["resource"], found["authorization_servers"]) == (f"{SITE}/mcp", [SITE])
    found = site.get(SERVER).json()
    assert (found["issuer"], found["code_challenge_methods_supported"]) == (SITE, ["S256"])
    endpoints = {value for key, value in found.items() if key.endswith("_endpoint")}
    assert endpoints == {f"{SITE}/{name}" for name in ("authorize", "token", "register", "revoke")}
    assert site.get("/.well-known/openid-configuration").status_code == 404


@pytest.mark.parametrize(
    ("hosts", "public", "host", "issuer"),
    [
        ([], "", "localhost:8765", "http://localhost:8765"),
        ([], SITE, "[::1]:8765", "http://[::1]:8765"),
        (["https://Lore.example"], "", "LORE.example:443", SITE),
        (["lore.example:8443"], "", "lore.example:8443", f"{SITE}:8443"),
        (["lore.example"], f"{SITE}:8443/", "lore.example", f"{SITE}:8443"),
        (["lore.example"], "https://other.example", "lore.example", SITE),
        (["lore.example"], "", "stranger.example", None),
        ([], "", "stranger.example", None),
        ([], SITE, "stranger.example", SITE),
        ([], "http://lore.example", "lore.example", None),
    ],
)
def test_the_issuer_is_an_address_that_the_author_gave(table, monkeypatch, hosts, public, host, issuer):
    monkeypatch.setenv("LORE_PUBLIC_URL", public)
    headers = {"host": host, "x-forwarded-host": "stranger.example"}
    with TestClient(application(Service(table.root, Toolbox.of()), False, hosts), headers=headers) as client:
        found = client.get(SERVER).json()
        assert found.get("issuer") == issuer
        assert issuer or "--allow-host" in found["error"]
        assert "stranger" not in client.post("/mcp").headers.get("www-authenticate", "")


def test_a_world_without_tokens_offers_no_signing_in(build):
    with TestClient(application(Service(build().root, Toolbox.of())), "http://localhost") as client:
        assert {client.get(path).status_code for path in (SERVER, RESOURCE, "/authorize")} == {404}


@pytest.mark.parametrize(
    "metadata",
    [
        {"token_endpoint_auth_method": "client_secret_post", "scope": "anything"},
        {"token_endpoint_auth_method": None, "client_name": None, "grant_types": ["authorization_code"]},
        {"redirect_uris": ["editor://mcp/callback", CALLBACK], "logo_uri": f"{CALLBACK}.png", "novel": 1},
        {"redirect_uris": ["http://127.0.0.1:33418"]},
        {"redirect_uris": ["http://[::1]:33418/?from=here"], "client_name": "语" * 500},
    ],
)
def test_any_kind_of_client_connects(site, token, metadata):
    assistant = Assistant(site, **metadata)
    grant = assistant.exchange(assistant.code(token, scope="anything", resource=f"{SITE}/mcp/")).json()
    assert works(site, assistant.refresh(grant, scope="anything", resource=SITE).json())


def test_a_confidential_client_needs_its_secret(site, token):
    assistant = Assistant(site, token_endpoint_auth_method="client_secret_basic")
    code, (name, secret) = assistant.code(token), assistant.credentials.values()
    for wrong in ("", "é", secret[:-1]):
        assert assistant.exchange(code, client_secret=wrong).json()["error"] == "invalid_client"
    assert works(site, assistant.exchange(code, (name, secret), client_id="", client_secret="").json())


@pytest.mark.parametrize(
    "redirect",
    [
        "javascript:alert(1)",
        "data:text/html,x",
        "http://assistant.example/",
        f"{CALLBACK}#x",
        "https://a@b.example/",
        CALLBACK + "x" * 2000,
    ],
    ids=lambda redirect: redirect[:40],
)
def test_an_unsafe_redirect_is_not_registered(site, redirect):
    refused = site.post("/register", json={"redirect_uris": [CALLBACK, redirect]})
    assert (refused.status_code, refused.json()["error"]) == (400, "invalid_redirect_uri")


def test_nothing_is_written_for_a_caller_without_a_token(site, monkeypatch):
    monkeypatch.delattr(Service, "run")  # It is the only way to a write.
    assistant = Assistant(site)
    made_up = f"lore_grant_{'0' * 16}_{'0' * 64}"
    assert site.get("/authorize", params=assistant.request()).status_code == 200
    assert assistant.sign_in(made_up).status_code == 401
    assert assistant.exchange(made_up).status_code == 400
    assert assistant.revoke(made_up).status_code == 200
    assert site.post("/register", content=" " * 20_000).status_code == 413
