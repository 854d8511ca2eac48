"""Lays out a tree of boxes, from only their sizes and order."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self, TypeVar

from lore_engine.diagrams.canvas import Box, Point

Size = tuple[float, float]


class Tree(Protocol):
    """A node that `tree` can lay out."""

    @property
    def size(self) -> Size: ...

    @property
    def children(self) -> Sequence[Self]: ...


T = TypeVar("T", bound=Tree)


class _Span(NamedTuple):
    top: float
    bottom: float


def tree(root: T, leftward: bool, gap: float, spacing: float) -> dict[T, Box]:
    """Lays out a tree that grows sideways from a root centred on the origin, with children in order."""
    drops: dict[T, float] = {}
    _outline(root, spacing, drops)
    boxes: dict[T, Box] = {}
    column, edge = {root: 0.0}, -root.size[0] / 2
    while column:
        width = max(node.size[0] for node in column)
        across = (edge + width / 2) * (-1 if leftward else 1)
        boxes |= {node: centred((across, down), node.size) for node, down in column.items()}
        column = {child: down + drops[child] for node, down in column.items() for child in node.children}
        edge += width + gap
    return boxes


def _outline(node: T, spacing: float, drops: dict[T, float]) -> list[_Span]:
    """Returns what a subtree covers in each column, and notes how far each child `drops` below its parent."""
    spans: list[_Span] = []
    levels = []
    for child in node.children:
        own = _outline(child, spacing, drops)
        # Cousins stand twice as far apart as siblings.
        level = max(
            (
                above.bottom - below.top + (2 * spacing if depth else spacing)
                for depth, (above, below) in enumerate(zip(spans, own, strict=False))
            ),
            default=0.0,
        )
        own = _moved(own, level)
        shared = [_Span(above.top, below.bottom) for above, below in zip(spans, own, strict=False)]
        spans = [*shared, *spans[len(shared) :], *own[len(shared) :]]
        levels.append(level)
    middle = levels[-1] / 2 if levels else 0
    drops.update(zip(node.children, (level - middle for level in levels), strict=True))
    return [_Span(-node.size[1] / 2, node.size[1] / 2), *_moved(spans, -middle)]


def _moved(spans: list[_Span], by: float) -> list[_Span]:
    return [_Span(top + by, bottom + by) for top, bottom in spans]


def centred(centre: Point, size: Size) -> Box:
    return Box(centre[0] - size[0] / 2, centre[1] - size[1] / 2, *size)
