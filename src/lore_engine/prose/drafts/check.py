"""Running the checks that can be run on a draft, and saying which could not."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from lore_engine.ingest.rehearsal import Rehearser
from lore_engine.prose.candidates import Extractor
from lore_engine.prose.drafts.assertions import assertions
from lore_engine.prose.drafts.claims import against_canon
from lore_engine.prose.drafts.lives import out_of_their_time
from lore_engine.prose.drafts.problem import gathered
from lore_engine.prose.drafts.reading import Draft, namings
from lore_engine.prose.drafts.slips import misspellings
from lore_engine.prose.drafts.spoilers import Outlook
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date
from lore_engine.view.view import View
from lore_engine.view.views import Snapshot

LONGEST_DRAFT = 2 * 2**20
MOST_CLAIMS = 2000


class Scene(NamedTuple):
    text: str
    at: Date | None = None
    pov: str | None = None
    claims: Sequence[Any] = ()


class Checked(NamedTuple):
    problems: list[Json]
    checked: list[str]
    not_checked: list[str]


def check(snapshot: Snapshot, view: View, rehearser: Rehearser, scene: Scene) -> Checked:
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
        character = view.cast.resolve(scene.pov)
        outlook = Outlook(view, snapshot.through(view, character, at), character)
        problems += outlook.secret_names(named)
        problems += outlook.secret_facts(draft, named)
        problems += outlook.secret_values(draft, named)
        done.append(f"Secret names, and the secrets of those named, against what {character.name(at)} knows.")
    else:
        left.append("Secrets: no point-of-view character was given.")
    if scene.claims:
        problems += against_canon(view, rehearser, draft, scene.claims, at, outlook)
        done.append(f"Every consistency rule, on the claims given ({len(scene.claims)}).")
        left.append("Whatever else the draft asserts.")
    else:
        left.append("What the draft asserts, against the consistency rules: no claims were given.")
    left.append("People meant by a pronoun or a description, and secrets told in other words.")
    return Checked([problem.as_json(draft) for problem in gathered(problems)], done, left)


def check_with(
    extractor: Extractor, snapshot: Snapshot, view: View, rehearser: Rehearser, scene: Scene
) -> Checked:
    """With the claims that an extractor finds as well. If it fails, the other checks still run."""
    if scene.pov:
        view.cast.resolve(scene.pov)  # A slip in the name should not cost a reading.
    claims, gaps = assertions(view, scene.text, extractor)
    found = check(snapshot, view, rehearser, scene._replace(claims=[*scene.claims, *claims]))
    if claims or not gaps:
        found.checked.append(f"The claims that the LLM found, and the draft bears out ({len(claims)}).")
    return found._replace(not_checked=[*gaps, *found.not_checked])
