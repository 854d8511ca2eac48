"""Checks a book in one trial, and reports which checks could not be run."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.checks.rules.orphans import undefined_entity
from lore_engine.model.problem import Severity
from lore_engine.prose.drafts.absences import anachronisms
from lore_engine.prose.drafts.book.coverage import coverage
from lore_engine.prose.drafts.book.findings import FindingPlacer
from lore_engine.prose.drafts.book.placing import Placed, locate, place
from lore_engine.prose.drafts.book.reading import Reading
from lore_engine.prose.drafts.book.report import Report
from lore_engine.prose.drafts.book.scenes import Book, BookScene
from lore_engine.prose.drafts.book.staging import Homes, find_homes, own_keys, statements
from lore_engine.prose.drafts.book.together import before_adding
from lore_engine.prose.drafts.book.told import BookProblem, Told, in_scene
from lore_engine.prose.drafts.claims import Asserted, Sort, in_canon, read_claim
from lore_engine.prose.drafts.knowledge import early_knowledge
from lore_engine.prose.drafts.names import unclear_names
from lore_engine.prose.drafts.spelling import misspellings
from lore_engine.prose.drafts.spoilers import spoilers
from lore_engine.prose.drafts.stage import Stage, stage_of
from lore_engine.prose.drafts.text import Mention, mentions
from lore_engine.queries.paging import Json
from lore_engine.story.scene import Scene
from lore_engine.story.telling.records import Stated
from lore_engine.view.finding import Finding
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.dry_run import CLAIMS, DryRun, Trial


class CheckedBook(NamedTuple):
    """A book's problems in telling order, the counts for each chapter, and which checks were and were not run."""

    problems: list[Json]
    chapters: list[Json]
    checked: list[str]
    not_checked: list[str]


def check_book(
    snapshot: Snapshot,
    view: View,
    dry_run: DryRun,
    book: Book,
    given: Sequence[Any] = (),
    reading: Reading | None = None,
) -> CheckedBook:
    with dry_run.trial(snapshot, view.setting.id) as trial:
        homes = find_homes(trial, book)
        placed = [place(trial.view, homes, book.story, claim, index) for index, claim in enumerate(given)]
        lost = [f"{CLAIMS}[{index}]" for index, one in enumerate(placed) if not one]
        caused = _set_stages(trial, book, homes, list(filter(None, placed)), reading)
        placed += reading.claims(trial.view, homes) if reading else ()
        stages = {home: _stage(trial.view, scenes) for home, scenes in homes.items()}
        claims = sorted(
            _told(trial.view, placed), key=lambda one: (one.stage.scenes[0].index, one.claim.spans)
        )
        named = {scene: mentions(trial.view, scene.draft) for scene in stages}
        done, left = coverage(trial.view, stages, claims, lost, reading)

        found = list(_in_scenes(trial, stages, claims, named))
        retold = {one.claim.number for one in claims if in_canon(trial.view, _stated(one.claim))}
        found += _too_early(trial, claims)
        clashes, facts = before_adding(trial.view, claims)
        caused += trial.add([facts.get(number) for number in range(len(placed))])
        # What canon lacks may be a secret that another scene's claim states.
        of_secrets = [
            one for one in claims if one.claim.number not in retold and _knows_a_secret(trial.view, one)
        ]
        found += [*clashes, *_too_early(trial, of_secrets), *_absent(trial.view, stages)]

        placer = FindingPlacer(
            trial, {home: _stage(trial.view, scenes) for home, scenes in homes.items()}, claims, named, retold
        )
        report = Report(trial.view.story.outline, stages, claims)
        problems = report.problems([*found, *placer.problems({one.id for one in caused})])
    return CheckedBook(problems, report.chapters(problems), done, left)


def _set_stages(
    trial: Trial, book: Book, homes: Homes, placed: Sequence[Placed], reading: Reading | None
) -> list[Finding]:
    """What is given outranks a book's own keys, which outrank canon's, which outrank what an LLM read."""
    view, own = trial.view, own_keys(trial.view, book)
    said: list[Stated] = []
    for home, scenes in homes.items():
        read = reading.keys(view, home, scenes[0]) if reading and not scenes[1:] else {}
        said += statements(view, scenes, read | own.get(home, {}))
    for one in placed:
        said += statements(view, one.scenes, one.keys or {})
    return trial.restate(said)


def _stage(view: View, scenes: Sequence[Scene]) -> Stage:
    return stage_of(view, [scene for one in scenes if (scene := view.story.outline.at(one.index))])


def _told(view: View, placed: Sequence[Placed | None]) -> Iterator[Told]:
    for number, one in enumerate(placed):
        if one and one.keys is None:
            claim = read_claim(view, one.home.draft, one.shape, number)
            if not (stage := _stage(view, one.scenes)).is_dream:
                yield Told(claim._replace(spans=[one.span] if one.span else []), one.home, stage)


def _in_scenes(
    trial: Trial,
    stages: Mapping[BookScene, Stage],
    claims: Sequence[Told],
    named: Mapping[BookScene, Sequence[Mention]],
) -> Iterator[BookProblem]:
    view, own = trial.view, defaultdict[BookScene, list[Asserted]](list)
    for told in claims:
        own[told.scene].append(told.claim)
    for scene, stage in stages.items():
        found = list(misspellings(view, scene.draft, named[scene]))
        found += () if stage.is_dream else spoilers(trial, stage, scene.draft, named[scene], own[scene])
        found += (one for one in unclear_names(view, own[scene]) if one.rule != undefined_entity.id)
        yield from (in_scene(scene, one) for one in found)


def _stated(claim: Asserted) -> Asserted:
    return claim.known if claim.sort is Sort.KNOWLEDGE else claim


def _knows_a_secret(view: View, told: Told) -> bool:
    facts = in_canon(view, told.claim.known) if told.claim.sort is Sort.KNOWLEDGE else []
    return bool(facts) and not any(fact.is_public for fact in facts)


def _too_early(trial: Trial, claims: Sequence[Told]) -> Iterator[BookProblem]:
    knowing = defaultdict(list)
    for told in (one for one in claims if one.claim.sort is Sort.KNOWLEDGE):
        knowing[told.scene, told.stage.label].append(told)
    for (scene, _), group in knowing.items():
        at = _stage(trial.view, group[0].stage.scenes).at
        for one in early_knowledge(trial.snapshot, trial.view, [told.claim for told in group], at):
            # Canon took the secret from these very words, so it may only have missed who speaks them.
            sources = (locate(cited.quote, [scene]) for cited in one.sources)
            is_source = any(source and source.meets(in_scene(scene, one).quotes[0]) for source in sources)
            yield in_scene(scene, one._replace(severity=Severity.WARNING) if is_source else one)


def _absent(view: View, stages: Mapping[BookScene, Stage]) -> Iterator[BookProblem]:
    """Yields those who seem to act outside their lives, in the scenes that list no cast."""
    for scene, stage in stages.items():
        if not (stage.is_dream or stage.lists_its_cast or stage.may_have_ghosts) and (
            at := _stage(view, stage.scenes).at
        ):
            found = anachronisms(view, scene.draft, mentions(view, scene.draft), at)
            yield from (in_scene(scene, one) for one in found)
