"""`lore push` and `lore pull`: the bridges to Neo4j and Cognee."""

from collections import Counter
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from lore_engine.bridges.cognee import push as to_cognee
from lore_engine.bridges.cognee.push import points
from lore_engine.bridges.copy import Copy
from lore_engine.bridges.neo4j import push as to_neo4j
from lore_engine.bridges.neo4j.contents import contents
from lore_engine.bridges.neo4j.pull import Pull, save
from lore_engine.bridges.neo4j.server import Server
from lore_engine.cli import options
from lore_engine.cli.open_world import bring_up_to_date, export_snapshot, world_root
from lore_engine.cli.output import print_json, say, warn
from lore_engine.cli.summary import left_out, print_problems
from lore_engine.engine import Engine
from lore_engine.export.contents import ExportContents
from lore_engine.ingest.folder import name_within
from lore_engine.model.problem import BadCallError

NameOption = Annotated[str | None, typer.Option(help="The world's name there. Default: that of its folder.")]

_OUTCOMES = ("added", "changed", "removed", "unchanged")
_MOST_NAMED = 10

push = typer.Typer(
    help="Keep a copy of the world in Neo4j or Cognee.", no_args_is_help=True, rich_markup_mode=None
)
pull = typer.Typer(
    help="Read a graph from Neo4j into a source file.", no_args_is_help=True, rich_markup_mode=None
)


@push.command("neo4j")
def push_neo4j(
    context: typer.Context,
    name: NameOption = None,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Bring a viewer's copy up to date in the Neo4j that LORE_NEO4J_URL and LORE_NEO4J_PASSWORD name."""
    root, viewer = world_root(context, world), options.viewer_from(character, at, tier, upto, author)
    with Server.from_environment().session() as session, export_snapshot(root, viewer, "pushed") as snapshot:
        copy = Copy.of(root, snapshot.viewer, name)
        changes = to_neo4j.push(session, copy, contents(ExportContents(snapshot, root), copy))
        for line in left_out(snapshot):
            warn(line)
    counts = {"nodes": changes.nodes, "relationships": changes.relationships}
    _report(copy, "Neo4j", counts, {"kept": changes.kept}, as_json)
    if changes.kept:
        warn(
            "Gone from the world, but kept as empty LoreRemoved nodes, since relationships of your own "
            f"lead to them: {_some(changes.kept)}."
        )


@push.command("cognee")
def push_cognee(
    context: typer.Context,
    dataset: Annotated[str | None, typer.Option(help="Default: lore_WORLD_VIEWER.")] = None,
    name: NameOption = None,
    character: options.As = None,
    at: options.At = None,
    tier: options.Tier = None,
    upto: options.Upto = None,
    author: options.Author = False,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Bring a viewer's entities and facts up to date in a dataset of the Cognee in LORE_COGNEE_PYTHON."""
    root, viewer = world_root(context, world), options.viewer_from(character, at, tier, upto, author)
    with export_snapshot(root, viewer, "pushed") as snapshot:
        copy = Copy.of(root, snapshot.viewer, name)
        dataset = to_cognee.dataset_for(copy, dataset)
        counts = to_cognee.push(copy, dataset, points(ExportContents(snapshot, root), copy))
        for line in left_out(snapshot):
            warn(line)
    _report(copy, f"the dataset {dataset}", {"points": counts}, {"dataset": dataset}, as_json)


@pull.command("neo4j")
def pull_neo4j(
    context: typer.Context,
    out: Annotated[Path, typer.Option(help="The file to write, from the world's folder.")] = Path(
        "neo4j.yaml"
    ),
    replace: Annotated[bool, typer.Option("--replace", help="Replace the file of an earlier pull.")] = False,
    setting: Annotated[str | None, typer.Option(help="For the nodes whose setting_id names none.")] = None,
    pushed: Annotated[str | None, typer.Option(help="Also read the author's copy of this world.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Write the graph in LORE_NEO4J_URL, less what `lore push` put there, as a source file, and ingest it."""
    root, server = world_root(context, world), Server.from_environment()
    if out.suffix.lower() not in (".yaml", ".yml"):
        raise BadCallError("--out must be a .yaml file")
    path = root / out.expanduser()
    with closing(Engine(root)) as engine:
        bring_up_to_date(engine, "the pull goes on")
        with engine.access.views.snapshot() as snapshot, server.session() as session:
            graph = Pull(session, snapshot.config, setting, pushed)
        written = any(graph.counts.values()) and save(graph.text(), path, replace)
        report = engine.writer.ingest([path]) if written and name_within(root, path) else None
    if as_json:
        said = {"file": str(path), "written": written, **graph.counts}
        notes = {"left_out": +graph.left_out, "renamed": graph.converter.renamed}
        print_json(said | notes | {"ingest": report and report.as_json()})
    else:
        tally = ", ".join(f"{kind}: {count:,}" for kind, count in graph.counts.items())
        say(f"{f'Wrote {path}' if written else 'Nothing new to write'} ({tally}).")
        print_problems(report.problems if report else [])
    if +graph.left_out:
        warn(
            f"Left out {graph.left_out['nodes']:,} nodes with no id, name or title, and "
            f"{graph.left_out['relationships']:,} relationships to such nodes. "
            "Cypher makes them when a variable is used after the `;` that ends its statement."
        )
    if renamed := sorted(graph.converter.renamed):
        warn(f"Kept as neo4j_KEY, since they do not fit what their keys mean here: {_some(renamed)}.")
    raise typer.Exit(0 if report is None or report.ok else 1)


def _report(
    copy: Copy, where: str, counts: dict[str, Counter[str]], more: Mapping[str, object], as_json: bool
) -> None:
    tallies = {kind: {outcome: own[outcome] for outcome in _OUTCOMES} for kind, own in counts.items()}
    if as_json:
        print_json({"world": copy.world, "viewer": copy.viewer, **tallies, **more})
        return
    say(f"Pushed {copy.world} ({copy.viewer}) to {where}.")
    for kind, tally in tallies.items():
        say(f"{kind.capitalize()}: {', '.join(f'{count:,} {outcome}' for outcome, count in tally.items())}.")


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more
