"""`lore ask`: an LLM answers from the world, through MCP."""

import json
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated

import anyio
import typer

from lore_engine.agent.client import connected
from lore_engine.agent.loop import NoAnswerError, ToolLoop
from lore_engine.cli import options
from lore_engine.cli.commands.connect import launch_command
from lore_engine.cli.open_world import world_root
from lore_engine.cli.output import print_json, say, warn
from lore_engine.formats.text import open_text
from lore_engine.inference.llm import Llm
from lore_engine.ingest.folder import read_file
from lore_engine.model.problem import BadCallError, BadSourceError, LoreError, Problems
from lore_engine.queries.paging import Json

_LARGEST_FILE = 2**20


def ask(
    context: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="[QUESTION]", help="It needs no quotes.")
    ] = None,
    file: Annotated[Path | None, typer.Option(help="A file of questions, one to a line.")] = None,
    traces: Annotated[Path | None, typer.Option(help="A folder for a JSON trace of each answer.")] = None,
    steps: Annotated[int, typer.Option(min=1, help="The most turns of tool calls for a question.")] = 8,
    write: Annotated[bool, typer.Option("--write", help="Let the model change the world.")] = False,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    groups: options.Tools = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Have an LLM answer a question, with sources. With --as, it speaks as that character.

    The LLM is named by LORE_LLM_URL, LORE_LLM_MODEL and LORE_LLM_KEY.
    """
    # A terminal in another encoding gives lone surrogates, which cannot be sent.
    question = " ".join(words or ()).strip().encode(errors="replace").decode()
    viewer = options.viewer_from(character, at, tier, upto, author)
    if bool(question) == bool(file):
        raise BadCallError('give either a question, as in: lore ask "Who is Aldric?", or --file')
    if write and not viewer.is_author:
        raise BadCallError("only the author may write; leave out --write, or else --as, --tier and --upto")
    questions = _questions(file) if file else [question]
    command = launch_command(world_root(context, world), viewer, groups)
    done: list[Json] = []
    if traces:
        _check_traces(traces, len(questions))

    def keep(trace: Json) -> None:
        done.append(trace)
        if traces:
            traces.mkdir(parents=True, exist_ok=True)
            text = json.dumps(trace, indent=2, ensure_ascii=False)
            _trace_file(traces, len(done)).write_text(f"{text}\n", encoding="utf-8", newline="\n")
        if not as_json:
            _print(trace, among_others=bool(file))

    try:
        anyio.run(_answer, questions, keep, command, write, steps, character)
    except LoreError as error:
        if done:
            error.details["answers"] = done
        raise
    if as_json:
        print_json({"answers": done} if file else done[0])
    raise typer.Exit(int(any("error" in trace for trace in done)))


async def _answer(
    questions: Sequence[str],
    keep: Callable[[Json], None],
    command: Sequence[str],
    may_write: bool,
    steps: int,
    character: str | None,
) -> None:
    llm = Llm.from_environment()
    async with connected(command, may_write) as toolkit:
        loop = ToolLoop(llm, toolkit, steps, character)
        for question in questions:
            try:
                keep((await loop.answer(question)).as_json())
            except NoAnswerError as error:
                keep({"question": question, "answer": ""} | error.as_json())


def _trace_file(folder: Path, number: int) -> Path:
    return folder / f"question-{number:02}.json"


def _check_traces(folder: Path, count: int) -> None:
    """Refuses, before anything is asked, to replace a file that is not an earlier trace."""
    for path in (_trace_file(folder, number + 1) for number in range(count)):
        try:
            keys = json.loads(path.read_bytes()).keys()
            is_trace = "question" in keys and ("tools_called" in keys or "error" in keys)
        except FileNotFoundError:
            continue
        except (ValueError, AttributeError):
            is_trace = False
        if not is_trace:
            raise LoreError(f"{path} is not a trace, so it is not overwritten; name another folder")


def _questions(file: Path) -> list[str]:
    problems = Problems(str(file))
    lines = map(str.strip, open_text(read_file(file, _LARGEST_FILE, problems), problems))
    questions = [line for line in lines if line and not line.startswith("#")]
    if not (questions or problems.failed):
        problems.error(1, "there is no question here; write one to a line")
    if problems.failed:
        raise BadSourceError(problems.all())
    return questions


def _print(trace: Json, among_others: bool) -> None:
    if among_others:
        say(f"> {trace['question']}\n")
    if "error" in trace:
        warn(trace["error"])
    else:
        say(trace["answer"])
        if trace["sources"]:
            cited = f"Sources: {', '.join(trace['sources'])}"
            say("\n" + textwrap.fill(cited, 100, subsequent_indent="  ", break_on_hyphens=False))
        for warning in trace["warnings"]:
            say(f"\nWarning: {warning}")
    if among_others:
        say()
