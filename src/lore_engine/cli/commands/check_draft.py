"""`lore check-draft`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import read_files, world_root
from lore_engine.cli.output import print_json, say
from lore_engine.cli.summary import print_problems
from lore_engine.engine import Engine
from lore_engine.formats.scenes.draft import read_draft
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.nodes import read_documents
from lore_engine.inference.llm import is_set_up
from lore_engine.ingest.folder import read_file
from lore_engine.model.problem import BadSourceError, Problems, Severity
from lore_engine.prose.drafts.check import LONGEST_DRAFT, Checked, check, check_with
from lore_engine.prose.drafts.stage import DraftInput
from lore_engine.prose.extractor import LlmExtractor


def check_draft(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="Markdown or text.")],
    at: Annotated[str | None, typer.Option("--at", "--at-time", help="When it takes place.")] = None,
    pov: Annotated[str | None, typer.Option(help="The point-of-view character.")] = None,
    present: Annotated[list[str] | None, typer.Option(help="Who is there. Repeat it, or use commas.")] = None,
    where: Annotated[str | None, typer.Option(help="Where it takes place.")] = None,
    scene: Annotated[str | None, typer.Option(help="The scene that it stands in for.")] = None,
    claims: Annotated[Path | None, typer.Option(help="A file of the `facts:` that it asserts.")] = None,
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Do not have the LLM read its claims.")] = False,
    setting: Annotated[str | None, typer.Option(help="Default: the main one.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Check a draft against canon, and store nothing of it. Exits with 1 if there is an error."""
    problems = Problems(str(file))
    read_draft(text := _text(file, problems), problems)
    _stop_at_errors(problems)
    asserted = _claims(claims) if claims else []
    with closing(Engine(world_root(context, world))) as engine:
        report = read_files(engine)
        print_problems(problem for problem in report.problems if problem.severity is Severity.ERROR)
        with engine.access.views.snapshot() as snapshot:
            view = snapshot.view(setting)
            given = DraftInput(text, at, pov, asserted, present or None, where, scene)
            if no_llm or not is_set_up():
                found = check(snapshot, view, engine.dry_run, given)
            else:
                found = check_with(LlmExtractor(view), snapshot, view, engine.dry_run, given)
    if as_json:
        print_json(found._asdict())
    else:
        _print(file, found)
    failed = not report.ok or any(problem["severity"] == Severity.ERROR for problem in found.problems)
    raise typer.Exit(int(failed))


def _print(file: Path, found: Checked) -> None:
    for problem in found.problems:
        cited = f" [{', '.join(problem['sources'])}]" if problem["sources"] else ""
        say(
            f"{file}:{problem['line'] or 1}: {problem['severity']} {problem['rule']}: {problem['message']}{cited}"
        )
        if problem["quote"]:
            say(f"    {' '.join(problem['quote'].split())}")
    say("" if found.problems else "No problems found.\n")
    for title, lines in (("Checked:", found.checked), ("Not checked:", found.not_checked)):
        say("\n  ".join([title, *lines]))


def _text(file: Path, problems: Problems) -> str:
    return open_text(read_file(file, LONGEST_DRAFT, problems), problems).read()


def _claims(file: Path) -> list[Any]:
    problems = Problems(str(file))
    documents = read_documents(_text(file, problems), problems, is_json=file.suffix.lower() == ".json")
    document = documents[0].plain() if documents else None
    facts = document.get("facts") if isinstance(document, dict) else document
    if not (isinstance(facts, list) or problems.failed):
        problems.error(1, "this must be a list of facts, alone or under `facts:`")
    _stop_at_errors(problems)
    return list(facts or ())


def _stop_at_errors(problems: Problems) -> None:
    if problems.failed:
        raise BadSourceError(problems.all())
