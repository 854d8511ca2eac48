"""Places boxes and routes edges with graphlay, which sees only their sizes and order."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from lore_engine.diagrams.canvas import Box, Point

Size = tuple[float, float]

_PAGE_WIDTH = 1100


class Tree(Protocol):
    """A node that `tree` can lay out."""

    @property
    def size(self) -> Size: ...

    @property
    def children(self) -> Sequence[Self]: ...


T = TypeVar("T", bound=Tree)


class Route(NamedTuple):
    """An edge's corners, and the centre of its label."""

    points: list[Point]
    label: Point | None


def tree(root: T, leftward: bool, gap: float, spacing: float) -> dict[T, Box]:
    """Lays out a tree that grows sideways from a root centred on the origin, with children in order."""
    import graphlay

    graph, nodes = graphlay.Graph(), [root]
    graph.node(width=root.size[0], height=root.size[1])
    for index, node in enumerate(nodes):
        for child in node.children:
            nodes.append(child)
            graph.edge(index, graph.node(width=child.size[0], height=child.size[1]))
    options = {"direction": "leftright", "row_gap": gap, "sibling_gap": spacing, "subtree_gap": 2 * spacing}
    centres = [_point(node["center"]) for node in graphlay.layout_tree(graph, options=options).nodes]
    (root_x, root_y), sign = centres[0], -1 if leftward else 1
    return {
        node: centred((sign * (x - root_x), y - root_y), node.size)
        for node, (x, y) in zip(nodes, centres, strict=True)
    }


def layered(
    sizes: Sequence[Size], edges: Sequence[tuple[int, int, Size | None]]
) -> tuple[list[Box], list[Route]]:
    """Lays out a graph, downward or sideways to suit a page. An edge is two indexes and a label's size."""
    import graphlay

    graph = graphlay.Graph()
    for width, height in sizes:
        graph.node(width=width, height=height)
    for source, target, label in edges:
        graph.edge(source, target, label_size=label and {"width": label[0], "height": label[1]})
    options: dict[str, Any] = {
        "spacing": {
            "layer_gap": 64,
            "node_gap": 36,
            "port_gap": 24,
            "dummy_gap": 18,
            "isolated_max_columns": 4,
        },
        "labels": {"reservation": "always"},
    }
    both = (
        graphlay.layout(graph, options=options | {"direction": way}) for way in ("topbottom", "leftright")
    )
    drawn = min(both, key=lambda one: max(one.bounds["max"]["x"] - one.bounds["min"]["x"], _PAGE_WIDTH))
    boxes = [centred(_point(node["center"]), size) for node, size in zip(drawn.nodes, sizes, strict=True)]
    routes = [
        Route([*map(_point, edge["points"])], edge["label_anchor"] and _point(edge["label_anchor"]))
        for edge in drawn.edges
    ]
    return boxes, routes


def centred(centre: Point, size: Size) -> Box:
    return Box(centre[0] - size[0] / 2, centre[1] - size[1] / 2, *size)


def _point(given: dict[str, Any]) -> Point:
    return given["x"], given["y"]
