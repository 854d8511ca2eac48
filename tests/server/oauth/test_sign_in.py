"""The page on which a player lets an assistant in."""

from base64 import urlsafe_b64encode

import pytest

from tests.server.oauth.conftest import CALLBACK, SITE, Assistant, sent_back, works
from tests.web.conftest import words_on


def test_the_page_says_who_asks_as_text_and_cannot_be_framed(site):
    assistant = Assistant(
        site, client_name="<b>Help\u202eer</b>", redirect_uris=["https://bücher.example/back"]
    )
    page = site.get("/authorize", params=assistant.request())
    assert "<b>Helper</b>" in words_on(page)
    assert "Access goes to xn--bcher-kva.example" in words_on(page)
    assert "frame-ancestors 'none'" in page.headers["content-security-policy"]


def test_the_client_gets_its_state_back_and_never_the_token(assistant, token):
    answer = assistant.sign_in(f" {token}\n")
    assert sent_back(answer) | {"code": ""} == {"code": "", "state": "a b&c", "iss": SITE}
    assert answer.headers["location"].startswith(f"{CALLBACK}?")
    assert token[-64:] not in str(answer.headers)


def test_cancelling_gives_no_code(site, assistant, token):
    form = {"token": token, "cancel": "yes"}
    answer = site.post("/authorize", params=assistant.request(), data=form, headers={"origin": SITE})
    assert sent_back(answer) == {"error": "access_denied", "state": "a b&c", "iss": SITE}


def test_only_a_live_token_signs_in(table, assistant, token):
    grant = assistant.connect(token)
    assert assistant.sign_in(grant["access_token"]).status_code == 401
    table.world._engine.tokens.revoke(token)
    assert "has been revoked" in words_on(assistant.sign_in(token))


@pytest.mark.parametrize(
    "headers", [{}, {"origin": "https://assistant.example"}, {"origin": SITE, "sec-fetch-site": "same-site"}]
)
def test_another_site_cannot_send_the_form(site, assistant, token, headers):
    answer = site.post("/authorize", params=assistant.request(), data={"token": token}, headers=headers)
    assert answer.status_code == 403


FORGED = urlsafe_b64encode(b'["", ["javascript:alert(1)"], ""]').decode().rstrip("=")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        *(({"redirect_uri": CALLBACK + more}, "redirect_uri") for more in ("/", "x", "?x=1", "#x")),
        ({"redirect_uri": "https://assistant.example:444/callback"}, "redirect_uri"),
        ({"client_id": "é"}, "not registered"),
        ({"client_id": FORGED, "redirect_uri": None}, "not registered"),
        ({"code_challenge": None}, "code_challenge"),
        ({"code_challenge": ""}, "code_challenge"),
        ({"code_challenge_method": "plain"}, "S256"),
        ({"response_type": "token"}, "response_type"),
        ({"scope": "\0"}, "scope"),
        ({"resource": "https://other.example/mcp"}, "another server"),
    ],
)
def test_a_bad_request_is_explained_and_leads_nowhere(assistant, token, changes, cause):
    answer = assistant.sign_in(token, **changes)
    assert (answer.status_code, "location" in answer.headers) == (400, False)
    assert cause in words_on(answer)


@pytest.mark.parametrize("host", ["127.0.0.1", "[::1]", "localhost"])
@pytest.mark.parametrize("port", ["", ":5000"])
def test_a_desktop_client_may_listen_on_any_port(site, token, host, port):
    assistant = Assistant(site, redirect_uris=[f"http://{host}{port}/back"])
    assistant.redirect = f"http://{host}:6123/back"
    answer = assistant.sign_in(token)
    code = sent_back(answer)["code"]
    assert answer.headers["location"].startswith(f"{assistant.redirect}?")
    assert assistant.exchange(code, redirect_uri=f"http://{host}{port}/back").status_code == 400
    assert works(site, assistant.exchange(code).json())


@pytest.mark.parametrize(
    "redirect",
    [
        *(f"http://127.0.0.1:6123/back{more}" for more in ("/", "?x=1", "#x")),
        *(f"{start}:6123/back" for start in ("https://127.0.0.1", "http://localhost", "http://me@127.0.0.1")),
    ],
)
def test_nothing_but_the_port_of_a_loopback_redirect_may_differ(site, token, redirect):
    assistant = Assistant(site, redirect_uris=["http://127.0.0.1:5000/back"])
    assert assistant.sign_in(token, redirect_uri=redirect).status_code == 400
