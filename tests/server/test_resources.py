"""Resources and their completion, through the SDK's client."""

import json
from contextlib import nullcontext
from urllib.parse import quote
from xml.etree import ElementTree

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.uri_template import UriTemplate

from lore_engine.model.secrecy import Viewer
from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from lore_engine.view.entity_index import EntityIndex
from tests.menus import all_resources, completing, converse, outcome
from tests.secrets.outlets import lore
from tests.server.conftest import Served

ENTITY, SCENE = "lore://entity/{name}", "lore://scene/{address}"
ODD_NAMES = ["AC/DC Hall", "東京タワー", "Éowyn & Co", "100% Ale", "Who? Me #1", "Иван Грозный", "a+b=c"]
LORE = """
entities:
  - {name: Mira Vale, type: Person, born: 380, aliases: [The Heron], title: {value: Queen, valid_from: 400}}
  - {name: Tam Vale, type: Person, aliases: [Abbot], born: 401}
  - {name: Vale of Ash, type: Location}
  - {id: jo_1, name: Jo, type: Person}
  - {id: jo_2, name: Jo, type: Person}
  - {name: Vault, type: Building, secret: true}
facts:
  - {subject: Mira Vale, relation: PARENT_OF, object: Tam Vale}
  - {subject: Jo, relation: LOCATED_IN, object: Vale of Ash}
"""
LONG = "\n\n".join(f"Wave {number} broke. " + "The sea went on. " * 20 for number in range(120))
FILES = {
    "lore.yaml": "chapters: [book/*.md]",
    "world.yaml": LORE,
    "places.yaml": f"entities: {json.dumps([{'name': name, 'type': 'Location'} for name in ODD_NAMES])}",
    "book/1.md": "# Chapter 1: The Ferry\n\nMira Vale rows.\n\n* * *\n\nTam Vale waits.",
    "book/2.md": f"# Chapter 2: Storm/Calm\n\n{LONG}",
}


@pytest.fixture(scope="module")
def root(lasting_desk):
    assert lasting_desk.write(FILES)["errors"] == []
    return lasting_desk.root


def read(root, uris, tools=None):
    async def talk(client):
        return [await outcome(client.read_resource(uri)) for uri in uris]

    return converse(root, tools or Toolbox(), talk)


def data(result):
    return json.loads(result["contents"][0]["text"])


@pytest.mark.long
def test_all_that_is_listed_can_be_read(root):
    listed = converse(root, Toolbox(), all_resources)
    results = read(root, [one.uri for one in listed])
    assert [one["contents"][0]["mime_type"] for one in results] == [one.mime_type for one in listed]
    names = {one.name for one in listed}
    assert names >= {"Mira Vale", "chapter 1: The Ferry", "chapter 1 scene 2: The Ferry", *ODD_NAMES}
    assert "Planes" not in names


def test_an_entity_is_what_the_tool_gives(root, lasting_desk):
    now, then = read(root, ["lore://entity/The%20Heron", "lore://entity/mira_vale?at=390"])
    assert data(now) == lasting_desk.call("entity_context", name="Mira Vale")
    assert ("title" in data(now)["properties"], "title" in data(then)["properties"]) == (True, False)


@pytest.mark.parametrize("escape", [lambda name: quote(name, safe=""), quote, str])
def test_any_name_fits_in_a_uri_however_a_client_escapes_it(root, escape):
    results = read(root, [f"lore://entity/{escape(name)}" for name in ODD_NAMES])
    assert [data(one)["name"] for one in results] == ODD_NAMES


def test_a_long_chapter_comes_whole(root):
    (result,) = read(root, ["lore://scene/Storm%2FCalm"])
    pages = [json.loads(one["text"]) for one in result["contents"]]
    assert " ".join(one["text"] for page in pages for one in page["text"]).split() == LONG.split()
    assert [page.get("next") for page in pages] == [*(one["uri"] for one in result["contents"][1:]), None]
    assert len(pages) > 1


def test_each_diagram_of_an_entity_is_an_svg(root):
    for result in read(
        root, [f"lore://diagram/{kind}/Mira%20Vale" for kind in ("family", "connections", "timeline")]
    ):
        assert "Tam Vale" in "".join(ElementTree.fromstring(result["contents"][0]["text"]).itertext())


