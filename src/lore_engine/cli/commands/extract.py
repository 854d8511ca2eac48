"""`lore extract`: from prose to proposed facts."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated, Literal

import typer

from lore_engine.bridges.cognee.process import CogneeExtractor
from lore_engine.cli import options
from lore_engine.cli.open_world import read_files, world_root
from lore_engine.cli.output import print_json, progress_bar, say, warn
from lore_engine.cli.summary import print_problems
from lore_engine.engine import Engine
from lore_engine.ingest.folder import name_within
from lore_engine.model.problem import BadSourceError, BadValueError, LoreError
from lore_engine.prose.excerpts import passages_within
from lore_engine.prose.extraction import Cache, Extraction, Tally
from lore_engine.prose.extractor import LlmExtractor, Reason
from lore_engine.prose.stale import unsupported
from lore_engine.queries.paging import Json
from lore_engine.view.view import View


def extract(
    context: typer.Context,
    paths: Annotated[list[Path] | None, typer.Argument(help="Files or folders. Default: all prose.")] = None,
    accept_above: Annotated[
        float | None, typer.Option(min=0, max=1, help="Accept the proposals of this confidence or more.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only estimate the calls and tokens.")] = False,
    reader: Annotated[
        Literal["llm", "cognee"], typer.Option("--with", help="Ask the LLM directly, or through Cognee.")
    ] = "llm",
    jobs: Annotated[int, typer.Option(min=1, max=64, help="How many calls run side by side.")] = 4,
    setting: Annotated[str | None, typer.Option(help="Default: the main one.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Have an LLM read chapters and notes, and propose the facts that they state.

    The LLM is named by LORE_LLM_URL, LORE_LLM_MODEL and LORE_LLM_KEY. `lore review` lists the proposals.
    """
    with closing(Engine(world_root(context, world))) as engine, ExitStack() as stack:
        _catch_up(engine)
        with engine.access.views.snapshot() as snapshot:
            view = snapshot.view(setting)
            names = _names(engine.root, view, paths or [])
            extractor = CogneeExtractor(view, stack) if reader == "cognee" else LlmExtractor(view)
        cache = Cache(engine.root, extractor.identity)
        extraction = Extraction(engine.access.views, engine.writer, cache, view.setting.id, names)
        if dry_run:
            _print_estimate(_estimate(extraction, extractor), as_json)
            return
        with progress_bar() as progress:
            extraction.read(extractor, progress, 1 if reader == "cognee" else jobs)
        extraction.propose()
        accepted = None if accept_above is None else extraction.accept_above(accept_above)
        with engine.access.views.snapshot() as snapshot:
            stale = unsupported(snapshot, snapshot.view(setting))
    tally, caused = extraction.tally, len(accepted.findings.caused) if accepted else 0
    if as_json:
        print_json(
            vars(tally) | {"tokens": extractor.tokens, "findings_caused": caused, "unsupported": len(stale)}
        )
    elif tally.read or tally.cached:
        _print_tally(tally, extractor.tokens, caused)
        if stale:
            say(f"No longer supported by the text: {len(stale):,}. `lore review` lists them.")
    for error in tally.errors:
        warn(error)
    if tally.errors and (tally.read or tally.cached):
        warn("What was finished is kept. Run it again for the rest.")
    raise typer.Exit(int(bool(tally.errors)))


def _catch_up(engine: Engine) -> None:
    """Ingests, and stops at an error: a broken file keeps its last good text, which may lack a new secret."""
    report = read_files(engine)
    if not report.ok:
        raise BadSourceError(report.problems)
    print_problems(report.problems)


def _names(root: Path, view: View, paths: list[Path]) -> list[str]:
    """Returns the source name of each path, which is relative to the current folder or to the world's."""
    names = []
    for path in paths:
        name = name_within(root, path.resolve()) if path.exists() else None
        name = name or name_within(root, path)
        if name is None or not passages_within(view, [name]):
            raise BadValueError(f'"{path}" has no passages; name a chapter or a note in the world\'s folder')
        names.append(name)
    if not passages_within(view, names):
        raise LoreError("this world has no prose to read; add chapters or notes to its folder")
    return names


def _estimate(extraction: Extraction, extractor: LlmExtractor) -> Json:
    tokens = [extractor.estimate(request) for request in extraction.requests()]
    return {
        "passages": extraction.tally.passages,
        "cached": extraction.tally.cached,
        "calls": len(tokens),
        "input_tokens": sum(sent for sent, _ in tokens),
        "output_tokens": sum(received for _, received in tokens),
    }


def _print_estimate(estimate: Json, as_json: bool) -> None:
    if as_json:
        print_json(estimate)
        return
    say("Passages: {passages:,}, of which {cached:,} are cached.".format_map(estimate))
    say("Calls: {calls:,}. Tokens: about {input_tokens:,} in and {output_tokens:,} out.".format_map(estimate))


def _print_tally(tally: Tally, tokens: int, caused: int) -> None:
    cost = f" for {tokens:,} tokens" if tokens else ""
    say(f"Passages: {tally.passages:,}; {tally.read:,} read{cost}, and {tally.cached:,} cached.")
    say(
        f"Claims: {tally.candidates:,}; {tally.already_canon:,} in canon already, "
        f"{tally.already_proposed:,} proposed before, and {tally.dropped.total():,} dropped."
    )
    for reason, count in tally.dropped.most_common():
        say(f"  {count:>5,}  {Reason[reason.upper()].value}")
    for double in tally.doubles:
        say(f"Perhaps one person: {double}.")
    say(f"New proposals: {tally.proposed:,}. `lore review` lists those that wait.")
    if tally.accepted:
        say(f"Accepted: {tally.accepted:,}, with {caused:,} new findings. `lore undo` takes that back.")
