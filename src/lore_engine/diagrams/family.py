"""Draws a family tree. Generations run from left to right, so that a large one grows down the page.

Someone who is related twice over appears twice and is followed once, so lines never cross and cycles end.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lore_engine.diagrams import canvas, cards, layout
from lore_engine.diagrams.canvas import Box, Href, Steps, rounded
from lore_engine.diagrams.cards import (
    MOST_READ,
    DiagramContext,
    Rest,
    RestHref,
    eldest_first,
    more,
    related,
    unlinked,
)
from lore_engine.diagrams.layout import Size
from lore_engine.diagrams.svg import Element
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_GAP, _PADDING = 4, 4
_GENERATIONS, _MOST_CHILDREN, _MOST_PARTNERS, _MOST_PARENTS, _MOST_DESCENDANTS = 3, 16, 8, 4, 40
_CHILDREN = ("PARENT_OF", "ADOPTIVE_PARENT_OF")
_BETWEEN_GENERATIONS, _BETWEEN_TRUNKS, _BETWEEN_SIBLINGS = 40, 10, 6


class _Words(NamedTuple):
    """Words in a household, which may stand for people who are not drawn."""

    text: str
    rest: Rest | None = None


class _Branch(NamedTuple):
    row: float  # The member that the line leaves from, or halfway between two for a couple.
    household: "_Household"
    adoptive: bool = False


@dataclass(eq=False)
class _Household:
    members: list[Entity | _Words]
    married: frozenset[int] = frozenset()  # The keys of those who are married to the first member.
    branches: list[_Branch] = field(default_factory=list)

    @property
    def heights(self) -> list[float]:
        return [cards.PILL_HEIGHT if isinstance(member, _Words) else cards.HEIGHT for member in self.members]

    @property
    def size(self) -> Size:
        return cards.WIDTH + 2 * _PADDING, sum(self.heights) + _GAP * (len(self.members) - 1) + 2 * _PADDING

    @property
    def children(self) -> list["_Household"]:
        return [branch.household for branch in self.branches]


def _ancestors(view: View, person: Entity) -> _Household | None:
    """The household of a person's parents, branching to those of earlier generations."""
    followed: set[int] = set()

    def parents_of(child: Entity, generation: int) -> _Household | None:
        by_blood, adopters = _parents(view, child)
        parents = [*by_blood, *adopters]
        if not parents or child.key in followed:
            return None
        followed.add(child.key)
        members: list[Entity | _Words] = [
            *by_blood,
            *([_Words("adopted by")] if by_blood and adopters else []),
            *adopters,
        ]
        if rest := len(related(view, child, "CHILD_OF")) - len(by_blood):
            members.append(_Words(more(rest, False), Rest(child, "PARENT_OF", inward=True)))
        home = _Household(members, _keys(related(view, parents[0], "SPOUSE_OF")))
        for parent in parents:
            row = members.index(parent)
            if generation == _GENERATIONS:
                if any(_parents(view, parent)):
                    home.branches.append(_Branch(row, _Household([_Words("earlier", Rest(parent))])))
            elif elders := parents_of(parent, generation + 1):
                home.branches.append(_Branch(row, elders, _is_adopted(view, parent, elders)))
        return home

    return parents_of(person, 1)


def _descendants(view: View, person: Entity) -> _Household:
    """A person's own household, with as many whole generations as there is room for."""
    root = _household(view, person)
    front, followed, drawn = [(person, root)], {person.key}, 0
    for generation in range(_GENERATIONS + 1):
        offspring = [related(view, parent, *_CHILDREN) for parent, _ in front]
        drawn += sum(min(len(children), _MOST_CHILDREN) for children in offspring)
        folded = generation == _GENERATIONS or drawn > _MOST_DESCENDANTS
        elders, front = front, []
        for (parent, home), children in zip(elders, offspring, strict=True):
            if folded:
                home.members += (
                    [_Words(_count_of_children(len(children)), _children_of(parent, children))]
                    if children
                    else []
                )
                continue
            born = [(child, _household(view, child)) for child in eldest_first(children)[:_MOST_CHILDREN]]
            _add_other_parents(view, home, [child for child, _ in born])
            _attach(view, home, born, len(children), Rest(parent, "PARENT_OF"))
            front += [(child, theirs) for child, theirs in born if child.key not in followed]
            followed |= _keys([parent, *(child for child, _ in born)])
    return root


