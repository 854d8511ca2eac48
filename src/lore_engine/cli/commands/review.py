"""`lore check`, `lore review`, `lore history` and `lore undo`."""

from collections import Counter
from contextlib import closing
from itertools import islice
from typing import Annotated

import typer

from lore_engine.cli import options
from lore_engine.cli.open_world import open_world, read_files, world_root
from lore_engine.cli.output import print_json, say, severity_counts, warn
from lore_engine.cli.summary import print_holds, print_problems
from lore_engine.engine import Engine
from lore_engine.ingest import history as past
from lore_engine.ingest.holds.register import holds_in_force
from lore_engine.model.problem import BadCallError, Severity
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.prose.stale import unsupported
from lore_engine.queries import findings
from lore_engine.queries.paging import Json
from lore_engine.tools.registry import Toolbox
from lore_engine.tools.write import outcome
from lore_engine.view.finding import Finding
from lore_engine.writes.review import Group, GroupDecision, decide, release
from lore_engine.writes.waiting import Waiting

_SHORT_ID = 8


def check(context: typer.Context, world: options.World = None, as_json: options.Json = False) -> None:
    """Read the world's files, and list what is inconsistent. Exits with 1 if there is an error."""
    with closing(Engine(world_root(context, world))) as engine:
        report = read_files(engine)
        with engine.access.views.snapshot() as snapshot:
            found = findings.every(snapshot)
    print_problems([*report.problems, *report.earlier_warnings])
    print_holds(report)
    severities = Counter(finding.severity for finding in found)
    if as_json:
        print_json({"violations": list(map(findings.as_json, found)), "count": len(found)})
    else:
        for finding in found:
            say(_line(finding))
            _print_quotes(finding, 4)
        say(f"Found {severity_counts(severities)}." if found else "No findings.")
    raise typer.Exit(1 if severities[Severity.ERROR] or not report.ok else 0)


