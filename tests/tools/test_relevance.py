"""A tool is listed only where the viewer's world has something for it."""

from contextlib import AsyncExitStack

import anyio
import pytest
from mcp import Client
from mcp_types import ToolListChangedNotification

from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.server.mcp import mcp_server
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox
from tests.secrets.plots import PICTURES

PUBLIC = Viewer(tier="public")
PLAIN = {"lore.yaml": "", "plain.yaml": "entities: [{name: Ann, type: Person}, {name: Bo, type: Person}]"}
PARENT = {"subject": "Ann", "relation": "PARENT_OF", "object": "Bo"}
FOR_SECRETS = {"who_knows", "reveal"}
FOR_IMAGES = {"recall_images", "search_images_by_caption", "search_images_semantic"}
THINGS = {
    "facts: [{subject: Ann, relation: MOTHER_OF, object: Bo%s}]": {
        "ancestors_of",
        "descendants_of",
        "kinship",
        "lineage_of",
    },
    "facts: [{subject: Ann, relation: AUNT_OF, object: Bo%s}]": {"kinship"},
    "facts: [{subject: Ann, relation: ALLIED_WITH, object: Bo, valid_from: 300 TA%s}]": {"compare_times"},
    "entities: [{name: Vyr, type: lineage%s}]": {"lineage_of", "list_lineage"},
    "entities: [{name: Ember, type: Plane%s}]": {"find_accessible_routes", "entity_planes_at_time"},
    "images: [{file: ann.png, entity: Ann%s}]": FOR_IMAGES,
}


def listed(desk, viewer=AUTHOR):
    return set(desk.world._engine.listed(Toolbox.of(None, viewer)))


@pytest.mark.parametrize(("thing", "tools"), THINGS.items())
def test_a_thing_brings_its_tools_to_those_who_may_know_of_it(desk, thing, tools):
    desk.write(PLAIN | {"ann.png": next(iter(PICTURES.values()))})
    authors, players = listed(desk), listed(desk, PUBLIC)
    assert desk.write({"more.yaml": thing % ", secret: true"})["ok"]
    assert listed(desk) - authors - {"embed_images"} == tools | FOR_SECRETS
    assert listed(desk, PUBLIC) == players
    desk.write({"open.yaml": (thing % "").replace("Vyr", "Tal").replace("Ember", "Mist")})
    assert listed(desk, PUBLIC) - players == tools


def test_a_plain_book_lists_its_tools_to_a_reader_as_it_is_told(desk):
    desk.write(
        PLAIN
        | {
            "lore.yaml": "chapters: [book]",
            "book/1.md": "# Chapter 1\n\nAnn met Bo.",
            "book/2.md": "# Chapter 2\n\nBo left Ann.",
        }
    )
    assert len(listed(desk)) == 29
    desk.call("record_facts", facts=[PARENT | {"told": "chapter 2"}])
    assert "kinship" in listed(desk, Viewer(upto="chapter 2")) - listed(desk, Viewer(upto="chapter 1"))


def test_a_proposal_brings_its_review(desk):
    desk.write(PLAIN)
    before = listed(desk)
    desk.call("record_facts", facts=[PARENT], propose=True)
    assert listed(desk) - before == {"review_proposals"}


def test_a_player_is_listed_a_templates_tools_once_they_know_of_an_instance(desk):
    kite = "template: kite\nfields: [{name: size, type: int}]\ntools: [list_kites, add_kite]"
    desk.write(PLAIN | {"templates/kite.yaml": kite})
    assert {"list_kites", "add_kite"} <= listed(desk) - listed(desk, PUBLIC)
    desk.call("add_kite", name="Red", size=1)
    assert "list_kites" in listed(desk, PUBLIC)


def test_an_unlisted_tool_answers(desk):
    desk.write(PLAIN)

    async def ask():
        service = Service(desk.root, Toolbox.of())
        async with service.running(), Client(mcp_server(service, lambda _: service.tools)) as client:
            assert "ancestors_of" not in {one.name for one in (await client.list_tools()).tools}
            return await client.call_tool("ancestors_of", {"person": "Bo"})

    assert anyio.run(ask).structured_content["total"] == 0


def test_a_client_is_told_only_of_changes_to_its_own_list(desk):
    desk.write(PLAIN)

    async def converse():
        service, told = Service(desk.root, Toolbox.of()), []

        async def connect(stack, viewer):
            async def handle(message):
                if isinstance(message, ToolListChangedNotification):
                    told.append(viewer)

            server = mcp_server(service, lambda _: Toolbox.of(None, viewer))
            client = await stack.enter_async_context(Client(server, mode="legacy", message_handler=handle))
            await client.list_tools()
            return client

        async def told_of(fact):
            told.clear()
            await service.call(service.tools, "record_facts", {"facts": [fact]})
            await service.announce_changes()
            for client in clients:  # The answer comes after any notice.
                await client.list_tools()
            return told.copy()

        async with service.running(), AsyncExitStack() as stack:
            clients = [await connect(stack, viewer) for viewer in (AUTHOR, PUBLIC)]
            return await told_of(PARENT | {"secret": True}), await told_of(PARENT | {"object": "Cy"})

    assert anyio.run(converse) == ([AUTHOR], [PUBLIC])
