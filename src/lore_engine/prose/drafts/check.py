"""Running the checks that can be run on a draft, and saying which could not.

What a draft asserts, as an extractor reads it. Nothing is cached, as a draft leaves no trace.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lore_engine.formats.text import cut
from lore_engine.model.problem import LoreError
from lore_engine.prose.drafts.claims import against_canon
from lore_engine.prose.drafts.problems import gathered, misspellings, out_of_their_time
from lore_engine.prose.drafts.spoilers import Outlook
from lore_engine.prose.drafts.text import Draft, namings
from lore_engine.prose.evidence import Guards
from lore_engine.prose.extractor import DroppedError, Extractor, UnreadableReplyError
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date
from lore_engine.view.snapshot import Snapshot
from lore_engine.view.view import View
from lore_engine.writes.dry_run import DryRun


class Assertions(NamedTuple):
    claims: list[Json]
    """Shaped like `facts:` in a file."""
    gaps: list[str]
    """What goes unchecked, and why."""


def assertions(view: View, text: str, extractor: Extractor) -> Assertions:
    """Each is borne out by the draft. None need fit the world, since finding those that do not is the point."""
    found, dropped = Assertions([], []), 0
    for start, end in cut(text):
        passage, line = text[start:end], text.count("\n", 0, start) + 1
        try:
            candidates = extractor.claims_in(passage) if passage.strip() else []
        except UnreadableReplyError as error:
            found.gaps.append(f"The claims of the passage at line {line}: {error}.")
            continue
        except LoreError as error:
            found.gaps.append(f"The claims from line {line} on: {error}.")
            break
        guards = Guards(view, passage)
        for candidate in candidates:
            try:
                found.claims.append(guards.borne_out(candidate).as_fact())
            except DroppedError:
                dropped += 1
    if dropped:
        found.gaps.append(f"Claims of the LLM's that the draft does not bear out ({dropped}).")
    return found


LONGEST_DRAFT = 2 * 2**20
MOST_CLAIMS = 2000


class DraftInput(NamedTuple):
    text: str
    at: Date | None = None
    pov: str | None = None
    claims: Sequence[Any] = ()


class Checked(NamedTuple):
    problems: list[Json]
    checked: list[str]
    not_checked: list[str]


def check(snapshot: Snapshot, view: View, dry_run: DryRun, scene: DraftInput) -> Checked:
    draft, at, outlook = Draft(scene.text), scene.at, None
    named = namings(view, draft)
    problems = list(misspellings(view, draft, named))
    done, left = ["The spelling of names."], []
    if at:
        problems += out_of_their_time(view, named, at)
        done.append(f"Whether those who are named exist in {at.label}.")
    else:
        left.append("Whether those who are named are alive: no time was given.")
    if scene.pov:
        character = view.entities.resolve(scene.pov)
        outlook = Outlook(view, snapshot.through(view, character, at), character)
        problems += outlook.secret_names(named)
        problems += outlook.secret_facts(draft, named)
        problems += outlook.secret_values(draft, named)
        done.append(f"Secret names, and the secrets of those named, against what {character.name(at)} knows.")
    else:
        left.append("Secrets: no point-of-view character was given.")
    if scene.claims:
        problems += against_canon(view, dry_run, draft, scene.claims, at, outlook)
        done.append(f"Every consistency rule, on the claims given ({len(scene.claims)}).")
        left.append("Whatever else the draft asserts.")
    else:
        left.append("What the draft asserts, against the consistency rules: no claims were given.")
    left.append("People meant by a pronoun or a description, and secrets told in other words.")
    return Checked([problem.as_json(draft) for problem in gathered(problems)], done, left)


def check_with(
    extractor: Extractor, snapshot: Snapshot, view: View, dry_run: DryRun, scene: DraftInput
) -> Checked:
    """With the claims that an extractor finds as well. If it fails, the other checks still run."""
    if scene.pov:
        view.entities.resolve(scene.pov)  # A slip in the name should not cost a reading.
    claims, gaps = assertions(view, scene.text, extractor)
    found = check(snapshot, view, dry_run, scene._replace(claims=[*scene.claims, *claims]))
    if claims or not gaps:
        found.checked.append(f"The claims that the LLM found, and the draft bears out ({len(claims)}).")
    return found._replace(not_checked=[*gaps, *found.not_checked])
