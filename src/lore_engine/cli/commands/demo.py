"""`lore demo`: the sample world, questioned through a real MCP client."""

import sys
from collections.abc import Callable
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import anyio
import typer
from mcp import Client, StdioServerParameters

from lore_engine.cli import options
from lore_engine.cli.commands.connect import as_typed
from lore_engine.cli.output import print_json, say
from lore_engine.inference.embedder import MODEL
from lore_engine.ingest.disk import names_in
from lore_engine.ingest.folder import resolved
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import LoreError
from lore_engine.queries.paging import Json
from lore_engine.server.assistants import mcp_command
from lore_engine.view.images import DEFAULT_ORIGIN


class _Question(NamedTuple):
    text: str
    tool: str
    arguments: dict[str, Any]
    summarise: Callable[[Json], list[str]]


def _span(fact: Json) -> str:
    ends = (f"{word} {fact[f'valid_{word}']}" for word in ("from", "until") if fact[f"valid_{word}"])
    return f"{' '.join(ends)} [{', '.join(fact['sources'])}]".strip()


def _facts(result: Json) -> list[str]:
    return [
        f"{fact['subject']} {fact['relation']} {fact['object']} {_span(fact)}" for fact in result["facts"]
    ]


def _profile(result: Json) -> list[str]:
    return [", ".join(f"{key}: {value}" for key, value in result["properties"].items()), *_facts(result)]


def _verdict(result: Json) -> list[str]:
    coverage = {"throughout": ", throughout", "part": ", for part of it", None: ""}[result["coverage"]]
    return [f"{result['verdict'].capitalize()}{coverage}: {_span(result)}"]


def _ancestors(result: Json) -> list[str]:
    return [
        f"{kin['generation']}. {kin['name']}, born {kin['born']}, died {kin['died']}"
        for kin in result["ancestors"]
    ]


def _findings(result: Json) -> list[str]:
    return [f"{found['severity']} {found['rule']}: {found['message']}" for found in result["violations"]]


def _planes(result: Json) -> list[str]:
    return [f"{plane['name']} {_span(plane)}" for plane in result["planes"]]


def _killings(result: Json) -> list[str]:
    said = (fact for fact in result["facts"] if fact["relation"] == "KILLED")
    return [f"{result['npc']['name']} holds that {fact['subject']} killed {fact['object']}." for fact in said]


def _computed(result: Json) -> list[str]:
    return [", ".join(f"{key}: {value}" for key, value in result.items() if isinstance(value, int))]


def _gap(result: Json) -> list[str]:
    least, most = result["days_between"]
    days = least if least == most else f"{least} to {most}"
    return [
        f"{result['order'].capitalize()}, by {days} days.",
        *(one["constraint"] for one in result["because"]),
    ]


def _problems(result: Json) -> list[str]:
    return [f"{found['severity']} {found['rule']}: {found['message']}" for found in result["problems"]]


def _groups(result: Json) -> list[str]:
    return [line.removesuffix(" []") for line in _facts(result)] or [
        "Nothing that the reader has been told of."
    ]


def _was_true_arguments(relation: str, subject: str, other: str, at_time: str) -> dict[str, str]:
    return {"relation": relation, "subject": subject, "object": other, "at_time": at_time}


