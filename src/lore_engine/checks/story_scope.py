"""Chooses the links to check among those that moments bear on, which have no bounds for SQL to compare."""

from collections.abc import Collection, Iterator

from lore_engine.checks.rules.lineage import DESCENTS, SPOUSE_OF
from lore_engine.store.rows import ClaimRow
from lore_engine.store.scan.rules import RuleScan
from lore_engine.store.session import batches
from lore_engine.time.date import Date
from lore_engine.time.window import Lives, Window
from lore_engine.view.story.scenes import appearances
from lore_engine.view.view import View


def suspect_pairs(view: View, scan: RuleScan, around: Collection[int] | None) -> Iterator[tuple[int, int]]:
    """Yields the ends of each link that may break a rule by the order of moments: anywhere, or around some entities."""
    if not view.story.exists:
        return
    placed = view.story.chronology.entities
    for batch in batches(scan.links_in_story(placed, around), 2000):
        entities = view.entities.load({end for row in batch for end in (row.subject, row.object)})
        for row in batch:
            window = Window(_placed(view, row.start, row), _placed(view, row.end, row))
            if window.is_backwards or _strains(
                view, row.predicate, window, entities[row.subject].lives, entities[row.object].lives
            ):
                yield row.subject, row.object


def _placed(view: View, date: Date | None, row: ClaimRow) -> Date | None:
    return (date and date.plain is None and view.story.place(date.label, row.is_moment)) or date


def _strains(view: View, predicate: str, window: Window, subject: Lives, target: Lives) -> bool:
    """Whether the lives of a link's two ends might not allow it."""
    if not (subject or target):
        return False
    if (predicate in DESCENTS and subject and target) or (predicate == SPOUSE_OF and window.start):
        return True
    needed = zip((subject, target), view.ontology.needing_existence, strict=True)
    parties = [lives for lives, predicates in needed if lives and predicate in predicates]
    if any(len(lives) > 1 or lives[0].is_backwards for lives in parties):
        return True
    times = [Window(date, date) for date in window if date] or [lives[0] for lives in parties[1:]]
    return any(lives[0].misses(time) for lives in parties for time in times)


def in_scenes(view: View, keys: Collection[int]) -> set[int]:
    """Returns those of some entities that a scene lists or names."""
    if not (keys and view.story.exists):
        return set()
    scenes = view.story.outline.scenes
    said = (one for scene in scenes for one in (*scene.present, scene.pov, scene.narrator, scene.where))
    listed = {entity.key for entity in map(view.story.entity, said) if entity}
    known = view.entities.load(keys)
    return {key for key in keys if key in listed or (key in known and any(appearances(view, known[key])))}
