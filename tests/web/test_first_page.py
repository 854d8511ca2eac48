"""The author's first page, and the banner on a refused edit."""

import json

import pytest
from starlette.testclient import TestClient

from lore_engine.server import assistants
from lore_engine.server.http import application
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.server.conftest import eventually  # noqa: F401
from tests.web.conftest import OWN_PAGE, words_on

LORE = "entities: [{name: Ann, type: Person}, {name: Vault, type: Building, secret: true}]"


@pytest.fixture
def settings(tmp_path, monkeypatch):
    monkeypatch.setattr(assistants, "_desktop_file", lambda: tmp_path / "claude_desktop_config.json")
    return tmp_path / "claude_desktop_config.json"


def test_it_says_what_was_understood_and_what_is_secret(build, serve):
    client = serve(
        build(
            LORE,
            "notes: {secret: {headings: [Hooks]}, keys: {draft: {values: {yes: {secret: true}}}}}",
            Bo_md="Tall.\n# Hooks\nA spy.",
            a_pdf="",
        )
    )
    words = words_on(client.get("/start"))
    for said in (
        "3 entries",
        "Not read 1 .pdf",
        "1 secret entry 1 secret passage",
        "Vault",
        "Headings Hooks",
        "Notes with “draft: yes”",
    ):
        assert said in words
    assert client.get("/start?as=tier:public").status_code == 404


def test_a_world_whose_only_secret_is_a_fact_is_not_said_to_have_none(build, serve):
    client = serve(build("facts: [{subject: Ann, relation: KILLED, object: Bo, secret: true}]"))
    assert "Secret facts are not counted here" in words_on(client.get("/start"))


def test_a_button_proposes_a_books_cast(build, serve, desk):
    text = "Then Mr. Orr spoke to Miss Vale. “No,” said Miss Vale. “Yes,” said Mr. Orr.\n\n" * 6
    client = serve(build(config="chapters: [one.md]", one_md=text))
    assert "Find the cast" in words_on(client.get("/start"))
    assert "Miss Vale" in words_on(client.post("/start", data={"do": "cast"}))
    assert desk.call("review_proposals")["total"] == 2


def test_claude_desktop_gains_the_world_and_keeps_all_else(build, serve, settings):
    desk, before = build(LORE), '{"theme": "dark", "mcpServers": {"lore-world": {"command": "other"}}}'
    settings.write_text(before)
    assert (
        serve(desk).post("/start", data={"do": "desktop"}).status_code == 400
    )  # It is not on this computer.
    app = application(Service(desk.root, Toolbox.of()))
    with TestClient(app, "http://localhost", headers=OWN_PAGE, client=("127.0.0.1", 1)) as client:
        assert "Add to Claude Desktop" in words_on(client.get("/start"))
        for _ in range(2):
            assert "is in the settings" in words_on(client.post("/start", data={"do": "desktop"}))
        after = json.loads(settings.read_text())
        assert after["mcpServers"].pop("lore-world-2")["args"][-3:] == ["mcp", "--world", str(desk.root)]
        assert after == json.loads(before)
        assert settings.with_suffix(".json.before-lore").read_text() == before
        settings.write_text("{broken")
        assert "left as they were" in words_on(client.post("/start", data={"do": "desktop"}))
        assert settings.read_text() == "{broken"


def test_only_the_author_is_told_that_an_edit_was_refused(build, serve, desk, eventually):  # noqa: F811
    client = serve(build(LORE, more_yaml="entities: [{name: Bo}]"))
    assert "refused" not in words_on(client.get("/"))
    (desk.root / "more.yaml").write_text("entities:\n  - {name: Bo, born: 12 Nonesuch 4}")
    eventually(lambda: "edit to more.yaml was refused. Line 2" in words_on(client.get("/entity/ann")))
    assert "more.yaml" not in client.get("/entity/ann?as=tier:public").text
    (desk.root / "more.yaml").write_text("entities: [{name: Bo}]")
    eventually(lambda: "refused" not in words_on(client.get("/entity/ann")))
    (desk.root / "more.yaml").write_text("entities: [{name: Cy, died: chapter 99}]")
    eventually(lambda: "There is a mistake in more.yaml. Line 1" in words_on(client.get("/entity/cy")))
    assert "refused" not in words_on(client.get("/problems"))
