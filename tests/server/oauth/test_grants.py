"""What a grant may do, and how it ends."""

import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.writes import grants
from tests.cli.conftest import lore  # noqa: F401
from tests.server.oauth.conftest import LORE, PLAYER, Assistant, rpc, site_of, token_of, works

# ruff: noqa: F811


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        then = grants._now() + seconds * 1000
        monkeypatch.setattr(grants, "_now", lambda: then)

    return wait


@pytest.mark.long
def test_a_grant_answers_exactly_as_its_token_does(desk):
    chapters = {"Book/1.md": "# One\n\nAnn saw a heron.", "Book/2.md": "# Two\n\nAnn saw a walrus."}
    desk.write({"lore.yaml": "chapters: [Book]", "world.yaml": LORE} | chapters)
    tokens = [token_of(desk, viewer) for viewer in (PLAYER, Viewer(upto="chapter 1"), AUTHOR)]
    tokens += [token_of(desk, AUTHOR, writes=True), token_of(desk, AUTHOR, tools="lineage")]

    def seen(secret):
        calls = [("entity_context", {"name": "Vault"}), ("search_lore", {"query": "heron walrus"})]
        answers = [rpc(site, secret, "tools/call", name=name, arguments=given) for name, given in calls]
        return "".join(answer.text for answer in (*answers, rpc(site, secret)))

    with site_of(desk.root) as site:
        by_grant = [seen(Assistant(site).connect(token)["access_token"]) for token in tokens]
        assert by_grant == list(map(seen, tokens))
    assert len(set(by_grant)) == len(tokens)


def test_grants_share_their_tokens_rate(table, site, assistant):
    token = token_of(table, rate=2)
    secrets = [token, *(assistant.connect(token)["access_token"] for _ in range(2))]
    assert [rpc(site, secret).status_code for secret in secrets] == [200, 200, 429]


def test_a_grant_is_for_mcp_at_the_address_where_it_was_made(site, assistant, token):
    grant = assistant.connect(token)
    for url in ("/tools/list_worlds", "https://other.example/mcp", "http://localhost/mcp"):
        assert not works(site, grant, url)
    assert site.get("/", headers={"authorization": f"Bearer {grant['access_token']}"}).status_code == 401
    assert assistant.refresh(grant, resource="https://other.example/mcp").json()["error"] == "invalid_target"
    assert works(site, grant)


def test_no_secret_does_anothers_job(site, assistant, token):
    code = assistant.code(token)
    assert not works(site, {"access_token": code})
    assert assistant.refresh({"refresh_token": code}).status_code == 400
    grant = assistant.exchange(code).json()
    assert not works(site, {"access_token": grant["refresh_token"]})
    assert assistant.refresh({"refresh_token": grant["access_token"]}).status_code == 400
    assert assistant.exchange(grant["refresh_token"]).status_code == 400
    assert works(site, grant)


def test_a_code_needs_its_client_redirect_and_verifier(site, assistant, token):
    code = assistant.code(token)
    assert Assistant(site, client_name="Another").exchange(code).status_code == 400
    assert assistant.exchange(code, code_verifier="w" * 50).status_code == 400
    assert assistant.exchange(code, redirect_uri="https://assistant.example/").status_code == 400
    assert works(site, assistant.exchange(code).json())


def test_a_code_works_once_and_its_replay_ends_the_grant(site, assistant, token):
    with ThreadPoolExecutor(4) as threads:
        answers = list(threads.map(assistant.exchange, [assistant.code(token)] * 4))
    [grant] = [answer.json() for answer in answers if answer.status_code == 200]
    assert not works(site, grant)


def test_each_secret_expires(site, assistant, token, wait):
    code, grant = assistant.code(token), assistant.connect(token)
    wait(grants.CODE_SECONDS + 1)
    assert (assistant.exchange(code).status_code, works(site, grant)) == (400, True)
    wait(grant["expires_in"])
    assert 'error="invalid_token"' in rpc(site, grant["access_token"]).headers["www-authenticate"]
    grant = assistant.refresh(grant).json()
    assert works(site, grant)
    wait(grants.REFRESH_SECONDS + 1)
    assert assistant.refresh(grant).json()["error"] == "invalid_grant"


def test_a_spent_refresh_token_is_refused_and_later_ends_the_grant(site, assistant, token, wait):
    old = assistant.connect(token)
    assert Assistant(site, client_name="Another").refresh(old).status_code == 400
    new = assistant.refresh(old).json()
    assert (assistant.refresh(old).status_code, works(site, old), works(site, new)) == (400, False, True)
    wait(120)
    assert (assistant.refresh(old).status_code, works(site, new)) == (400, False)


@pytest.mark.parametrize("kind", ["access_token", "refresh_token"])
def test_a_client_can_end_its_own_grant_alone(site, assistant, token, kind):
    grant, other = assistant.connect(token), assistant.connect(token)
    Assistant(site, client_name="Another").revoke(other[kind])
    assert assistant.revoke(grant[kind]).status_code == 200
    assert (works(site, grant), assistant.refresh(grant).status_code) == (False, 400)
    assert works(site, other)


def test_a_grant_dies_with_its_token(table, site, assistant, token):
    code, grant = assistant.code(token), assistant.connect(token)
    table.world._engine.tokens.revoke(token)
    assert not works(site, grant)
    assert [assistant.refresh(grant).status_code, assistant.exchange(code).status_code] == [400, 400]


def test_signing_in_without_end_drops_only_that_tokens_unused_codes(
    table, site, assistant, token, monkeypatch
):
    monkeypatch.setattr(grants, "MOST_FOR_A_TOKEN", 3)
    others, own = assistant.code(token_of(table)), assistant.connect(token)
    codes = [assistant.code(token) for _ in range(5)]
    assert sum(assistant.exchange(code).status_code == 200 for code in codes) == 2
    assert works(site, own)
    assert works(site, assistant.exchange(others).json())


def test_a_grant_outlasts_its_server_and_is_written_nowhere(build, lore, tmp_path, caplog):
    desk, backup = build(LORE), tmp_path / "backup.zip"
    token = token_of(desk)
    with site_of(desk.root) as site:
        assistant = Assistant(site, token_endpoint_auth_method="client_secret_post")
        code = assistant.code(token)
        grant = assistant.exchange(code).json()
    assert lore("backup", backup, "--world", desk.root).code == 0
    with zipfile.ZipFile(backup) as archive:
        saved = b"".join(map(archive.read, archive.namelist()))
    assert code.split("_")[2].encode() not in saved
    kept = b"".join(path.read_bytes() for path in desk.root.rglob("*") if path.is_file())
    for secret in (
        token,
        code,
        grant["access_token"],
        grant["refresh_token"],
        assistant.credentials["client_secret"],
    ):
        assert secret[-64:].encode() not in kept + saved + caplog.text.encode()

    assert lore("restore", backup, "--world", desk.root, "--replace").code == 0
    with site_of(desk.root) as assistant.site:
        assert works(assistant.site, grant)
        assert lore("token", "reset", "--world", desk.root).code == 0
        assert lore("restore", backup, "--world", desk.root, "--replace").code == 0
        assert (rpc(assistant.site, token).status_code, works(assistant.site, grant)) == (200, False)
