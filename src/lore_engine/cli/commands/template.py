"""`lore template` and `lore schema`."""

import json
import os
import re
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import world_root
from lore_engine.cli.output import print_json, say
from lore_engine.cli.summary import print_problems
from lore_engine.ingest.config import compile_folder
from lore_engine.model.config import TEMPLATE_FOLDER, Config
from lore_engine.model.names import snake, unknown
from lore_engine.model.problem import BadCallError, LoreError, Severity
from lore_engine.templates.catalog import summary
from lore_engine.templates.schemas import KINDS, schema_of

_SCHEMA_FOLDER = ".lore"

app = typer.Typer(help="Start a template, or check the world's.", no_args_is_help=True, rich_markup_mode=None)


@app.command()
def new(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="Its id, such as court_case.")],
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Write a commented template that works as it is."""
    root, template_id = world_root(context, world), snake(name)
    noun = template_id.rpartition("_")[2]
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", template_id) or len(noun) > 30:
        raise BadCallError(f'"{name}" cannot be an id; use letters, digits and _, as in court_case')
    path = root / TEMPLATE_FOLDER / f"{template_id}.yaml"
    if os.path.lexists(path):
        raise LoreError(f"{path} exists already, and is left as it is; edit it, or choose another name")
    text = files("lore_engine.templates").joinpath("starter.yaml").read_text(encoding="utf-8")
    hint = f"# yaml-language-server: $schema=../{_SCHEMA_FOLDER}/template.schema.json\n"
    path.parent.mkdir(exist_ok=True)
    text = text.replace("TEMPLATE_ID", template_id).replace("PLURAL", _plural(noun)).replace("NOUN", noun)
    path.write_text(hint + text, encoding="utf-8", newline="\n")
    _write_schemas(root, compile_folder(root).config)
    if as_json:
        print_json({"written": str(path)})
    else:
        say(f"Wrote {path}.\nEdit it, then run `lore template check`.")


@app.command()
def check(
    context: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files to check along with the world's.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Compile the templates and list their tools and rules. It stores nothing."""
    config, problems = compile_folder(world_root(context, world), paths or ())
    errors = [str(problem) for problem in problems if problem.severity is Severity.ERROR]
    result = summary(config)
    if as_json:
        print_json(
            result | {"errors": errors, "warnings": [str(one) for one in problems if str(one) not in errors]}
        )
    else:
        print_problems(problems)
        for one in () if errors else result["templates"]:
            say(f"{one['id']} ({one['file']}): {len(one['tools'])} tools, {len(one['rules'])} rules")
            for key in (key for key in ("tools", "rules", "unenforced") if one[key]):
                say(f"  {key}: {', '.join(one[key])}")
        if not (errors or result["templates"]):
            say("There are no templates; `lore template new NAME` starts one.")
    raise typer.Exit(1 if errors else 0)


def schema(
    context: typer.Context,
    kind: Annotated[str | None, typer.Argument(help=f"Print just one: {', '.join(KINDS)}.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Write JSON Schemas for lore.yaml, sources and templates, so that an editor completes them."""
    if kind is not None and kind not in KINDS:
        raise BadCallError(unknown("schema", kind, KINDS))
    root = world_root(context, world)
    config = compile_folder(root).config
    if kind:
        print_json(schema_of(kind, config))
        return
    written = _write_schemas(root, config)
    if as_json:
        print_json({"written": list(map(str, written))})
        return
    say(f"Wrote three schemas in {root / _SCHEMA_FOLDER}. Begin a file with a line such as:")
    say(f"# yaml-language-server: $schema={_SCHEMA_FOLDER}/source.schema.json")


def _plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun.removesuffix("y") + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def _write_schemas(root: Path, config: Config) -> list[Path]:
    (root / _SCHEMA_FOLDER).mkdir(exist_ok=True)
    paths = {kind: root / _SCHEMA_FOLDER / f"{kind}.schema.json" for kind in KINDS}
    for kind, path in paths.items():
        path.write_text(json.dumps(schema_of(kind, config)), encoding="utf-8")
    return list(paths.values())
