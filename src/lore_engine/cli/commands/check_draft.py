"""`lore check-draft`."""

from collections import Counter
from contextlib import closing
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import read_files, world_root
from lore_engine.cli.output import print_json, progress_bar, say, severity_counts
from lore_engine.cli.summary import print_problems
from lore_engine.engine import Engine
from lore_engine.formats.books.reader import is_book
from lore_engine.formats.scenes.draft import read_draft
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.nodes import read_documents
from lore_engine.inference.llm import is_set_up
from lore_engine.ingest.folder import read_file
from lore_engine.model.problem import BadSourceError, Problems, Severity
from lore_engine.prose.drafts.book.check import CheckedBook, check_book
from lore_engine.prose.drafts.book.choice import book_at, own_story
from lore_engine.prose.drafts.book.reading import read_with
from lore_engine.prose.drafts.book.scenes import Book
from lore_engine.prose.drafts.check import LONGEST_DRAFT, Checked, check, check_with
from lore_engine.prose.drafts.stage import DraftInput
from lore_engine.prose.extractor import Extractor, LlmExtractor
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View

_LISTS = ("facts", "claims", "scenes")


def check_draft(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Argument(help="A scene, or a book's file or folder. Default: the world's own book."),
    ] = None,
    at: Annotated[str | None, typer.Option("--at", "--at-time", help="When it takes place.")] = None,
    pov: Annotated[str | None, typer.Option(help="The point-of-view character.")] = None,
    present: Annotated[list[str] | None, typer.Option(help="Who is there. Repeat it, or use commas.")] = None,
    where: Annotated[str | None, typer.Option(help="Where it takes place.")] = None,
    scene: Annotated[str | None, typer.Option(help="The scene that it stands in for.")] = None,
    story: Annotated[str, typer.Option(help="Which of the world's books a book is.")] = "",
    claims: Annotated[Path | None, typer.Option(help="A file of the `facts:` that it asserts.")] = None,
    no_llm: Annotated[bool, typer.Option("--no-llm", help="Do not have the LLM read its claims.")] = False,
    jobs: Annotated[int, typer.Option(min=1, max=64, help="For a book, LLM calls at a time.")] = 4,
    setting: Annotated[str | None, typer.Option(help="Default: the main one.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Check a scene or a whole book against canon, and store nothing of it. Exits with 1 if there is an error."""
    text = _prose(file) if file and not (file.is_dir() or is_book(file.name)) else None
    given = DraftInput(text or "", at, pov, _claims(claims) if claims else [], present or None, where, scene)
    with closing(Engine(world_root(context, world))) as engine:
        report = read_files(engine)
        print_problems(problem for problem in report.problems if problem.severity is Severity.ERROR)
        with engine.access.views.snapshot() as snapshot:
            view = snapshot.view(setting)
            extractor = None if no_llm or not is_set_up() else LlmExtractor(view)
            found: Checked | CheckedBook
            book = book_at(view, given, story, file, engine.root) if file else own_story(view, given, story)
            if book and file and given.sets_a_scene:
                given, book = given._replace(text="\n\n".join(one.text for one in book.scenes)), None
            if book:
                found = _check_book(snapshot, view, engine, book, given, extractor, jobs)
            elif extractor:
                found = check_with(extractor, snapshot, view, engine.dry_run, given)
            else:
                found = check(snapshot, view, engine.dry_run, given)
    if as_json:
        print_json(found._asdict())
    else:
        if isinstance(found, CheckedBook):
            _print_book(found)
        else:
            _print(file, found)
        for title, lines in (("Checked:", found.checked), ("Not checked:", found.not_checked)):
            say("\n  ".join([title, *lines]))
    failed = not report.ok or any(problem["severity"] == Severity.ERROR for problem in found.problems)
    raise typer.Exit(int(failed))


def _check_book(
    snapshot: Snapshot,
    view: View,
    engine: Engine,
    book: Book,
    given: DraftInput,
    extractor: Extractor | None,
    jobs: int,
) -> CheckedBook:
    # Without the LLM first, to fail on a mistyped claim before paying for any call.
    found = check_book(snapshot, view, engine.dry_run, book, given.claims)
    if not extractor:
        return found
    with progress_bar() as progress:
        reading = read_with(extractor, view, book, jobs, progress)
    return check_book(snapshot, view, engine.dry_run, book, given.claims, reading)


def _print_book(found: CheckedBook) -> None:
    for chapter, problems in groupby(found.problems, itemgetter("chapter")):
        say(chapter[:1].upper() + chapter[1:])
        for one in problems:
            place = f"{one['file']}:{one['line']}" if one["line"] else one["file"]
            cited = [source for source in one["sources"] if source not in one["message"]]
            say(
                f"  {place}: {one['severity']} {one['rule']}: {one['message']}"
                + f" [{', '.join(cited)}]" * bool(cited)
            )
            for quote in one["quotes"]:
                say(f'      {quote["scene"] or "canon"} ({quote["source"]}): "{quote["quote"]}"')
        say()
    counts = Counter(one["severity"] for one in found.problems)
    say(f"Found {severity_counts(counts)}.\n" if counts else "No problems found.\n")


def _print(file: Path | None, found: Checked) -> None:
    for problem in found.problems:
        cited = f" [{', '.join(problem['sources'])}]" if problem["sources"] else ""
        say(
            f"{file}:{problem['line'] or 1}: {problem['severity']} {problem['rule']}: {problem['message']}{cited}"
        )
        if problem["quote"]:
            say(f"    {' '.join(problem['quote'].split())}")
    say("" if found.problems else "No problems found.\n")


def _prose(file: Path) -> str:
    problems = Problems(str(file))
    read_draft(text := _text(file, problems), problems)
    _stop_at_errors(problems)
    return text


def _text(file: Path, problems: Problems) -> str:
    return open_text(read_file(file, LONGEST_DRAFT, problems), problems).read()


def _claims(file: Path) -> list[Any]:
    problems = Problems(str(file))
    documents = read_documents(_text(file, problems), problems, is_json=file.suffix.lower() == ".json")
    document = documents[0].plain() if documents else None
    lists: list[Any] = (
        [document[key] for key in _LISTS if key in document] if isinstance(document, dict) else [document]
    )
    if not ((lists and all(isinstance(one, list) for one in lists)) or problems.failed):
        problems.error(1, "this must be a list of facts, alone or under `facts:`")
    _stop_at_errors(problems)
    return list(chain(*lists))


def _stop_at_errors(problems: Problems) -> None:
    if problems.failed:
        raise BadSourceError(problems.all())
