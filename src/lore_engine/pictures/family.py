"""A family tree, with the generations running from left to right so that a large one grows down the page."""

import math
from collections.abc import Mapping
from xml.etree.ElementTree import Element

from lore_engine.pictures import canvas, cards, households, layout, lines
from lore_engine.pictures.canvas import Box, Href
from lore_engine.pictures.cards import Scene
from lore_engine.pictures.households import GAP, PADDING, Household
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_BETWEEN_GENERATIONS, _BETWEEN_TRUNKS, _BETWEEN_SIBLINGS = 40, 10, 6


def family_tree(view: View, entity: Entity, at: Date | None, href: Href) -> str | None:
    parents = households.ancestors(view, entity)
    own = households.descendants(view, entity)
    root = households.with_siblings(view, entity, own, parents) or own
    if root is own and len(own.members) == 1 and not own.branches:
        return None
    scene, drawing = Scene(view, at, href, entity), canvas.sheet()
    # Both halves grow from the parents' household, which is drawn once.
    earlier = layout.tree(parents, True, _BETWEEN_GENERATIONS, _BETWEEN_SIBLINGS) if parents else {}
    later = layout.tree(root, False, _room_for_trunks(root), _BETWEEN_SIBLINGS)
    boxes = dict(reversed(earlier.items())) | later
    for home in boxes:
        _draw_branches(drawing, home, boxes, leftward=home in earlier)
    for home, box in boxes.items():
        if home is not parents:
            _draw_household(
                drawing, scene, home, box, ancestral=home in earlier or (home is root and root is not own)
            )
    caption = scene.caption(
        "Partners stand together; rings mark a marriage.", "The dead and unborn are faded."
    )
    if any(branch.adoptive for home in boxes for branch in home.branches):
        caption += " Dashed lines are adoptions."
    return canvas.finished(drawing, canvas.around([*boxes.values()]), f"Family of {entity.name(at)}", caption)


def _room_for_trunks(home: Household) -> float:
    trunks = len({branch.row for branch in home.branches})
    return max(_BETWEEN_GENERATIONS, _BETWEEN_TRUNKS * trunks, *map(_room_for_trunks, home.twigs))


def _seats(home: Household, box: Box) -> list[Box]:
    seats, top = [], box.top + PADDING
    for height in home.heights:
        seats.append(Box(box.left + PADDING, top, cards.WIDTH, height))
        top += height + GAP
    return seats


def _level(home: Household, box: Box, row: float) -> float:
    seats = _seats(home, box)
    return (seats[math.floor(row)].centre[1] + seats[math.ceil(row)].centre[1]) / 2


def _draw_branches(drawing: Element, home: Household, boxes: Mapping[Household, Box], leftward: bool) -> None:
    box = boxes[home].grown(-PADDING)
    starts = {branch.row: _level(home, boxes[home], branch.row) for branch in home.branches}
    ends = {twig: boxes[twig].centre[1] if leftward else _level(twig, boxes[twig], 0) for twig in home.twigs}
    # Each partner's children hang from a trunk of their own. The outermost turn first, so none cross.
    rising = {branch.row for branch in home.branches if ends[branch.household] < starts[branch.row]}
    trunks = sorted(starts, key=lambda row: row if row in rising else -row)
    paths: dict[bool, lines.Steps] = {}
    for row, twig, adoptive in home.branches:
        other = boxes[twig].grown(-PADDING)
        near, far = (box.left, other.right) if leftward else (box.right, other.left)
        trunk = near + (far - near) * (trunks.index(row) + 1) / (len(trunks) + 1)
        points = [(near, starts[row]), (trunk, starts[row]), (trunk, ends[twig]), (far, ends[twig])]
        paths.setdefault(adoptive, []).extend(lines.rounded(points))
    for adoptive, steps in paths.items():
        dashes = canvas.DASHED if adoptive else None
        canvas.trace(drawing, steps, "muted", stroke_width=1.1, stroke_dasharray=dashes)


def _draw_household(drawing: Element, scene: Scene, home: Household, box: Box, ancestral: bool) -> None:
    if len(home.members) > 1:
        canvas.rectangle(drawing, box, rx=10, fill="wash")
    for row, (member, seat) in enumerate(zip(home.members, _seats(home, box), strict=True)):
        if isinstance(member, str):
            cards.pill(drawing, member, seat)
            continue
        hue = "hue-4" if row and not ancestral else "hue-2"
        cards.card(drawing, scene, member, seat, scene.life(member), hue, scene.is_absent(member))
        if row and member.key in home.married:
            _draw_rings(drawing, seat)


def _draw_rings(drawing: Element, seat: Box) -> None:
    rings = canvas.group(drawing, "married", None)
    for across in (seat.right - 17, seat.right - 11):
        canvas.add(rings, "circle", cx=across, cy=seat.bottom - 10, r=4, fill="none", stroke="hue-4")
