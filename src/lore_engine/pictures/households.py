"""Who is in a family tree: households, each of one person and their partners, and the branches between them.

Someone who is related twice over appears twice, and is followed once. So lines never cross, and cycles end.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from lore_engine.pictures import cards, reading
from lore_engine.pictures.layout import Size
from lore_engine.pictures.reading import eldest_first, related
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

GAP, PADDING = 4, 4
_GENERATIONS, _MOST_CHILDREN, _MOST_PARTNERS, _MOST_PARENTS, _MOST_DESCENDANTS = 3, 16, 8, 4, 40
_CHILDREN = ("PARENT_OF", "ADOPTIVE_PARENT_OF")


class Branch(NamedTuple):
    row: float
    """The member that it leaves from, or halfway between two for a couple."""
    household: "Household"
    adoptive: bool = False


@dataclass(eq=False)
class Household:
    members: list[Entity | str]
    """Words stand for people who are not drawn."""
    married: frozenset[int] = frozenset()
    """The keys of those who are married to the first."""
    branches: list[Branch] = field(default_factory=list)

    @property
    def heights(self) -> list[float]:
        return [cards.PILL_HEIGHT if isinstance(member, str) else cards.HEIGHT for member in self.members]

    @property
    def size(self) -> Size:
        return cards.WIDTH + 2 * PADDING, sum(self.heights) + GAP * (len(self.members) - 1) + 2 * PADDING

    @property
    def twigs(self) -> list["Household"]:
        return [branch.household for branch in self.branches]


def ancestors(view: View, person: Entity) -> Household | None:
    """The household of their parents, branching to those of the generations before."""
    followed: set[int] = set()

    def parents_of(child: Entity, generation: int) -> Household | None:
        by_blood, adopters = _parents(view, child)
        parents = [*by_blood, *adopters]
        if not parents or child.key in followed:
            return None
        followed.add(child.key)
        members: list[Entity | str] = [
            *by_blood,
            *(["adopted by"] if by_blood and adopters else []),
            *adopters,
        ]
        home = Household(members, _keys(related(view, parents[0], "SPOUSE_OF")))
        for parent in parents if generation < _GENERATIONS else ():
            if elders := parents_of(parent, generation + 1):
                row = members.index(parent)
                home.branches.append(Branch(row, elders, _is_adopted(view, parent, elders)))
        return home

    return parents_of(person, 1)


def descendants(view: View, person: Entity) -> Household:
    """Their own household, with as many whole generations as there is room for."""
    root = _household(view, person)
    front, followed, drawn = [(person, root)], {person.key}, 0
    for generation in range(_GENERATIONS + 1):
        broods = [related(view, parent, *_CHILDREN) for parent, _ in front]
        drawn += sum(min(len(brood), _MOST_CHILDREN) for brood in broods)
        folded = generation == _GENERATIONS or drawn > _MOST_DESCENDANTS
        elders, front = front, []
        for (parent, home), brood in zip(elders, broods, strict=True):
            if folded:
                home.members += [_count_of_children(len(brood))] if brood else []
                continue
            born = [(child, _household(view, child)) for child in eldest_first(brood)[:_MOST_CHILDREN]]
            _seat_other_parents(view, home, [child for child, _ in born])
            _attach(view, home, born, len(brood))
            front += [(child, theirs) for child, theirs in born if child.key not in followed]
            followed |= _keys([parent, *(child for child, _ in born)])
    return root


def with_siblings(view: View, person: Entity, own: Household, parents: Household | None) -> Household | None:
    """The household that they were born into, branching to its children."""
    people = [member for member in parents.members if isinstance(member, Entity)] if parents else []
    brood = [child for parent in people for child in related(view, parent, *_CHILDREN)]
    siblings = eldest_first(one for one in (*brood, *related(view, person, "SIBLING_OF")) if one != person)
    if not (parents or siblings):
        return None
    home = Household(parents.members, parents.married) if parents else Household(["parents unknown"])
    shown = eldest_first([person, *siblings[: _MOST_CHILDREN - 1]])
    born = [(child, own if child == person else Household([child])) for child in shown]
    _attach(view, home, born, len(siblings) + 1)
    return home


def _household(view: View, person: Entity) -> Household:
    spouses = related(view, person, "SPOUSE_OF")
    home = Household([person, *spouses[:_MOST_PARTNERS]], _keys(spouses))
    if len(spouses) > _MOST_PARTNERS:
        home.members.append(reading.more(len(spouses) - _MOST_PARTNERS, len(spouses) >= reading.MOST_READ))
    return home


def _seat_other_parents(view: View, home: Household, children: Sequence[Entity]) -> None:
    for child in children:
        by_blood, adopters = _parents(view, child)
        for parent in by_blood if home.members[0] in by_blood else adopters:
            if parent not in home.members and len(home.members) <= _MOST_PARTNERS:
                home.members.append(parent)


def _attach(view: View, home: Household, born: Sequence[tuple[Entity, Household]], total: int) -> None:
    branches = [
        Branch(_row(view, child, home), theirs, _is_adopted(view, child, home)) for child, theirs in born
    ]
    home.branches = sorted(branches, key=lambda branch: branch.row)
    if total > len(born):
        rest = Household([reading.more(total - len(born), total >= reading.MOST_READ)])
        home.branches.append(Branch(home.branches[-1].row, rest))


def _row(view: View, child: Entity, home: Household) -> float:
    """A couple's children leave from between them. Among several partners, each one's leave from them."""
    by_blood, adopters = _parents(view, child)
    parents = adopters if _is_adopted(view, child, home) else by_blood
    rows = [row for row, member in enumerate(home.members) if member in parents]
    if len(home.members) == 2 and len(rows) != 1:
        return 0.5
    return max(rows, default=0)


def _parents(view: View, child: Entity) -> tuple[list[Entity], list[Entity]]:
    """By blood, and by adoption."""
    by_blood = related(view, child, "CHILD_OF")[:_MOST_PARENTS]
    return by_blood, [one for one in related(view, child, "ADOPTED_BY") if one not in by_blood][
        :_MOST_PARENTS
    ]


def _is_adopted(view: View, child: Entity, home: Household) -> bool:
    by_blood, adopters = _parents(view, child)
    return any(one in home.members for one in adopters) and home.members[0] not in by_blood


def _count_of_children(count: int) -> str:
    return "1 child" if count == 1 else f"{count:,}{'+' if count >= reading.MOST_READ else ''} children"


def _keys(people: Sequence[Entity]) -> frozenset[int]:
    return frozenset(person.key for person in people)
