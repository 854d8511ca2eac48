"""A network of constraints on when things happen, and the bounds, order and gaps that follow from them.

It is two systems of differences on the same nodes. One counts whole days, with the calendar as a node at
day 0. The other only orders, so that two scenes of one day still compare. Node a is certainly before
node b just when one of the two says so.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from typing import Any

from lore_engine.time.solver import CALENDAR, FLOOR, Edge, Reason, Solver, Statement

FAR = 2**62
"""A number of days that stands for no limit."""

_ANYWHERE = "anywhere"
_SEARCHES_KEPT = 32
_OFTEN = 16


class Network:
    """What follows from some statements, and from those assumptions that do not contradict them."""

    def __init__(self, stated: Iterable[Statement], assumed: Iterable[Statement] = ()) -> None:
        """Each assumption has one constraint. They are tried in the order given."""
        self._stated = sorted(stated, key=lambda statement: statement.reason is not None)
        self._statements = statements = [*self._stated, *assumed]
        self.conflicts: list[list[Reason]] = []
        """Each smallest set of statements that cannot all hold. They are left out."""
        solver, left_out = Solver(statements), set[int]()
        for place in range(len(self._stated)):
            if cycle := solver.add(place):
                conflict = solver.smallest(cycle)
                self.conflicts.append([statements[one].reason for one in sorted(conflict)])
                solver.remove(conflict)
                left_out |= conflict
        if left_out:  # The times must be the earliest again, for the short cut below.
            solver = Solver(statements)
            for place in range(len(self._stated)):
                if place not in left_out:
                    solver.add(place)
        # Nothing can be later than it must be, so an assumption that would move the calendar is false.
        tried = range(len(self._stated), len(statements))
        self.dropped = [statements[place].reason for place in tried if solver.add(place, fixed=CALENDAR)]
        """The assumptions that contradict what is stated, or an earlier assumption."""
        self._days, self._ranks = dict(solver.days.times), dict(solver.order.times)
        self._day_edges, self._order_edges = solver.days.edges, solver.order.edges
        self._asked: Counter[str] = Counter()
        self._search = lru_cache(_SEARCHES_KEPT)(self._distances)

    def __contains__(self, node: str) -> bool:
        return node in self._days

    @cached_property
    def unassuming(self) -> "Network":
        """The network of the statements alone."""
        return Network(self._stated)

    def bounds(self, node: str) -> tuple[int, int]:
        """Returns a node's earliest and latest day."""
        return max(self._days[node], -FAR), min(self._latest[node], FAR)

    def steps(self, earlier: str, later: str) -> int | None:
        """Returns 1 if order alone puts one node before another, 0 if it puts it no later, and else None."""
        if earlier == later:
            return 0
        places, unreached = self._closure
        if earlier not in places or later not in places or places[later] < places[earlier]:
            return None
        weakly, strictly = (bits >> (places[later] - places[earlier]) & 1 for bits in unreached[earlier])
        return None if weakly else int(not strictly)

    def at_least(self, earlier: str, later: str, days: int) -> bool:
        """Whether one node is certainly so many days after another. Two known solutions spare most searches."""
        first, last = self._days, self._latest
        if first[later] - first[earlier] < days or last[later] - last[earlier] < days:
            return False
        if first[later] - last[earlier] >= days or (days <= 0 and self.steps(earlier, later) is not None):
            return True
        if CALENDAR in (earlier, later):
            return False
        _, loops, rigid = self._uncalendared
        if loops[earlier] < loops[later]:
            return False
        return rigid[earlier] == rigid[later] or self.least(earlier, later) >= days

    def least(self, earlier: str, later: str) -> int:
        """Returns the fewest days from one node to another: negative if it may come first, down to `-FAR`."""
        if earlier == later:
            return 0
        first, last = self._days, self._latest
        days = first[later] - last[earlier]  # The bounds speak for every path through the calendar.
        if CALENDAR not in (earlier, later) and (slack := self._slack(earlier, later)) is not None:
            days = max(days, first[later] - first[earlier] - slack)
        return max(days, -FAR)

    def _slack(self, earlier: str, later: str) -> int | None:
        """Returns the least slack on a path that avoids the calendar, or None if there is no such path."""
        import networkx

        graph, loops, rigid = self._uncalendared
        if loops[earlier] < loops[later]:
            return None
        if rigid[earlier] == rigid[later]:
            return 0
        self._asked.update((earlier, later))
        node = max(later, earlier, key=self._asked.__getitem__)
        # One whole search serves every question about a node, but most are asked about once or twice.
        if loops[earlier] > loops[later] and self._asked[node] > _OFTEN:
            return self._search(node, node == earlier).get(later if node == earlier else earlier)
        try:
            return int(networkx.bidirectional_dijkstra(graph, earlier, later, "slack")[0])
        except networkx.NetworkXNoPath:
            return None

    def position(self, node: str) -> tuple[int, int]:
        """Returns a node's day and rank in one solution: early where that has a limit, and else late."""
        return self._display[node], self._ranks.get(node, FLOOR) - FLOOR

    def because(self, earlier: str, later: str, by_order: bool = False) -> list[Reason]:
        """Returns the reasons for `least`, or with `by_order` for `steps`, from the earlier node on."""
        import networkx

        graph = self._graph(self._order_edges, self._ranks) if by_order else self._day_graph
        if earlier not in graph or later not in graph or not networkx.has_path(graph, earlier, later):
            return []
        # Of two paths that prove as much, the shorter is the better explanation.
        scale = len(graph)
        path = networkx.dijkstra_path(
            graph, earlier, later, lambda _a, _b, edge: edge.get("slack", 0) * scale + 1
        )
        places = (graph.edges[step]["statement"] for step in networkx.utils.pairwise(path))
        reasons = (self._statements[place].reason for place in places)
        return [reason for reason in dict.fromkeys(reasons) if reason is not None]

    @staticmethod
    def _graph(edges: dict[str, list[Edge]], times: dict[str, int]) -> Any:
        """Returns the edges, each weighted by its slack in a solution. No slack is negative, as Dijkstra needs."""
        import networkx  # It takes a sixth of a second, and most worlds have no moments.

        tightest: dict[tuple[str, str], tuple[int, int]] = {}
        for earlier, onward in edges.items():
            for later, least, statement in onward:
                edge = times[later] - times[earlier] - least, statement
                tightest[earlier, later] = min(edge, tightest.get((earlier, later), edge))
        graph: Any = networkx.DiGraph()
        graph.add_edges_from(
            (*ends, {"slack": one[0], "statement": one[1]}) for ends, one in tightest.items()
        )
        return graph

    @cached_property
    def _day_graph(self) -> Any:
        graph = self._graph(self._day_edges, self._days)
        graph.add_edges_from((node, _ANYWHERE) for node in self._days)
        return graph

    @cached_property
    def _uncalendared(self) -> tuple[Any, dict[str, int], dict[str, int]]:
        """The graph of days without the calendar, and two numberings of its nodes.

        In the first, nodes share a number if each leads to the other, and no path leads to a higher one. In
        the second, they do if they are a fixed number of days apart.
        """
        import networkx

        graph = self._graph(self._day_edges, self._days)
        graph.add_nodes_from(self._days)
        graph.remove_node(CALENDAR)
        tight: Any = networkx.DiGraph()
        tight.add_nodes_from(graph)
        tight.add_edges_from((a, b) for a, b, slack in graph.edges.data("slack") if not slack)
        loops, rigid = (
            {
                node: count
                for count, group in enumerate(networkx.strongly_connected_components(one))
                for node in group
            }
            for one in (graph, tight)
        )
        return graph, loops, rigid

    def _distances(self, node: str, forward: bool) -> dict[str, int]:
        """Returns the least slack on each path from a node, or to it, that avoids the calendar."""
        import networkx

        graph = self._uncalendared[0] if forward else self._uncalendared[0].reverse(copy=False)
        found: Any = networkx.single_source_dijkstra_path_length(graph, node, weight="slack")
        return dict(found)

    def _latest_within(self, limit: Callable[[str], int]) -> dict[str, int]:
        """Returns the latest solution in which no node passes its limit."""
        import networkx

        def weight(_: str, node: str, edge: dict[str, int]) -> int:
            return edge["slack"] if edge else limit(node) - self._days[node]

        graph = self._day_graph.reverse(copy=False)
        slack: Any = networkx.single_source_dijkstra_path_length(graph, _ANYWHERE, weight=weight)
        return {node: day + slack[node] for node, day in self._days.items()}

    @cached_property
    def _latest(self) -> dict[str, int]:
        return self._latest_within(lambda node: 0 if node == CALENDAR else -FLOOR)

    @cached_property
    def _display(self) -> dict[str, int]:
        return self._latest_within(lambda node: day if (day := self._days[node]) > -FAR else FAR // 2)

    @cached_property
    def _closure(self) -> tuple[dict[str, int], dict[str, tuple[int, int]]]:
        """Each node's place in a topological order, and two sets of bits for the places from there on.

        They mark the nodes that it is not known to precede, weakly and strictly. A story is mostly one
        chain, so they are mostly zero.
        """
        import networkx

        graph: Any = networkx.DiGraph()
        graph.add_edges_from(
            (node, edge.later) for node, edges in self._order_edges.items() for edge in edges
        )
        # Nodes that are stated to be simultaneous share a place. The groups come last first.
        groups = list(networkx.strongly_connected_components(graph))
        places = {node: len(groups) - count for count, group in enumerate(groups) for node in group}
        unreached: dict[str, tuple[int, int]] = {}
        for count, group in enumerate(groups):
            weakly = strictly = (2 << count) - 1
            for node in group:
                for later, steps, _ in self._order_edges.get(node, ()):
                    if gap := places[later] - places[node]:
                        between, onward = (1 << gap) - 1, unreached[later]
                        weakly &= between | onward[0] << gap
                        strictly &= between | onward[0 if steps else 1] << gap
            unreached.update(dict.fromkeys(group, (weakly & ~1, strictly)))
        return places, unreached
