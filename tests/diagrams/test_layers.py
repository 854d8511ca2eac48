from itertools import combinations, pairwise
from random import Random

import pytest

from lore_engine.diagrams.layers import Edge, layered
from lore_engine.diagrams.layout import centred


def holds(box, point):
    return box.left <= point[0] <= box.right and box.top <= point[1] <= box.bottom


def along(points):
    for (x, y), (next_x, next_y) in pairwise(points):
        yield from ((x + (next_x - x) * n / 8, y + (next_y - y) * n / 8) for n in range(8))


@pytest.mark.parametrize("seed", range(30))
def test_edges_join_their_boxes_and_nothing_covers_anything(seed):
    random = Random(seed)
    sizes = [(random.choice([60, 200]), random.choice([24, 56])) for _ in range(random.randint(2, 14))]
    edges = [Edge(*random.sample(range(len(sizes)), 2), random.choice([None, (70, 16)])) for _ in range(seed)]
    boxes, routes = layered(sizes, edges)

    assert [(box.width, box.height) for box in boxes] == sizes
    labels = [
        centred(route.label, edge.label) for edge, route in zip(edges, routes, strict=True) if edge.label
    ]
    for a, b in combinations(boxes + labels, 2):
        assert a.right < b.left or b.right < a.left or a.bottom < b.top or b.bottom < a.top
    for edge, route in zip(edges, routes, strict=True):
        assert holds(boxes[edge.source].grown(0.01), route.points[0])
        assert holds(boxes[edge.target].grown(0.01), route.points[-1])
        assert not any(holds(box.grown(-1), point) for point in along(route.points) for box in boxes)