_QUESTIONS = (
    _Question("Who is Aldric Raventhorne?", "entity_context", {"name": "Aldric Raventhorne"}, _profile),
    _Question(
        "Was House Vyr allied with the Merchants Guild in 230 SA?",
        "was_true_at",
        _was_true_arguments("ALLIED_WITH", "House Vyr", "Merchants Guild", "230 SA"),
        _verdict,
    ),
    _Question("Whom does Aldric descend from?", "ancestors_of", {"person": "aldric"}, _ancestors),
    _Question(
        "Did House Vyr hold the Crimson Throne in the Second Age?",
        "was_true_at",
        _was_true_arguments("RULED", "House Vyr", "Crimson Throne", "Second Age"),
        _verdict,
    ),
    _Question(
        "Did it still hold it in the fifth month of 340, the year that it fell?",
        "was_true_at",
        _was_true_arguments("RULED", "House Vyr", "Crimson Throne", "2nd_age.year_340.month_5"),
        _verdict,
    ),
    _Question(
        "Who had the Sword of Eventide in 100 TA?",
        "find_facts",
        {"relation": "POSSESSES", "object": "Sword of Eventide", "at_time": "100 TA"},
        _facts,
    ),
    _Question(
        "Where was Roland in 430 TA?",
        "entity_planes_at_time",
        {"entity": "Roland Raventhorne", "at": "430 TA"},
        _planes,
    ),
    *(
        _Question(
            f"{name}, who killed Vex?",
            "query_as_npc",
            {"npc_name": name, "question": "Who killed Vex?"},
            _killings,
        )
        for name in ("Garrick", "Yara")
    ),
    _Question(
        "How many soldiers had House Vyr left in the Border Wars by 386 TA? (A template's tool.)",
        "campaign_strength",
        {"campaign_code": "VC-001", "faction": "House Vyr", "as_of": "386 TA"},
        _computed,
    ),
    _Question(
        "Who has the Brass Pound in chapter 5 of The Honest Weight?",
        "find_facts",
        {"relation": "POSSESSES", "object": "The Brass Pound", "at_time": "chapter 5"},
        _facts,
    ),
    _Question(
        "Does chapter 3 come before chapter 6, and by how long?",
        "compare_times",
        {"a": "chapter 3", "b": "chapter 6"},
        _gap,
    ),
    _Question(
        "Could I rewrite chapter 5 so that Linnet is home the next day?",
        "check_draft",
        {"text": "Linnet was home by supper.", "scene": "chapter 5", "at_time": "1 day after chapter 3"},
        _problems,
    ),
    *(
        _Question(
            f"What does Jasper Quill belong to, for a reader at chapter {number}?",
            "find_facts",
            {"subject": "Jasper Quill", "relation": "MEMBER_OF", "upto": f"chapter {number}"},
            _groups,
        )
        for number in (4, 5)
    ),
    _Question("Does anything contradict itself?", "find_contradictions", {}, _findings),
    _Question("Is anything out of its time?", "find_anachronisms", {}, _findings),
    _Question("Are there loose ends?", "find_orphans", {}, _findings),
    _Question("Is anything the wrong kind of thing?", "find_ontology_violations", {}, _findings),
)


def demo(
    folder: Annotated[Path, typer.Argument(help="Where to put the sample world.")] = Path("mardonari"),
    as_json: options.Json = False,
) -> None:
    """Build the sample world, and ask it some questions over MCP."""
    root = resolved(folder)
    _unpack(root)
    if not as_json:
        say(f"Mardonari is in {root}. Asking it through an MCP client:")
    answers = anyio.run(_ask, root)
    asked = [
        (question, _checked(question, *result)) for question, result in zip(_QUESTIONS, answers, strict=True)
    ]
    if as_json:
        listed = [
            {"question": one.text, "tool": one.tool, "arguments": one.arguments, "result": answer}
            for one, answer in asked
        ]
        print_json({"world": str(root), "answers": listed})
        return
    for question, answer in asked:
        arguments = " ".join(f"{key}={as_typed(value)}" for key, value in question.arguments.items())
        say(f"\n{question.text}\n  > {question.tool} {arguments}".rstrip())
        for line in question.summarise(answer):
            say(f"  {line}")
    _say_how_to_go_on(folder)


def _checked(question: _Question, answer: Json, failed: bool) -> Json:
    if failed or answer.get("found") is False:
        reason = answer.get("error", "not found")
        raise LoreError(f"{question.text} failed: {reason}\nFor the world as it ships, name a new folder")
    return answer


def _say_how_to_go_on(folder: Path) -> None:
    launcher = ".\\run" if sys.platform == "win32" else "./run"
    lore = launcher if Path(sys.prefix).parent == Path.cwd() and Path("run").is_file() else "lore"
    world = f"--world {as_typed(str(folder))}"
    say("\nTo go on:")
    say(f"  Browse it:         {lore} serve {world}   (then open {DEFAULT_ORIGIN})")
    say(f"  Ask it yourself:   {lore} call timeline entity=aldric {world}")
    say(f"  Fix its mistakes:  {lore} check {world}")
    say(f"  Connect your LLM:  {lore} connect claude-desktop {world}")
    say(f"  Start your own:    {lore} init my-world")


def _unpack(root: Path) -> None:
    """Copies the sample world to `root`. A world that is already there is left as it is."""
    if (root / CONFIG_FILE).exists():
        return
    if root.exists() and any(not name.startswith(".") for name in names_in(root)):
        raise LoreError(f"{root} is not empty; name a new folder for the sample world")
    _copy(files("lore_engine").joinpath("sample", "mardonari"), root)


def _copy(folder: Traversable, to: Path) -> None:
    to.mkdir(parents=True, exist_ok=True)
    for entry in folder.iterdir():
        if entry.is_dir():
            _copy(entry, to / entry.name)
        else:
            (to / entry.name).write_bytes(entry.read_bytes())


async def _ask(root: Path) -> list[tuple[Json, bool]]:
    command, *args = mcp_command(root)
    # None of its questions needs a model, so it downloads none.
    async with Client(StdioServerParameters(command=command, args=args, env={MODEL: "off"})) as client:
        results = [await client.call_tool(question.tool, question.arguments) for question in _QUESTIONS]
    return [(result.structured_content, result.is_error) for result in results]