def test_a_diagram_with_nothing_on_it_says_so(root):
    (content,) = read(root, ["lore://diagram/family/jo_1"])[0]["contents"]
    assert (content["mime_type"], content["text"].startswith("Nothing is recorded")) == ("text/plain", True)


def test_a_mistake_is_told_its_fix(root):
    fixes = {
        "lore://entity/Mirra%20Vale": 'did you mean "Mira Vale"',
        "lore://entity/Jo": "jo_1",
        "lore://entity/": "add the name",
        "lore://entity/Jo?upto=1": 'unknown option "upto"',
        "lore://entity/jo_1?cursor=x": "not a cursor",
        "lore://entity/jo_1?at=soonish": "cannot read the date",
        "lore://entity/jo_1?setting=x": "unknown setting",
        "lore://entities/Jo": 'did you mean "entity"',
        "lore://scene/chapter%209": "chapter 2",
        "lore://diagram/planes/jo_1": "leave the name out",
        "world.yaml": "is no resource",
    }
    for fix, result in zip(fixes.values(), read(root, fixes), strict=True):
        assert (result["code"], fix in result["error"]) == (-32602, True), result


def test_names_and_scenes_complete(root):
    expected = {
        (ENTITY, "name", "val"): ["Vale of Ash", "Mira Vale", "Tam Vale"],
        (ENTITY, "name", "hero"): ["Mira Vale"],
        (ENTITY, "name", "a"): ["a+b=c", "AC/DC Hall", "100% Ale", "Vale of Ash", "Tam Vale"],
        (ENTITY, "name", "EOW"): ["Éowyn & Co"],
        (ENTITY, "name", "タワ"): ["東京タワー"],
        (ENTITY, "name", "Mirra"): ["Mira Vale"],
        (ENTITY, "name", "jo 2"): ["jo_2"],
        (ENTITY, "other", ""): [],
        ("lore://diagram/family/{name}", "name", "val"): ["Mira Vale", "Tam Vale"],
        (SCENE, "address", "ch"): ["chapter 1", "chapter 1 scene 1", "chapter 1 scene 2", "chapter 2"],
        (SCENE, "address", "sto"): ["chapter 2"],
    }

    async def talk(client):
        return {asked: (await completing(client, *asked)).completion.values for asked in expected}

    assert converse(root, Toolbox(), talk) == expected


def test_a_caller_without_the_tool_has_no_such_resource(root):
    async def talk(client):
        lists = await all_resources(client), (await client.list_resource_templates()).resource_templates
        asked = client.read_resource("lore://entity/Vault"), completing(client, ENTITY, "name", "")
        return lists, [(await outcome(one))["code"] for one in asked]

    assert converse(root, Toolbox.of("npc"), talk) == (([], []), [-32602, -32602])


def test_another_setting_is_listed_completed_and_read(desk):
    files = {"a.yaml": "entities: [{name: Ann}]", "b.yaml": "setting_id: far\nentities: [{name: Anwar}]"}
    assert desk.write({"lore.yaml": "settings: {near: {}, far: {}}"} | files)["errors"] == []

    async def talk(client):
        template = (await client.list_resource_templates()).resource_templates[0].uri_template
        (setting,) = (await completing(client, template, "setting", "f")).completion.values
        (name,) = (await completing(client, template, "name", "an", setting=setting)).completion.values
        uri = UriTemplate.parse(template).expand({"name": name, "setting": setting})
        return [one.uri for one in await all_resources(client)], data(
            await outcome(client.read_resource(uri))
        )

    uris, anwar = converse(desk.root, Toolbox(), talk)
    assert (uris, anwar["name"]) == (["lore://entity/ann", "lore://entity/anwar?setting=far"], "Anwar")