def _with_siblings(
    view: View, person: Entity, own: _Household, parents: _Household | None
) -> _Household | None:
    """The household that a person was born into, branching to its children."""
    people = [member for member in parents.members if isinstance(member, Entity)] if parents else []
    children = [child for parent in people for child in related(view, parent, *_CHILDREN)]
    siblings = eldest_first(one for one in (*children, *related(view, person, "SIBLING_OF")) if one != person)
    if not (parents or siblings):
        return None
    home = (
        _Household(parents.members, parents.married) if parents else _Household([_Words("parents unknown")])
    )
    shown = eldest_first([person, *siblings[: _MOST_CHILDREN - 1]])
    born = [(child, own if child == person else _Household([child])) for child in shown]
    busiest = max(people, key=lambda parent: len(related(view, parent, *_CHILDREN)), default=None)
    _attach(
        view,
        home,
        born,
        len(siblings) + 1,
        Rest(busiest, "PARENT_OF") if busiest else Rest(person, "SIBLING_OF"),
    )
    return home


def _household(view: View, person: Entity) -> _Household:
    spouses = related(view, person, "SPOUSE_OF")
    home = _Household([person, *spouses[:_MOST_PARTNERS]], _keys(spouses))
    if len(spouses) > _MOST_PARTNERS:
        words = more(len(spouses) - _MOST_PARTNERS, len(spouses) >= MOST_READ)
        home.members.append(_Words(words, Rest(person, "SPOUSE_OF")))
    return home


def _add_other_parents(view: View, home: _Household, children: Sequence[Entity]) -> None:
    for child in children:
        by_blood, adopters = _parents(view, child)
        for parent in by_blood if home.members[0] in by_blood else adopters:
            if parent not in home.members and len(home.members) <= _MOST_PARTNERS:
                home.members.append(parent)


def _attach(
    view: View, home: _Household, born: Sequence[tuple[Entity, _Household]], total: int, rest: Rest
) -> None:
    branches = [
        _Branch(_row(view, child, home), theirs, _is_adopted(view, child, home)) for child, theirs in born
    ]
    home.branches = sorted(branches, key=lambda branch: branch.row)
    if total > len(born):
        others = _Household([_Words(more(total - len(born), total >= MOST_READ), rest)])
        home.branches.append(_Branch(home.branches[-1].row, others))


def _row(view: View, child: Entity, home: _Household) -> float:
    """The row that a child's line leaves from: between a couple, or among several partners, the parent's."""
    by_blood, adopters = _parents(view, child)
    parents = adopters if _is_adopted(view, child, home) else by_blood
    rows = [row for row, member in enumerate(home.members) if member in parents]
    if len(home.members) == 2 and len(rows) != 1:
        return 0.5
    return max(rows, default=0)


def _parents(view: View, child: Entity) -> tuple[list[Entity], list[Entity]]:
    """A child's parents by blood, and by adoption."""
    by_blood = related(view, child, "CHILD_OF")[:_MOST_PARENTS]
    return by_blood, [one for one in related(view, child, "ADOPTED_BY") if one not in by_blood][
        :_MOST_PARENTS
    ]


def _is_adopted(view: View, child: Entity, home: _Household) -> bool:
    by_blood, adopters = _parents(view, child)
    return any(one in home.members for one in adopters) and home.members[0] not in by_blood


def _children_of(parent: Entity, children: Sequence[Entity]) -> Rest:
    """The parent's own tree, or a list if that could not show them all."""
    return Rest(parent) if len(children) <= _MOST_CHILDREN else Rest(parent, "PARENT_OF")


def _count_of_children(count: int) -> str:
    return "1 child" if count == 1 else f"{count:,}{'+' if count >= MOST_READ else ''} children"


def _keys(people: Sequence[Entity]) -> frozenset[int]:
    return frozenset(person.key for person in people)


