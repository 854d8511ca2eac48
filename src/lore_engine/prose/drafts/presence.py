"""Holds those who are in a draft against their lives, and against where else they are."""

from collections.abc import Iterator, Sequence

from lore_engine.checks.cast import Cast, SceneName
from lore_engine.checks.itinerary import Appearance, offset_of
from lore_engine.checks.runner import findings_of
from lore_engine.prose.drafts.claims import Asserted, Sort
from lore_engine.prose.drafts.problems import DraftProblem, of_finding
from lore_engine.prose.drafts.stage import DraftInput, Stage
from lore_engine.prose.drafts.text import Mention
from lore_engine.time.window import Window
from lore_engine.view.view import View
from lore_engine.writes.dry_run import Trial


def presence_problems(
    trial: Trial, stage: Stage, given: DraftInput, claims: Sequence[Asserted], mentions: Sequence[Mention]
) -> Iterator[DraftProblem]:
    """Yields what the rules of continuity find of those in a draft, and of those whom its claims place."""
    view, cast = trial.view, Cast(trial.view)
    names = [said.text for scene in stage.scenes for said in scene.present] or given.present or ()
    present = {entity.key for entity in (*map(cast.entity, names), stage.pov) if entity}
    links = (one for one in claims if one.sort is Sort.LINK)
    placed = {
        one.key for link in links for end in ("subject", "object") if (one := cast.entity(link.said(end)))
    }
    scenes = cast.appearances(present | placed, {scene.index for scene in stage.scenes})
    if stage.at and not stage.scenes:
        for key in present:
            scenes[key].append(_in_no_scene(view, cast, stage, given))
    itineraries = (cast.itinerary(key, scenes[key], trial.drafted) for key in sorted(present | placed))
    drafted = (one for one in itineraries if any(appearance.is_draft for appearance in one.appearances))
    for finding in findings_of(view, *_unclear_names(view, cast, stage, given), *drafted):
        problem = of_finding(finding, claims)
        naming = (one for one in mentions if finding.entities[:1] == [one.candidates[0][0].id])
        yield problem._replace(spans=problem.spans or [one.span for one in naming])


def _in_no_scene(view: View, cast: Cast, stage: Stage, given: DraftInput) -> Appearance:
    place = cast.entity(given.where, is_place=True) if given.where else None
    is_moment = stage.at and stage.at.moment
    offset = offset_of(view.story.phrase(given.at), view.calendar) if given.at and is_moment else None
    return Appearance(Window(stage.at, stage.at), place and place.key, offset=offset, is_draft=True)


def _unclear_names(view: View, cast: Cast, stage: Stage, given: DraftInput) -> list[SceneName]:
    if stage.scenes:
        return cast.unclear_names(stage.scenes)
    names = [
        *((name, False) for name in given.present or ()),
        *([(given.where, True)] if given.where else []),
    ]
    return [SceneName(view, name[0], cast.meant(*name), ()) for name in names if not cast.entity(*name)]