def test_a_long_list_is_paged_and_loads_only_its_page(build, monkeypatch):
    desk = build(f"entities: {json.dumps([{'name': f'Ox {number}'} for number in range(450)])}")
    loaded, load = set(), EntityIndex.load

    async def talk(client):
        monkeypatch.setattr(EntityIndex, "load", lambda index, keys: load(index, noted(keys)))
        first = await client.list_resources()
        assert (len(first.resources), len(loaded), first.cache_scope) == (100, 100, "private")
        return await all_resources(client), (await completing(client, ENTITY, "name", "ox")).completion

    def noted(keys):
        loaded.update(keys := list(keys))
        return keys

    listed, choices = converse(desk.root, Toolbox(), talk)
    assert len({one.uri for one in listed}) == len(listed) == 450
    assert (len(choices.values), choices.total, choices.has_more) == (100, 450, True)


@pytest.mark.parametrize(
    "ask",
    [
        lambda client: client.read_resource("lore://entity/ann"),
        lambda client: client.list_resources(),
        lambda client: completing(client, ENTITY, "name", "a"),
        lambda client: client.get_prompt("play_character", {"character": "ann"}),
    ],
)
def test_what_has_just_been_made_secret_is_gone_at_once(build, monkeypatch, ask):
    desk = build("entities: [{id: ann, name: Annika, type: Person}]")
    # Only the check before each request is left to notice.
    monkeypatch.setattr(
        "lore_engine.server.background.FileWatcher.follow", lambda *_, **__: anyio.sleep_forever()
    )

    async def talk(client):
        before = await outcome(ask(client))
        (desk.root / "world.yaml").write_text(
            "entities: [{id: ann, name: Annika, type: Person, secret: true}]"
        )
        return "Annika" in str(before), "Annika" in str(await outcome(ask(client)))

    assert converse(desk.root, Toolbox(Viewer(tier="public")), talk) == (True, False)


@pytest.mark.long
def test_over_http_each_token_has_its_own_viewer(desk):
    desk.write(FILES)
    viewers = ["--author"], ["--tier", "public"], ["--upto", "chapter 1"]
    tokens = [lore(desk.root, "token", "create", *flags)["token"] for flags in viewers]

    async def seen(token, mode):
        async with (
            httpx2.AsyncClient(
                headers={"Authorization": f"Bearer {token}"}, trust_env=False, timeout=60
            ) as http,
            Client(streamable_http_client(f"{server.url}/mcp", http_client=http), mode=mode) as client,
        ):
            listed = [one.uri for one in await all_resources(client)]
            typed = [
                await completing(client, *one) for one in ((ENTITY, "name", "vau"), (SCENE, "address", ""))
            ]
            completed = [value for one in typed for value in one.completion.values]
            return [
                {uri in listed, name in completed, "contents" in await outcome(client.read_resource(uri))}
                for uri, name in (("lore://entity/vault", "Vault"), ("lore://scene/chapter%202", "chapter 2"))
            ]

    server = Served(desk.root)
    try:
        server.wait_until_listening()
        for mode in ("auto", "legacy"):
            found = [anyio.run(seen, token, mode) for token in tokens]
            assert found == [[{True}, {True}], [{False}, {True}], [{False}, {False}]]
    finally:
        server.interrupt()


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_a_client_is_told_when_its_own_lists_change_and_only_then(build, mode):
    desk, notices = build("entities: [{name: Ann, type: Person}]", "chapters: [book/*.md]"), []
    service = Service(desk.root, Toolbox(Viewer(tier="public")))

    async def note(message):
        notices.append(type(message).__name__.removesuffix("Notification"))

    async def talk():
        server = mcp_server(service, lambda _: service.tools)
        async with service.running(), Client(server, mode=mode, message_handler=note) as client:
            lists = {"resources_list_changed": True, "prompts_list_changed": True}
            async with client.listen(**lists) if mode == "auto" else nullcontext():
                await client.list_resources()
                await client.list_prompts()
                for files in ({"b.yaml": "entities: [{name: Bo, secret: true}]"}, {"book/1.md": "Ann rows."}):
                    desk.write(files)
                    await service.announce_changes()
                with anyio.fail_after(60):
                    while len(set(notices)) < 2:
                        await anyio.sleep(0.01)

    anyio.run(talk)
    # A client handles them in any order.
    assert sorted(notices) == ["PromptListChanged", "ResourceListChanged"]
