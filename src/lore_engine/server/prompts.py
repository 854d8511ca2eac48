"""The prompts that a user can pick, with their arguments and the tools that each needs."""

from collections.abc import Callable, Container, Mapping
from typing import NamedTuple

import mcp_types as types

from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError
from lore_engine.prose.excerpts import citations
from lore_engine.queries import completion
from lore_engine.queries.completion import Choices
from lore_engine.server import jobs
from lore_engine.tools.registry import Toolbox
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_LONGEST_NAME = 1000


class _Argument(NamedTuple):
    description: str
    complete: Callable[[View, str], Choices] | None = None
    required: bool = False


class _Prompt(NamedTuple):
    title: str
    description: str
    needs: tuple[str, ...]
    word: Callable[[View, Container[str], jobs.Given], str]
    arguments: Mapping[str, _Argument]


def _files(view: View, typed: str) -> Choices:
    return completion.among(dict.fromkeys(one.source for one in citations(view).values()), typed)


_PROMPTS = {
    "answer_question": _Prompt(
        "Ask canon",
        "Answer a question from canon, with sources.",
        ("lookup",),
        jobs.answering,
        {"question": _Argument("What you want to know.")},
    ),
    "check_chapter": _Prompt(
        "Check this chapter",
        "Hold a chapter or a draft against canon, and report what contradicts it.",
        ("check_draft",),
        jobs.checking,
        {"chapter": _Argument("Such as chapter 12. Leave it out to paste a draft.", completion.addresses)},
    ),
    "recap": _Prompt(
        "Recap",
        "Tell what happened in a chapter or session, and nothing that comes after.",
        ("recap",),
        jobs.recapping,
        {
            "scene": _Argument("Such as chapter 12 or session 7. Default: the latest.", completion.addresses),
            "since": _Argument("The first of a longer stretch.", completion.addresses),
        },
    ),
    "play_character": _Prompt(
        "Play a character",
        "Talk to a character, who knows only what they have reason to know.",
        ("query_as_npc",),
        jobs.playing,
        {
            "character": _Argument("Their name.", completion.characters, required=True),
            "at_time": _Argument("A date or a chapter. Default: now.", completion.addresses),
        },
    ),
    "record_session": _Prompt(
        "Record this session",
        "Turn what happened in a game session into canon, once you have agreed to it.",
        ("record_facts",),
        jobs.recording,
        {
            "session": _Argument("Such as session 7.", completion.addresses),
            "notes": _Argument("What happened, if the world has no note of it."),
        },
    ),
    "extract_facts": _Prompt(
        "Extract facts",
        "Read chapters or notes, and propose the facts that they state.",
        ("read_passages", "record_facts"),
        jobs.extracting,
        {"file": _Argument("A file or a folder. Default: all.", _files)},
    ),
}
_SETTING = types.PromptArgument(name="setting", description="Default: the main one.", required=False)
_LISTED_BY: dict[object, str] = {
    completion.characters: "find_entities",
    completion.addresses: "list_scenes",
    _files: "read_passages",
}


def listed(tools: Toolbox) -> list[types.Prompt]:
    return [
        types.Prompt(
            name=name, title=one.title, description=one.description, arguments=[*_own(one), _SETTING]
        )
        for name, one in _within(tools).items()
    ]


def _own(prompt: _Prompt) -> list[types.PromptArgument]:
    return [
        types.PromptArgument(name=name, description=one.description, required=one.required)
        for name, one in prompt.arguments.items()
    ]


def worded(
    snapshot: Snapshot, tools: Toolbox, offered: Toolbox, name: str, arguments: jobs.Given
) -> types.GetPromptResult:
    """Words a prompt for the `offered` tools. Like a tool, one that is only unlisted still answers."""
    prompt = _prompt(tools, name)
    given = _checked(name, prompt, arguments)
    view = snapshot.view(given.get("setting"))
    text = prompt.word(view, {*offered, *prompt.needs}, given)
    if "setting" in given:
        text = f'Pass `setting` "{view.setting.id}" to each tool.\n{text}'
    message = types.PromptMessage(role="user", content=types.TextContent(type="text", text=text))
    return types.GetPromptResult(description=prompt.description, messages=[message])


def completed(view: View, tools: Toolbox, name: str, argument: str, typed: str) -> Choices:
    one = _prompt(tools, name).arguments.get(argument)
    # A caller whose tools cannot list the cast or the scenes gets no list of them here.
    if not (one and one.complete) or _LISTED_BY[one.complete] not in tools:
        return Choices([], 0)
    return one.complete(view, typed)


def _checked(name: str, prompt: _Prompt, arguments: jobs.Given) -> jobs.Given:
    """Returns the arguments that have a value. A client's form sends the others as empty strings."""
    given = {key: value.strip() for key, value in arguments.items() if value.strip()}
    for key in sorted(given.keys() - {*prompt.arguments, "setting"}):
        raise BadCallError(f"{name}: {unknown('argument', key[:100], prompt.arguments)}")
    for key, argument in prompt.arguments.items():
        if argument.required and key not in given:
            raise BadCallError(f"{name}: `{key}` is missing")
        if argument.complete and len(given.get(key, "")) > _LONGEST_NAME:
            raise BadCallError(f"{name}: `{key}` is too long; give only its name, and attach any text")
    return given


def _within(tools: Toolbox) -> dict[str, _Prompt]:
    return {name: one for name, one in _PROMPTS.items() if all(tool in tools for tool in one.needs)}


def _prompt(tools: Toolbox, name: str) -> _Prompt:
    if name not in (prompts := _within(tools)):
        raise BadCallError(unknown("prompt", name[:100], prompts or ["(none)"]))
    return prompts[name]
