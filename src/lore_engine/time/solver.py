"""Constraints on when things happen, and a solver that takes them one by one and finds those that conflict."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

CALENDAR = "calendar"
"""The node that stands for day 0."""
FLOOR = -(2**66)
"""The time of a node that has no earliest time."""

_MOST_RETRIED = 50

Reason = Hashable
"""Whatever the caller needs to cite a statement. None for what is true by definition."""


class Constraint(NamedTuple):
    """`later` is at least so many days after `earlier`. With `steps`, it is no sooner (0) or strictly later (1)."""

    earlier: str
    later: str
    days: int
    steps: int | None = None


class Statement(NamedTuple):
    """Some constraints that stand or fall together."""

    reason: Reason
    constraints: tuple[Constraint, ...]


class Edge(NamedTuple):
    later: str
    least: int
    statement: int


class _Differences:
    """Constraints of the form `later - earlier >= least`, with their earliest solution.

    Libraries solve such a system whole. This takes one constraint at a time and moves only what it must, so
    that thousands of assumptions can each be tried.
    """

    def __init__(self) -> None:
        self.edges: dict[str, list[Edge]] = defaultdict(list)
        self.times: dict[str, int] = defaultdict(lambda: FLOOR, {CALENDAR: 0})

    def moves(self, earlier: str, edge: Edge, fixed: str = "") -> tuple[dict[str, int], list[int]]:
        """Returns the new times that an edge needs, or the statements of the shortest cycle that it would close.

        Having to move the node `fixed` counts as a cycle too.
        """
        times, moved = self.times, dict[str, int]()
        if times[earlier] + edge.least <= times[edge.later]:
            return moved, []
        moved[edge.later] = times[earlier] + edge.least
        front: dict[str, tuple[int, Any]] = {edge.later: (moved[edge.later], (edge.statement, None))}
        while front:
            if closed := front.get(earlier) or front.get(fixed):
                return {}, _unwound(closed[1])
            reached, front = front, {}
            for node, (time, trail) in reached.items():
                for later, least, statement in self.edges.get(node, ()):
                    if time + least > moved.get(later, times[later]):
                        moved[later] = time + least
                        front[later] = time + least, (statement, trail)
        return moved, []


def _unwound(trail: Any) -> list[int]:
    statements = []
    while trail:
        statement, trail = trail
        statements.append(statement)
    return statements


class Solver:
    """Takes statements one by one, by their places in a list."""

    def __init__(self, statements: Sequence[Statement]) -> None:
        self._statements = statements
        self.days, self.order = _Differences(), _Differences()

    def add(self, place: int, fixed: str = "") -> list[int]:
        """Adds a statement, or returns those that it cannot hold with. Its earlier constraints then stay."""
        for earlier, later, days, steps in self._statements[place].constraints:
            edges = [(self.days, Edge(later, days, place))]
            if steps is not None:
                edges.append((self.order, Edge(later, steps, place)))
            outcomes = [system.moves(earlier, edge, fixed) for system, edge in edges]
            if cycles := [cycle for _, cycle in outcomes if cycle]:
                return min(cycles, key=len)
            for (system, edge), (moved, _) in zip(edges, outcomes, strict=True):
                system.times.update(moved)
                system.edges[earlier].append(edge)
        return []

    def remove(self, places: set[int]) -> None:
        for node in {one.earlier for place in places for one in self._statements[place].constraints}:
            for edges in (self.days.edges, self.order.edges):
                edges[node] = [edge for edge in edges[node] if edge.statement not in places]

    def smallest(self, cycle: Iterable[int]) -> set[int]:
        """Returns the cited statements of a cycle, less any without which the others still cannot hold."""
        places = set(cycle)
        cited = {place for place in places if self._statements[place].reason is not None}
        for place in sorted(cited) if len(cited) <= _MOST_RETRIED else ():
            if any(map(Solver(self._statements).add, sorted(places - {place}))):
                places.remove(place)
        return cited & places
