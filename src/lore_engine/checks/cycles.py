"""Finding cycles in a directed graph."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from itertools import count

Edge = tuple[int, int]
Step = Callable[[Collection[int], bool], Iterable[Edge]]
"""The edges that leave some nodes (True), or that reach them."""


def cyclic_groups(edges: Collection[Edge]) -> list[set[int]]:
    """Returns a graph's strongly connected components that hold a cycle."""
    core = _peeled([(target, source) for source, target in _peeled(edges)])
    onward, backward = defaultdict(list), defaultdict(list)
    for target, source in core:
        onward[source].append(target)
        backward[target].append(source)
    groups, left = [], set(onward)
    for node in sorted(left):
        if node in left:
            group = _reached(node, onward, left) & _reached(node, backward, left)
            groups += [group] if group else []
            left -= group | {node}
    return groups


def leads_back(edge: Edge, step: Step) -> bool:
    """Whether an edge lies on a cycle. It searches from both ends, so a new child or a new root costs one step."""
    seen = {edge[1]}, {edge[0]}
    fronts = [set(seen[0]), set(seen[1])]
    while not seen[0] & seen[1]:
        side = int(len(seen[1]) < len(seen[0]))
        fronts[side] = {found[1 - side] for found in step(fronts[side], side == 0)} - seen[side]
        if not fronts[side]:
            return False
        seen[side].update(fronts[side])
    return True


def _peeled(edges: Collection[Edge]) -> list[Edge]:
    """Returns the edges, less those that no cycle leads to."""
    # Nodes go by their places in a list, which spares most look-ups. A source that nothing reaches needs none.
    places = dict(zip(dict.fromkeys(target for _, target in edges), count()))
    onward: list[list[int]] = [[] for _ in places]
    arrivals = [0] * len(places)
    for source, target in edges:
        if (start := places.get(source)) is not None:
            onward[start].append(end := places[target])
            arrivals[end] += 1
    loose = [place for place, left in enumerate(arrivals) if not left]
    for start in loose:  # It grows as it is read.
        for end in onward[start]:
            arrivals[end] -= 1
            if not arrivals[end]:
                loose.append(end)
    nodes = list(places)
    return [
        (nodes[start], nodes[end]) for start, left in enumerate(arrivals) if left for end in onward[start]
    ]


def _reached(start: int, neighbours: dict[int, list[int]], among: set[int]) -> set[int]:
    reached: set[int] = set()
    front = {start}
    while front:
        front = ({other for node in front for other in neighbours.get(node, ())} & among) - reached
        reached |= front
    return reached
