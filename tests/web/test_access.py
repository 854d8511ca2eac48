import pytest

from tests.cli.conftest import lore as run  # noqa: F401
from tests.web.conftest import words_on

LORE = """
entities:
  - {name: Ann, type: Person, tier: noble}
  - {name: Bo, type: Person}
  - {name: Vault, type: Building, secret: noble}
"""
MERGE = {"keep": "Ann", "drop": "Bo"}


@pytest.fixture
def client(build, serve):
    return serve(build(LORE))


@pytest.fixture
def sign_in(client, desk, run):  # noqa: F811
    def sign_in(*options, onward="/"):
        token = run("token", "create", "--world", desk.root, "--name", "table", *options).out.strip()
        return client.post("/login", data={"token": token, "next": onward}, follow_redirects=False)

    return sign_in


def test_a_player_signs_in_and_out(client, sign_in):
    answer = sign_in("--as", "bo", onward="/entity/ann")
    assert answer.headers["location"] == "/entity/ann"
    assert {"HttpOnly", "SameSite=lax"} <= set(answer.headers["set-cookie"].split("; "))
    assert "as known to Bo" in words_on(client.get("/"))
    assert client.post("/tools/lookup", json={"query": "Ann"}).status_code == 401
    client.post("/logout")
    asked = client.get("/entity/ann?at=5")
    assert (asked.status_code, 'name="next" value="/entity/ann?at=5"' in asked.text) == (401, True)
    assert "not valid" in words_on(client.post("/login", data={"token": "lore_guess"}))


def test_revoking_a_token_ends_its_cookie(client, sign_in, desk, run):  # noqa: F811
    sign_in("--as", "bo")
    run("token", "revoke", "--world", desk.root, "table")
    assert client.get("/").status_code == 401


def test_signing_in_never_leads_to_another_site(sign_in):
    for onward in ("//site.invalid", "/\\site.invalid", "https://site.invalid", "/\t/site.invalid"):
        assert sign_in("--as", "bo", onward=onward).headers["location"] == "/"


def test_a_players_view_narrows_and_never_widens(client, sign_in):
    sign_in("--as", "bo")
    for path in (
        "/entity/vault?as=ann",
        "/entity/vault?as=tier:noble",
        "/review",
        "/history",
        "/start",
        "/problems",
        "/draft",
    ):
        assert client.get(path).status_code == 404
    assert client.post("/review", data=MERGE).status_code == 404
    sign_in("--as", "ann")
    assert [client.get(f"/entity/vault{query}").status_code for query in ("", "?as=bo")] == [200, 404]


def test_a_token_does_no_more_than_its_tools(client, sign_in, desk):
    sign_in("--author")
    assert client.post("/review", data=MERGE).status_code == 403
    sign_in("--author", "--tools", "planes")
    assert [client.get(path).status_code for path in ("/entity/ann", "/suggest?q=ann")] == [404, 404]
    assert desk.call("entity_context", name="Bo")["id"] == "bo"


def test_no_other_site_can_embed_a_picture(client):
    assert client.get("/graph/ann?save=svg").headers["cross-origin-resource-policy"] == "same-origin"


def test_no_other_site_can_send_a_form(client, desk):
    del client.headers["origin"]
    ours = {"origin": "http://localhost"}
    for path in ("/start", "/review", "/history", "/draft", "/login", "/logout"):
        for headers in (
            {},
            {"origin": "null"},
            {"origin": "http://localhost:81"},
            ours | {"sec-fetch-site": "same-site"},
        ):
            assert client.post(path, data=MERGE, headers=headers).status_code == 403
    assert desk.call("entity_context", name="Bo")["id"] == "bo"
    assert "is saved" in words_on(client.post("/review", data=MERGE, headers=ours))
    assert desk.call("entity_context", name="Bo")["id"] == "ann"
