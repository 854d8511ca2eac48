"""Routes between places, and the quickest way from one place to another."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence, Set
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from lore_engine.story.lengths import read_length
from lore_engine.time.calendar import Calendar

ROUTE_TO, TAKES = "ROUTE_TO", "takes"

_Stop = tuple[int, bool]
"""A place, and whether the traveller has just come there."""
_START: _Stop = (0, False)
_BETWEEN_WAYS = re.compile(r"[;(]|, | / | or ")
_NO_LEAST = re.compile(r"(?:less than|under|up to|within|at most)\b")
_AT_LEAST = re.compile(r"^(?:at least|over|more than) |['’]s?(?= |$)|\)")
_MOST_WORDS = 12


def least_hours(takes: str, calendar: Calendar) -> float | None:
    """Reads how long a route takes at the least: `5 days`, `two days' ride`, `3 days by sea; 9 days by road`."""
    if whole := read_length(takes, calendar):
        return whole.hours(calendar)[0]
    ways = (_hours_of(way.strip(), calendar) for way in _BETWEEN_WAYS.split(takes.casefold()))
    return min((hours for hours in ways if hours is not None), default=None)


def _hours_of(way: str, calendar: Calendar) -> float | None:
    """Returns the longest run of words that is a length of time, in hours."""
    words = _AT_LEAST.sub("", way).split()[:_MOST_WORDS]
    runs = (
        words[start : start + size]
        for size in range(len(words), 0, -1)
        for start in range(len(words) - size + 1)
    )
    # A unit alone, such as the end of `umpteen days`, says nothing.
    lengths = (read_length(" ".join(run), calendar) for run in runs if run[1:] or run[0][0].isdigit())
    if not (length := next(filter(None, lengths), None)):
        return None
    return 0 if _NO_LEAST.search(way) else length.hours(calendar)[0]


def in_words(hours: float) -> str:
    """Returns a time in days, hours and minutes."""
    days, minutes = divmod(round(hours * 60), 24 * 60)
    amounts = zip((days, *divmod(minutes, 60)), ("day", "hour", "minute"), strict=True)
    return " and ".join(f"{count} {unit}{'s' * (count != 1)}" for count, unit in amounts if count)


class Route(NamedTuple):
    """A way between two places, in either direction."""

    a: int
    b: int
    hours: float
    """The least time that it takes. None is known to be needed if it does not say."""
    claim: int


class Way(NamedTuple):
    """Some routes, one after another, and the hours that they take in all."""

    routes: Sequence[Route]
    hours: float


class Routes:
    """Finds quickest ways. A place may use the routes of all that it lies within, which `around` returns.

    Each place is two nodes, so that a traveller goes outwards only to set out and inwards only on arriving.
    With one, any two towns of a kingdom would be no time apart.
    """

    def __init__(self, routes: Iterable[Route], around: Callable[[int], Set[int]]) -> None:
        import networkx  # It is slow to load, and most worlds have no routes.

        self._around = around
        self.quickest = cache(self._find_quickest)
        self._graph: networkx.DiGraph[_Stop] = networkx.DiGraph()
        self._within: dict[int, set[int]] = defaultdict(set)
        self._searched: dict[tuple[int, frozenset[int]], _Search] = {}
        # Of two routes between the same places, the quicker is added last and stays.
        for route in sorted(routes, key=lambda route: (-route.hours, route.a, route.b)):
            for start, end in ((route.a, route.b), (route.b, route.a)):
                self._graph.add_edge((start, False), (end, True), route=route)
        self._ends = frozenset(place for place, _ in self._graph)
        for place in sorted(self._ends):
            self._graph.add_edge((place, True), (place, False))
            for outer in sorted(around(place)):
                self._within[outer].add(place)
                if outer in self._ends:
                    self._graph.add_edge((place, False), (outer, False))
                    self._graph.add_edge((outer, True), (place, True))

    def _find_quickest(self, start: int, end: int) -> Way | None:
        """Returns the quickest way between two places, neither inside the other. None if no way is known."""
        # The routes of a place that holds both lead elsewhere, and say nothing of how far apart they are.
        closed = frozenset(self._ends & self._around(start) & self._around(end))
        if (start, closed) not in self._searched:
            self._searched[start, closed] = self._search(start, closed)
        before, hours = self._searched[start, closed]
        reached = [stop for place in self._ends_at(end, closed) if (stop := (place, True)) in hours]
        if not reached:
            return None
        stops = [min(reached, key=hours.__getitem__)]
        while (stop := before[stops[-1]][0]) != _START:
            stops.append(stop)
        steps = (self._graph.edges[step] for step in pairwise(reversed(stops)))
        return Way([step["route"] for step in steps if step], hours[stops[0]])

    def _ends_at(self, place: int, closed: Set[int]) -> list[int]:
        """Returns the ends of routes that someone in a place may be at."""
        return sorted((self._ends & {place, *self._around(place), *self._within.get(place, ())}) - closed)

    def _search(self, start: int, closed: Set[int]) -> "_Search":
        import networkx

        def hours(_: _Stop, to: _Stop, step: dict[str, Route]) -> float | None:
            return None if to[0] in closed else step["route"].hours if step else 0

        self._graph.add_node(_START)
        self._graph.add_edges_from((_START, (place, False)) for place in self._ends_at(start, closed))
        found = _Search(*networkx.dijkstra_predecessor_and_distance(self._graph, _START, weight=hours))
        self._graph.remove_node(_START)
        return found


class _Search(NamedTuple):
    before: dict[_Stop, list[_Stop]]
    hours: dict[_Stop, float]
