"""What an ingest needs of the outline: where chapters must be cut, and what is amiss in the claims on scenes."""

from collections.abc import Iterator
from itertools import chain

from lore_engine.checks.changes import Changes
from lore_engine.model.claim import ITEMS_PER_LINE, SCENE_START
from lore_engine.model.config import Config
from lore_engine.model.problem import Problem, Severity
from lore_engine.store.scan.scenes import StoredScenes
from lore_engine.store.session import Session
from lore_engine.story.telling.assembly import Assembly, disagreements
from lore_engine.view.story.outline import assemble

FileCuts = dict[str, tuple[tuple[int, str], ...]]


def _assemblies(session: Session, config: Config) -> Iterator[Assembly]:
    settings = filter(StoredScenes(session).any, (setting.id for setting in config.settings.values()))
    return (assemble(session, config, setting) for setting in settings)


def wanted_cuts(session: Session, config: Config) -> FileCuts:
    """Returns the `Context.cuts` of each chapter's file that has any."""
    if not ((config.spec.chapters or config.spec.sessions) and StoredScenes(session).any_start()):
        return {}
    return {
        file: tuple(sorted(cuts)) for one in _assemblies(session, config) for file, cuts in one.cuts.items()
    }


def may_move_cuts(session: Session, changes: Changes) -> bool:
    if changes.sweeping:
        return StoredScenes(session).any_start()
    return any(touch.predicate == SCENE_START for touch in chain(*changes.by_setting.values()))


def mistakes_in_scenes(session: Session, config: Config) -> list[Problem]:
    """Returns a warning for each statement that fits no scene, or that another file contradicts."""
    found = [
        one
        for whole in _assemblies(session, config)
        for one in (*whole.mistakes, *disagreements(whole.chapters))
    ]
    places = StoredScenes(session).places({one.claim for one in found})
    cited = sorted({(*places[claim], message) for claim, message in found})
    return [
        Problem(file, position // ITEMS_PER_LINE, message, Severity.WARNING)
        for file, position, message in cited
    ]
