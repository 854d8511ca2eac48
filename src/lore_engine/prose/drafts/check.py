"""Checks a draft against canon, and reports which checks could not be run."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lore_engine.formats.chunks import cut
from lore_engine.model.problem import LoreError
from lore_engine.prose.drafts.absences import anachronisms
from lore_engine.prose.drafts.canon import against_canon
from lore_engine.prose.drafts.claims import read_claims
from lore_engine.prose.drafts.knowledge import Knowledge, early_knowledge
from lore_engine.prose.drafts.names import unclear_names
from lore_engine.prose.drafts.problems import merge_repeats
from lore_engine.prose.drafts.spelling import misspellings
from lore_engine.prose.drafts.spoilers import SpoilerFinder
from lore_engine.prose.drafts.text import Draft, mentions
from lore_engine.prose.evidence import EvidenceChecker
from lore_engine.prose.extractor import DroppedError, Extractor, UnreadableReplyError
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.dry_run import DryRun

LONGEST_DRAFT = 2 * 2**20
MOST_CLAIMS = 2000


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
        for candidate in candidates:
            try:
                claims.append(checker.supported(candidate).as_fact())
            except DroppedError:
                dropped += 1
    if dropped:
        gaps.append(f"Claims of the LLM's that the draft does not bear out ({dropped}).")
    return claims, gaps


class DraftInput(NamedTuple):
    """A draft to check, with its time, its point-of-view character and any claims that it makes."""

    text: str
    at: Date | None = None
    pov: str | None = None
    claims: Sequence[Any] = ()


class Checked(NamedTuple):
    """The problems found in a draft, and which checks were and were not run."""

    problems: list[Json]
    checked: list[str]
    not_checked: list[str]


def check(snapshot: Snapshot, view: View, dry_run: DryRun, given: DraftInput) -> Checked:
    draft, at = Draft(given.text), given.at
    named, claims = mentions(view, draft), read_claims(view, draft, given.claims)
    problems = list(misspellings(view, draft, named))
    done, left = ["The spelling of names."], []
    if at:
        problems += anachronisms(view, draft, named, at)
        done.append(f"Whether those who are named exist in {at.label}.")
    else:
        left.append("Whether those who are named are alive: no time was given.")
    if given.pov:
        character = view.entities.resolve(given.pov)
        spoilers = SpoilerFinder(Knowledge(snapshot, view, character, at), draft)
        problems += spoilers.secret_names(named)
        problems += spoilers.secret_facts(named)
        problems += spoilers.secret_values(named)
        problems += spoilers.secret_claims(claims)
        done.append(f"Secret names, and the secrets of those named, against what {character.name(at)} knows.")
    else:
        left.append("Secrets: no point-of-view character was given.")
    if claims:
        problems += unclear_names(view, claims)
        problems += early_knowledge(snapshot, view, claims, at)
        with dry_run.trial(snapshot, view.setting.id) as trial:
            problems += against_canon(trial, claims, at)
        done.append(f"Every consistency rule, on the claims given ({len(given.claims)}).")
        left.append("Whatever else the draft asserts.")
    else:
        left.append("What the draft asserts, against the consistency rules: no claims were given.")
    left.append("People meant by a pronoun or a description, and secrets told in other words.")
    return Checked([problem.as_json(draft) for problem in merge_repeats(problems)], done, left)


def check_with(
    extractor: Extractor, snapshot: Snapshot, view: View, dry_run: DryRun, given: DraftInput
) -> Checked:
    """Checks a draft, adding the claims that an extractor finds. If that fails, the other checks still run."""
    if given.pov:
        view.entities.resolve(given.pov)  # Fail on a mistyped name before paying for an LLM call.
    claims, gaps = _extract_claims(view, given.text, extractor)
    found = check(snapshot, view, dry_run, given._replace(claims=[*given.claims, *claims]))
    if claims or not gaps:
        found.checked.append(f"The claims that the LLM found, and the draft bears out ({len(claims)}).")
    return found._replace(not_checked=[*gaps, *found.not_checked])
