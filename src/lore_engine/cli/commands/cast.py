"""`lore cast`: the people, places and groups of a book."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import bring_up_to_date, world_root
from lore_engine.cli.output import print_json, say, warn
from lore_engine.engine import Engine
from lore_engine.formats.yaml.writer import dump
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import BadCallError, BadValueError
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.prose.cast.kinds import GROUP, PERSON, PLACE
from lore_engine.prose.cast.proposing import propose_cast
from lore_engine.prose.cast.world import WorldCast
from lore_engine.queries.paging import Json

_HEADINGS = {PERSON: "People", PLACE: "Places", GROUP: "Groups"}


def cast(
    context: typer.Context,
    propose: Annotated[bool, typer.Option("--propose", help="Send what is new to `lore review`.")] = False,
    out: Annotated[Path | None, typer.Option(help="Write what is new to a new YAML file, to edit.")] = None,
    setting: Annotated[str | None, typer.Option(help="Default: the main one.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """List the people, places and groups of the world's chapters, with the names that each goes by.

    It needs no LLM, and adds nothing to the world without --propose or --out.
    """
    if propose and out:
        raise BadCallError("give --propose or --out, and not both: each would add the same cast")
    if out and out.suffix.lower() not in (".yaml", ".yml"):
        raise BadCallError(f"{out} will hold YAML; end its name in .yaml")
    if out and out.name.casefold() in (CONFIG_FILE, JOURNAL_FILE):
        raise BadCallError(f"{out.name} is the name of one of a world's own files; try cast.yaml")
    with closing(Engine(world_root(context, world))) as engine:
        bring_up_to_date(engine, "its cast is found as it was last read")
        engine.ensure_ingested()
        with engine.access.views.snapshot() as snapshot:
            view = snapshot.view(setting)
            found = WorldCast(view)
            result, additions = found.as_json(), found.additions()
            header = {} if view.setting is view.config.setting() else {"setting_id": view.setting.id}
        if propose:
            result["proposals"] = propose_cast(engine.writer, setting, additions)
    if out:
        _write(out, header | {"entities": additions}, result["questions"])
        result |= {"file": str(out), "written": len(additions)}
    if as_json:
        print_json(result)
    else:
        _print(result, [member.kind for member in found.members])
    for note in result["notes"]:
        warn(note)


def _write(out: Path, document: dict[str, Any], questions: list[Json]) -> None:
    lines = [
        "The cast, as `lore cast` found it. Correct it, keep it in the world's folder, and run `lore ingest`."
    ]
    if questions:
        lines += ["", "To join two, move the names of one into the other's aliases.", *map(_asked, questions)]
    comments = "".join(f"# {' '.join(line.split())}".rstrip() + "\n" for line in lines)
    out.parent.mkdir(parents=True, exist_ok=True)
    try:
        with out.open("x", encoding="utf-8", newline="\n") as file:
            file.write(comments + dump(document))
    except FileExistsError:
        raise BadValueError(f"{out} exists already, and is never overwritten; name a new file") from None


def _print(result: Json, kinds: list[str]) -> None:
    for kind, heading in _HEADINGS.items():
        if members := [one for one, own in zip(result["cast"], kinds, strict=True) if own == kind]:
            say(heading)
            say("\n".join(map(_line, members)))
    if not result["cast"]:
        say("No names were found.")
    if result["questions"]:
        say("Left apart, for you to decide")
        say("\n".join(f"  {_asked(question)}" for question in result["questions"]))
    if "proposals" in result:
        say(f"New proposals: {len(result['proposals']):,}. `lore review` lists those that wait.")
    elif "file" in result:
        say(
            f"Entities written to {result['file']}: {result['written']:,}. Correct it, and run `lore ingest`."
        )
    elif result["cast"]:
        say(
            "Nothing was added. `--propose` sends these to review, and `--out cast.yaml` writes a file to edit."
        )


def _line(member: Json) -> str:
    aliases = f" ({', '.join(member['aliases'])})" if member["aliases"] else ""
    known = "; in the world already" if "id" in member else ""
    return f"  {member['mentions']:>5,}  {member['name']}{aliases}, from {member['first']}{known}"


def _asked(question: Json) -> str:
    return f"Is {question['name']} the same as {' or '.join(question['may_be'])}?"
