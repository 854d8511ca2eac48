import json
import sys
from contextlib import closing

import anyio
import mcp_types as types
import pytest
from mcp import Client, StdioServerParameters

from lore_engine.engine import Engine
from lore_engine.server.greeting import GREETING_FILE, saved_greeting
from lore_engine.server.one_client import OneClient
from lore_engine.server.service import Service
from lore_engine.tools.registry import Toolbox

pytestmark = pytest.mark.sqlite_only

LORE = "entities: [{name: Ann, type: Person}]"


def client(root, *options, **more):
    arguments = ["-m", "lore_engine", "mcp", "--world", str(root), *options]
    return Client(StdioServerParameters(command=sys.executable, args=arguments), **more)


async def introduction(connected):
    return connected.instructions, connected.server_capabilities, (await connected.list_tools()).tools


@pytest.fixture
def greeted(build):
    """A world that has had a server, and what that said of itself."""
    root = build(LORE).root

    async def talk():
        async with client(root, mode="legacy") as connected:
            said = await introduction(connected)
            with anyio.fail_after(60):
                while not (root / GREETING_FILE).exists():
                    await anyio.sleep(0.05)
            return said

    return root, anyio.run(talk)


@pytest.mark.long
def test_a_greeting_is_what_the_engine_would_say_until_a_file_changes(greeted):
    root, said = greeted
    assert saved_greeting(root, None)
    assert not saved_greeting(root, "core")

    async def talk():
        async with client(root, mode="legacy") as connected:
            return await introduction(connected), await connected.call_tool("lookup", {"query": "Ann"})

    again, found = anyio.run(talk)
    assert again == said
    assert found.structured_content["matches"][0]["id"] == "ann"
    (root / "world.yaml").write_text(LORE.replace("Ann", "Bea"))
    assert not saved_greeting(root, None)


@pytest.mark.long
def test_a_wrong_greeting_is_corrected_and_no_player_gets_one(greeted):
    root, (_, _, tools) = greeted
    wrong = saved_greeting(root, None)
    (root / GREETING_FILE).write_text(json.dumps(wrong._replace(tools=wrong.tools[:1], digest=0)._asdict()))

    async def talk():
        changed = anyio.Event()

        async def notice(message):
            if isinstance(message, types.ToolListChangedNotification):
                changed.set()

        async with client(root, "--tier", "public") as player:
            players = (await player.list_tools()).tools
        async with client(root, mode="legacy", message_handler=notice) as author:
            first = (await author.list_tools()).tools
            with anyio.fail_after(60):
                await changed.wait()
            return players, first, (await author.session.list_tools()).tools

    players, first, corrected = anyio.run(talk)
    assert (first, corrected) == (tools[:1], tools)
    assert len(players) > 1


def names_after_saving(engine):
    """Has a server save its greeting, and returns the tools that the next start would list from it."""
    OneClient(Service(engine.root, Toolbox.of()))._save(engine, None)
    greeting = saved_greeting(engine.root, None)
    return greeting and [tool["name"] for tool in greeting.tools]


def test_no_greeting_is_saved_while_a_template_waits_to_come_into_force(desk):
    template = "template: heist\nfields: [{name: loot, type: text}]\ntools:\n  - list_heists\n"
    guarded = "  - {name: get_heist, min_tier: inner}\n"
    heists = "template: heist\ninstances: [{id: mint, loot: gold}]"
    files = {
        "lore.yaml": "tiers: [[inner]]",
        "templates/heist.yaml": template + guarded,
        "heists.yaml": heists,
    }
    assert desk.write(files)["errors"] == []
    with closing(Engine(desk.root)) as engine:
        engine.freshness.serve()
        assert "get_heist" in names_after_saving(engine)
        (desk.root / "templates" / "heist.yaml").write_text(template)
        assert names_after_saving(engine) is None
        engine.freshness.ingest()
        assert "get_heist" not in names_after_saving(engine)


def test_a_greeting_is_saved_again_if_only_the_store_has_changed(build):
    desk = build(LORE, kin_yaml="facts: [{subject: Ann, relation: PARENT_OF, object: Bea}]")
    desk.write({"kin.yaml": "facts: [{"})
    with closing(Engine(desk.root)) as engine:
        with_the_last_good_version = names_after_saving(engine)
        with engine.writer.locked() as session:
            engine.writer.rebuild(session)
        assert names_after_saving(engine) == list(engine.listed(Toolbox.of())) != with_the_last_good_version
