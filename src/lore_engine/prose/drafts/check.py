"""Checks a draft against canon, and reports which checks could not be run."""

from collections.abc import Iterator
from typing import NamedTuple

from lore_engine.formats.chunks import cut
from lore_engine.formats.scenes.draft import read_draft
from lore_engine.model.problem import LoreError, Problems
from lore_engine.prose.drafts.absences import anachronisms
from lore_engine.prose.drafts.canon import against_canon
from lore_engine.prose.drafts.claims import read_claims
from lore_engine.prose.drafts.knowledge import early_knowledge
from lore_engine.prose.drafts.names import unclear_names
from lore_engine.prose.drafts.presence import presence_problems
from lore_engine.prose.drafts.problems import DraftProblem, merge_repeats, of_finding
from lore_engine.prose.drafts.spelling import misspellings
from lore_engine.prose.drafts.spoilers import spoilers
from lore_engine.prose.drafts.stage import DraftInput, Stage, set_stage
from lore_engine.prose.drafts.text import Draft, mentions
from lore_engine.prose.evidence import EvidenceChecker
from lore_engine.prose.extractor import Candidate, DroppedError, Extractor, UnreadableReplyError, sort_of
from lore_engine.queries.paging import Json
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.dry_run import DRAFT, DryRun, Trial

LONGEST_DRAFT = 2 * 2**20
"""Limit: The size of a draft."""
MOST_CLAIMS = 10_000
"""Limit: Claims of a draft."""


def _extract_claims(view: View, text: str, extractor: Extractor) -> tuple[list[Json], list[str]]:
    """Returns the claims that a draft supports, and notes on what could not be read.

    Claims need not fit the world, as finding misfits is the point. Nothing is cached: a draft leaves no trace.
    """
    claims, gaps, dropped = [], [], 0
    for start, end in cut(text):
        passage, line = text[start:end], text.count("\n", 0, start) + 1
        try:
            candidates = extractor.claims_in(passage) if passage.strip() else []
        except UnreadableReplyError as error:
            gaps.append(f"The claims of the passage at line {line}: {error}.")
            continue
        except LoreError as error:
            gaps.append(f"The claims from line {line} on: {error}.")
            break
        checker = EvidenceChecker(view, passage)
        for candidate in (one for one in candidates if sort_of(one) is Candidate):
            try:
                claims += checker.supported(candidate).as_claims()
            except DroppedError:
                dropped += 1
    if dropped:
        gaps.append(f"Claims of the LLM's that the draft does not bear out ({dropped}).")
    return claims, gaps


class Checked(NamedTuple):
    """The problems found in a draft, and which checks were and were not run."""

    problems: list[Json]
    checked: list[str]
    not_checked: list[str]


def check(snapshot: Snapshot, view: View, dry_run: DryRun, given: DraftInput) -> Checked:
    given = given.with_keys_of(read_draft(given.text, Problems(DRAFT)), view)
    draft = Draft(given.text)
    with dry_run.trial(snapshot, view.setting.id) as trial:
        stage = set_stage(trial, given)
        problems = merge_repeats(_problems(trial, stage, given, draft))
    return Checked([problem.as_json(draft) for problem in problems], *_coverage(stage, given))


def _problems(trial: Trial, stage: Stage, given: DraftInput, draft: Draft) -> Iterator[DraftProblem]:
    view, at = trial.view, stage.at
    named, claims = mentions(view, draft), read_claims(view, draft, given.claims)
    yield from misspellings(view, draft, named)
    if stage.is_dream:
        return
    if at and not (stage.lists_its_cast or stage.may_have_ghosts):
        yield from anachronisms(view, draft, named, at)
    yield from spoilers(trial, stage, draft, named, claims)
    yield from unclear_names(view, claims)
    yield from early_knowledge(trial.snapshot, view, claims, at)
    knock_on = [*against_canon(trial, claims, stage), *(of_finding(one, claims) for one in stage.findings)]
    own = list(presence_problems(trial, stage, given, claims, named))
    yield from own
    # Canon's finding of the same thing speaks of other scenes too.
    told = {(problem.rule, *sorted(filter(None, problem.entities))) for problem in own}
    yield from (one for one in knock_on if (one.rule, *sorted(filter(None, one.entities))) not in told)


def _coverage(stage: Stage, given: DraftInput) -> tuple[list[str], list[str]]:
    """Returns what was checked, and what was not."""
    done, left, at = ["The spelling of names."], [], stage.at
    if stage.is_dream:
        return done, ["Everything else: no rule applies in a dream."]
    if not at:
        left.append("Whether those in it are alive, and can be there: no time was given.")
    elif stage.may_have_ghosts and not stage.lists_its_cast:
        left.append("Whether those in it are alive: with a dream or a flashback in it, that takes `present`.")
    elif not stage.lists_its_cast:
        done.append(f"Whether those who are named, and seem to act, exist in {at.label}.")
        left.append("Whether everyone can be there: that takes `present` and `where`.")
    elif given.where or any(scene.where for scene in stage.scenes):
        done.append(f"Whether those who are present exist in {at.label}, and can be there.")
    else:
        done.append(f"Whether those who are present exist in {at.label}.")
        left.append("Whether they can be there: that takes `where`.")
    if not stage.pov:
        left.append("Secrets: no point-of-view character was given.")
    elif stage.pov.is_born_by(at):
        done.append(f"Secret names, and the secrets of those named, against what {stage.pov.name(at)} knows.")
    if given.claims:
        done.append(f"Every consistency rule, on the claims given ({len(given.claims)}).")
        left.append("Whatever else the draft asserts.")
    else:
        left.append("What the draft asserts, against the consistency rules: no claims were given.")
    return done, [*left, "People meant by a pronoun or a description, and secrets told in other words."]


def check_with(
    extractor: Extractor, snapshot: Snapshot, view: View, dry_run: DryRun, given: DraftInput
) -> Checked:
    """Checks a draft, adding the claims that an extractor finds. If that fails, the other checks still run."""
    given = given.with_keys_of(read_draft(given.text, Problems(DRAFT)), view)
    with dry_run.trial(snapshot, view.setting.id) as trial:
        set_stage(trial, given)  # Fail on a mistyped name or time before paying for an LLM call.
    claims, gaps = _extract_claims(view, given.text, extractor)
    found = check(snapshot, view, dry_run, given._replace(claims=[*given.claims, *claims]))
    if claims or not gaps:
        found.checked.append(f"The claims that the LLM found, and the draft bears out ({len(claims)}).")
    return found._replace(not_checked=[*gaps, *found.not_checked])