def review(
    context: typer.Context,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[accept|reject|release ID...]", help="Default: list what waits."),
    ] = None,
    reason: Annotated[str, typer.Option(help="Why a finding may stand.")] = "",
    chapter: Annotated[str | None, typer.Option(help="Only the proposals of this chapter.")] = None,
    character: Annotated[str | None, typer.Option(help="Only the proposals about them.")] = None,
    setting: Annotated[str | None, typer.Option(help="That of the chapter or character.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """List the held secrets, findings and proposals that wait, or decide on some.

    A finding is accepted with --reason. A proposal's id is like 12.3; 12 is all of that revision's, and
    `all` is every one. To release a hold opens what it has kept secret. With --chapter or --character,
    accept and reject need no ids, and decide on that whole group.
    """
    verb, *ids = words or ["list"]
    group, is_group = Group(chapter, character, ids), bool(chapter or character)
    is_whole = {"list": not ids, "release": ids and not is_group} | dict.fromkeys(
        ("accept", "reject"), ids or is_group
    )
    if not is_whole.get(verb):
        raise BadCallError("write `lore review` alone, or with `accept`, `reject` or `release` and some ids")
    with open_world(world_root(context, world)) as engine:
        if verb == "list":
            _list_waiting(engine, setting, group, as_json)
            return
        if is_group:
            _decide_group(engine, setting, GroupDecision(verb, group), as_json)
            return
        accepted, rejected = (ids, []) if verb == "accept" else ([], ids)
        if verb == "release":
            written = engine.writer.revise("release", None, lambda session, _: release(session, ids))
        else:
            written = engine.writer.revise(
                "review", None, lambda session, _: decide(session, accepted, rejected, reason)
            )
        result = outcome(engine.access, written._replace(claim_ids=[]))
        _print_outcome(result, as_json, "released: " * (verb == "release"))


def _decide_group(engine: Engine, setting: str | None, made: GroupDecision, as_json: bool) -> None:
    written = engine.writer.revise("review", setting, made.edit)
    result = outcome(engine.access, written._replace(claim_ids=[]))
    left = [{"id": one, "why": why} for one, why in made.left.items()]
    if as_json or made.decided:
        _print_outcome(result | {"decided": made.decided, "left_waiting": left}, as_json)
    elif not left:
        say("No such proposal is waiting.")
    for one in () if as_json else left:
        say(f"Left waiting: {one['id']}, as {one['why']}.")


def _list_waiting(engine: Engine, setting: str | None, group: Group, as_json: bool) -> None:
    with engine.access.views.snapshot() as snapshot:
        waiting = Waiting(snapshot.revisions, snapshot.view(setting))
        found, proposals = findings.every(snapshot), waiting.every
        counts = {"chapter": waiting.by_chapter(), "character": waiting.by_character()}
        holds = [{"id": one.id, "why": one.why} for one in holds_in_force(snapshot.revisions).values()]
        stale = unsupported(snapshot, snapshot.view(setting))
        if group.chapter or group.character:
            stale = []
            found, holds, counts, proposals = [], [], {}, waiting.group(group.chapter, group.character)
    if as_json:
        listed = {
            "findings": list(map(findings.as_json, found)),
            "proposals": [one.as_json() for one in proposals],
        }
        listed |= {"unsupported": [one._asdict() for one in stale]} if stale else {}
        print_json(listed | {"holds": holds} | {f"by_{key}": one for key, one in counts.items() if one})
        return
    if holds:
        say("Held secrets. Fix the cause, or open them: lore review release ID, or lore review release all")
        for hold in holds:
            say(f"  {hold['id']}  {hold['why']}")
    if found:
        say('Findings. Fix each, or let it stand: lore review accept ID --reason "..."')
        for finding in found:
            say(f"  {finding.id[:_SHORT_ID]}  {_line(finding)}")
            _print_quotes(finding, _SHORT_ID + 4)
    if stale:
        say("No longer supported by the text. Mend each, or write it in again.")
        for flagged in stale:
            say(f"  {flagged}")
    if proposals:
        say("Proposals. Decide with: lore review accept ID, or lore review reject ID")
        for one in proposals:
            say(f"  {one.id:<{_SHORT_ID}}  {one.what} ({_remarks(one)})")
            if one.quote:
                say(f'  {"":<{_SHORT_ID}}  "{one.quote}"')
    for key, groups in counts.items():
        if len(groups) > 1:
            say(
                f'By {key}. List, accept or reject a group: lore review [accept|reject] --{key} "{next(iter(groups))}"'
            )
            for name, count in groups.items():
                say(f"  {count:>5}  {name}")
    if not (found or proposals or holds or stale):
        say("Nothing is waiting for review.")


def _remarks(proposal: past.Proposal) -> str:
    remarks = [proposal.source or f"{JOURNAL_FILE}:{proposal.line}"]
    if proposal.confidence < 1:
        remarks.append(f"confidence {proposal.confidence:g}")
    return ", ".join([*remarks, "secret"] if proposal.secret else remarks)


def history(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=0, help="How many to list. 0 lists all.")] = 0,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """List the revisions, latest first: tool writes, uploads and review decisions."""
    with open_world(world_root(context, world)) as engine, engine.access.views.snapshot() as snapshot:
        revisions = [
            revision.model_dump(include={"revision", "at", "action", "summary", "source"})
            | {"undone": undone, "line": line}
            for revision, line, undone in islice(past.history(snapshot.revisions), limit or None)
        ]
    if as_json:
        print_json({"revisions": revisions})
        return
    for one in revisions:
        remarks = (f" [{one['source']}]" if one["source"] else "") + (" (undone)" if one["undone"] else "")
        say(f"{one['revision']:>4}  {one['at']}  {one['action']}: {one['summary']}{remarks}")
    if not revisions:
        say("No revisions yet. Changes to source files are in those files' own history.")


def undo(
    context: typer.Context,
    revision: Annotated[int | None, typer.Argument(help="Default: the latest that still stands.")] = None,
    world: options.World = None,
    as_json: options.Json = False,
) -> None:
    """Take back a revision. Undoing an undo redoes."""
    with open_world(world_root(context, world)) as engine:
        _print_outcome(engine.call(Toolbox.of(), "undo", {"revision": revision}), as_json, "undid ")


def _line(finding: Finding) -> str:
    place = finding.citations[0].place if finding.citations else "lore.yaml:1"
    message = finding.message.replace(f" ({place})", "", 1)  # The line begins with it, and paths are long.
    return " ".join(f"{place}: {finding.severity} {finding.rule}: {message}".splitlines())


def _print_quotes(finding: Finding, indent: int) -> None:
    for one in findings.quotes(finding):
        say(f'{"":{indent}}{one["source"]}: "{one["quote"]}"')


def _print_outcome(result: Json, as_json: bool, verb: str = "") -> None:
    if as_json:
        print_json(result)
        return
    say(f"Revision {result['revision']}: {verb}{result['summary']}.")
    for finding in result["findings"]:
        say(f"New {finding['severity']} {finding['rule']}: {finding['message']}")
    for warning in result["warnings"]:
        warn(warning)