def family_tree(
    view: View, entity: Entity, at: Date | None, href: Href, rest_href: RestHref = unlinked
) -> str | None:
    parents = _ancestors(view, entity)
    own = _descendants(view, entity)
    root = _with_siblings(view, entity, own, parents) or own
    if root is own and len(own.members) == 1 and not own.branches:
        return None
    context, drawing = DiagramContext(view, at, href, entity, rest_href), canvas.new_drawing()
    # Both halves grow from the parents' household, which is drawn once.
    earlier = layout.tree(parents, True, _BETWEEN_GENERATIONS, _BETWEEN_SIBLINGS) if parents else {}
    later = layout.tree(root, False, _room_for_trunks(root), _BETWEEN_SIBLINGS)
    boxes = dict(reversed(earlier.items())) | later
    for home in boxes:
        _draw_branches(drawing, home, boxes, leftward=home in earlier)
    for home, box in boxes.items():
        if home is not parents:
            _draw_household(
                drawing, context, home, box, ancestral=home in earlier or (home is root and root is not own)
            )
    caption = context.caption(
        "Partners stand together; rings mark a marriage.", "The dead and unborn are faded."
    )
    if any(branch.adoptive for home in boxes for branch in home.branches):
        caption += " Dashed lines are adoptions."
    return canvas.finished(drawing, canvas.around([*boxes.values()]), f"Family of {entity.name(at)}", caption)


def _room_for_trunks(home: _Household) -> float:
    trunks = len({branch.row for branch in home.branches})
    return max(_BETWEEN_GENERATIONS, _BETWEEN_TRUNKS * trunks, *map(_room_for_trunks, home.children))


def _member_boxes(home: _Household, box: Box) -> list[Box]:
    boxes, top = [], box.top + _PADDING
    for height in home.heights:
        boxes.append(Box(box.left + _PADDING, top, cards.WIDTH, height))
        top += height + _GAP
    return boxes


def _level(home: _Household, box: Box, row: float) -> float:
    boxes = _member_boxes(home, box)
    return (boxes[math.floor(row)].centre[1] + boxes[math.ceil(row)].centre[1]) / 2


def _draw_branches(
    drawing: Element, home: _Household, boxes: Mapping[_Household, Box], leftward: bool
) -> None:
    box = boxes[home].grown(-_PADDING)
    starts = {branch.row: _level(home, boxes[home], branch.row) for branch in home.branches}
    ends = {
        child: boxes[child].centre[1] if leftward else _level(child, boxes[child], 0)
        for child in home.children
    }
    # Each partner's children hang from a trunk of their own. The outermost turn first, so none cross.
    rising = {branch.row for branch in home.branches if ends[branch.household] < starts[branch.row]}
    trunks = sorted(starts, key=lambda row: row if row in rising else -row)
    paths: dict[bool, Steps] = {}
    for row, child, adoptive in home.branches:
        other = boxes[child].grown(-_PADDING)
        near, far = (box.left, other.right) if leftward else (box.right, other.left)
        trunk = near + (far - near) * (trunks.index(row) + 1) / (len(trunks) + 1)
        points = [(near, starts[row]), (trunk, starts[row]), (trunk, ends[child]), (far, ends[child])]
        paths.setdefault(adoptive, []).extend(rounded(points))
    for adoptive, steps in paths.items():
        dashes = canvas.DASHED if adoptive else None
        canvas.trace(drawing, steps, "muted", stroke_width=1.1, stroke_dasharray=dashes)


def _draw_household(
    drawing: Element, context: DiagramContext, home: _Household, box: Box, ancestral: bool
) -> None:
    if len(home.members) > 1:
        canvas.rectangle(drawing, box, rx=10, fill="wash")
    for row, (member, member_box) in enumerate(zip(home.members, _member_boxes(home, box), strict=True)):
        if isinstance(member, _Words):
            cards.rest_pill(drawing, member.text, member_box, member.rest and context.rest_href(member.rest))
            continue
        hue = "hue-4" if row and not ancestral else "hue-2"
        cards.card(drawing, context, member, member_box, context.life(member), hue, context.is_absent(member))
        if row and member.key in home.married:
            _draw_rings(drawing, member_box)


def _draw_rings(drawing: Element, member_box: Box) -> None:
    rings = canvas.group(drawing, "married", None)
    for across in (member_box.right - 17, member_box.right - 11):
        canvas.add(rings, "circle", cx=across, cy=member_box.bottom - 10, r=4, fill="none", stroke="hue-4")
