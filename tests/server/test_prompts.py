"""The prompts, through the SDK's client."""

import json
import re

import pytest

from lore_engine.model.secrecy import Viewer
from lore_engine.tools.registry import TOOLS, Toolbox
from tests.menus import completing, converse, outcome

FILES = {
    "lore.yaml": "chapters: [book/*.md]\nsessions: [{path: 'games/*.md', story: Embers}]",
    "world.yaml": """
        entities:
          - {name: Mira, type: Person, eyes: grey}
          - {name: 'Tam "{undo}" Reed', type: Person}
          - {name: Mill, type: Building}
          - {name: Milo, type: Person, secret: true}
    """,
    "book/1.md": "# Chapter 1\n\nMira rows.",
    "book/2.md": "# Chapter 2\n\nMira has green eyes.",
    "games/Session 1.md": "We burnt the Mill.",
}
FOR_ALL = {"answer_question", "recap", "play_character"}


@pytest.fixture(scope="module")
def root(lasting_desk):
    assert lasting_desk.write(FILES)["errors"] == []
    return lasting_desk.root


async def text_of(client, name, **arguments):
    return (await client.get_prompt(name, arguments)).messages[0].content.text


def arguments_in(text, tool):
    """Returns the arguments that a prompt spells out for a tool."""
    line = next(line for line in text.splitlines() if re.search(rf"\b{tool}\b", line))
    return {key: json.loads(value) for key, value in re.findall(r'`(\w+)` ("(?:\\.|[^"])*")', line)}


@pytest.mark.parametrize(
    ("tools", "names"),
    [
        (Toolbox.of(), FOR_ALL | {"check_chapter", "record_session", "extract_facts"}),
        (Toolbox(writes=False), FOR_ALL | {"check_chapter"}),
        (Toolbox(Viewer(tier="public")), FOR_ALL),
        (Toolbox(Viewer(upto="chapter 1")), FOR_ALL),
        (Toolbox.of("npc"), {"play_character"}),
        (Toolbox.of("checks,write"), {"check_chapter", "record_session", "extract_facts"}),
        (Toolbox.of("memory"), set()),
    ],
)
def test_a_prompt_is_for_those_who_can_do_it_and_names_only_their_tools(root, tools, names):
    given = {"character": "Mira", "chapter": "chapter 1", "session": "session 1"}

    async def talk(client):
        listed, prompts = (
            {tool.name for tool in (await client.list_tools()).tools},
            await client.list_prompts(),
        )
        for prompt in prompts.prompts:
            text = await text_of(
                client, prompt.name, **{one.name: given.get(one.name, "") for one in prompt.arguments}
            )
            named = TOOLS.keys() & re.findall(r"\w+", text)
            assert named, prompt.name
            assert named <= listed, prompt.name
        refusal = await outcome(client.get_prompt("record_session"))
        return {prompt.name for prompt in prompts.prompts}, "error" not in refusal

    assert converse(root, tools, talk) == (names, "record_session" in names)


def test_a_world_with_no_scenes_has_no_recap(build):
    prompts = converse(
        build("entities: [{name: Mira}]").root, Toolbox(), lambda client: client.list_prompts()
    )
    assert {one.name for one in prompts.prompts} & {"recap", "check_chapter"} == {"check_chapter"}


def test_the_calls_that_a_prompt_asks_for_do_the_job(root):
    async def talk(client):
        async def follow(text, tool, **more):
            return (await client.call_tool(tool, arguments_in(text, tool) | more)).structured_content

        claim = {"subject": "Mira", "property": "eyes", "value": "green", "quote": "Mira has green eyes."}
        checked = await follow(
            await text_of(client, "check_chapter", chapter="ch 2"), "check_draft", claims=[claim]
        )
        assert "grey" in str(checked["problems"])

        told = await follow(await text_of(client, "recap", scene="ch 2", since="ch 1"), "recap")
        assert [one["text"] for one in told["text"]] == ["Mira rows.", "Mira has green eyes."]

        playing = await text_of(client, "play_character", character='Tam "{undo}" Reed', at_time="chapter 1")
        assert (await follow(playing, "query_as_npc", question="who are you"))["npc"][
            "name"
        ] == 'Tam "{undo}" Reed'

        noted = await follow(await text_of(client, "record_session", session="session 1"), "recap")
        assert noted["text"][0]["text"] == "We burnt the Mill."
        new = await text_of(client, "record_session", session="session 2", notes="{x}\nWe fled.")
        assert ('"session 2"' in new, "recap" in new, new.endswith("{x}\nWe fled.")) == (True, False, True)

    converse(root, Toolbox(), talk)


def test_a_reader_is_reminded_of_their_own_last_chapter(root):
    text = converse(root, Toolbox(Viewer(upto="chapter 1")), lambda client: text_of(client, "recap"))
    assert arguments_in(text, "recap") == {"scene": "chapter 1"}


@pytest.mark.long
def test_arguments_complete_for_the_viewer(root):
    async def talk(client):
        asked = [
            ("play_character", "character", "mi"),
            ("recap", "since", "chap"),
            ("extract_facts", "file", "gam"),
        ]
        found = [await outcome(completing(client, *one)) for one in asked]
        return [one.get("code") or one["completion"]["values"] for one in found]

    assert converse(root, Toolbox(), talk) == [
        ["Milo", "Mira"],
        ["chapter 1", "chapter 2"],
        ["games/Session 1.md"],
    ]
    assert converse(root, Toolbox(Viewer(upto="chapter 1")), talk) == [["Mira"], ["chapter 1"], -32602]
    assert converse(root, Toolbox.of("npc"), talk) == [[], -32602, -32602]


def test_a_mistake_is_told_its_fix(root):
    fixes = [
        ("recapp", {}, 'did you mean "recap"'),
        ("recap", {"scenes": "chapter 1"}, 'did you mean "scene"'),
        ("check_chapter", {"chapter": "chapter 9"}, "chapter 2"),
        ("check_chapter", {"chapter": "Mira rows. " * 200}, "give only its name"),
        ("play_character", {"character": " "}, "`character` is missing"),
        ("play_character", {"character": "Mirra"}, 'did you mean "Mira"'),
        ("play_character", {"character": "Mira", "at_time": "soonish"}, "cannot read the date"),
    ]

    async def talk(client):
        for name, arguments, fix in fixes:
            result = await outcome(client.get_prompt(name, arguments))
            assert (result["code"], fix in result["error"]) == (-32602, True), result

    converse(root, Toolbox(), talk)
