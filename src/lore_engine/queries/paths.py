"""The shortest chain of facts between two entities."""

from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

MOST_HOPS = 30
"""Limit: Facts that `find_path` follows. It then finds no path, and says how far it looked."""

Reached = dict[int, Fact | None]
"""Each entity reached, with the fact that led to it."""


def find_path(view: View, source_name: str, target_name: str, at: Date | None) -> Json:
    source, target = view.entities.asked(source_name), view.entities.asked(target_name)
    path = _shortest(view, source.key, target.key, at)
    if path is None:
        return {"found": False, "path": [], "note": f"No chain of {MOST_HOPS} facts or fewer joins them."}
    steps, here, via = [], source.key, [source.name(at)]
    for fact in path:
        steps += render.facts(view, [fact], at, here)
        here = fact.other(here)
        via.append(view.entities[here].name(at))
    return {"found": True, "hops": len(path), "via": via, "path": steps}


def _shortest(view: View, source: int, target: int, at: Date | None) -> list[Fact] | None:
    """Searches from both ends, always widening the narrower front."""
    if source == target:
        return []
    reached: tuple[Reached, Reached] = {source: None}, {target: None}
    fronts = [[source], [target]]
    for _ in range(MOST_HOPS):
        side = int(len(fronts[1]) < len(fronts[0]))
        front, fronts[side] = fronts[side], []
        for key in front:
            for fact in view.links_of(key, at=at):
                other = fact.other(key)
                # An ambiguous reference may stand for a different entity each time, so it joins nothing.
                if other in reached[side] or view.entities.is_ambiguous(other):
                    continue
                reached[side][other] = fact
                if other in reached[1 - side]:
                    return _trail(reached[0], other)[::-1] + _trail(reached[1], other)
                fronts[side].append(other)
        if not fronts[side]:
            break
    return None


def _trail(reached: Reached, key: int) -> list[Fact]:
    facts = []
    while fact := reached[key]:
        facts.append(fact)
        key = fact.other(key)
    return facts
