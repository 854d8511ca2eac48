"""A family tree: the ties that are stated, and the parents that siblings give each other."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from lore_engine.model.kin import ADOPTER, HALF_SIBLING, PARENT, SIBLING, SPOUSE, Bond, Kinship


class Tie(NamedTuple):
    """A stated kinship: what `a` is to `b`."""

    a: int
    kinship: Kinship
    b: int


Steps = tuple[Tie, ...]
Kin = Mapping[int, Steps]
"""Some of a person's relatives, each with the ties that lead from that person to them."""

_STEPPARENT = Kinship(0, 1, Bond.STEP)


class Tree:
    """Reads a family as far as it is asked about. `read` gives every tie of some people."""

    def __init__(
        self, read: Callable[[Collection[int]], Iterable[Tie]], gender: Callable[[int], str]
    ) -> None:
        self._read = read
        self.gender = gender
        self._stated: dict[int, dict[Kinship, dict[int, Steps]]] = {}
        self._parents: dict[int, Kin] = {}
        self._siblings: dict[int, Kin] = {}

    def load(self, people: Iterable[int]) -> None:
        new: dict[int, dict[Kinship, dict[int, Steps]]] = {
            one: {} for one in people if one not in self._stated
        }
        for tie in sorted(self._read(new)) if new else ():
            for person, kinship, other in ((tie.b, tie.kinship, tie.a), (tie.a, tie.kinship.turned, tie.b)):
                if person in new and person != other:
                    new[person].setdefault(kinship, {}).setdefault(other, (tie,))
        self._stated |= new

    def ties(self, person: int) -> Mapping[Kinship, Kin]:
        """Returns a person's stated relatives, by what they are to that person."""
        if person not in self._stated:
            self.load([person])
        return self._stated[person]

    def stated(self, person: int, kinship: Kinship) -> Kin:
        return self.ties(person).get(kinship, {})

    def spouses(self, person: int) -> Kin:
        return self.stated(person, SPOUSE)

    def parents(self, person: int) -> Kin:
        """Returns a person's parents by birth, with those that they have by way of a sibling."""
        if person not in self._parents:
            self._meet_siblings(person)
        return self._parents[person]

    def siblings(self, person: int) -> Kin:
        """Returns those who are stated to be siblings, or siblings of those, and may share both parents."""
        if person not in self._siblings:
            self._meet_siblings(person)
        return self._siblings[person]

    def elders(self, person: int) -> Kin:
        """Returns a person's parents, by birth and by adoption."""
        adopters = self.stated(person, ADOPTER)
        return {**adopters, **self.parents(person)} if adopters else self.parents(person)

    def children(self, person: int) -> Kin:
        """Returns those whose `parents` include a person."""
        own = self.stated(person, PARENT.turned)
        self.load(own)
        others = sorted(self.with_siblings(own) - own.keys())
        return {**own, **{one: steps[::-1] for one in others if (steps := self.parents(one).get(person))}}

    def with_siblings(self, people: Iterable[int]) -> set[int]:
        """Returns some people, and all whom a chain of stated siblings leads to."""
        found = front = set(people)
        while front:
            self.load(front)
            front = {other for one in front for other in self.stated(one, SIBLING)} - found
            found = found | front
        return found

    def may_be_a_couple(self, parents: Collection[int]) -> bool:
        """Whether all of these could be the parents of one child by birth."""
        if len(parents) != 2:
            return len(parents) < 2
        first, second = map(self.gender, parents)
        return not first or first != second

    def are_half(self, a: int, b: int) -> bool:
        """Whether something shows that two people do not share both parents."""
        mine, theirs = self.parents(a).keys(), self.parents(b).keys()
        if len(mine & theirs) > 1:
            return False
        return b in self.stated(a, HALF_SIBLING) or not self.may_be_a_couple(mine | theirs)

    def _meet_siblings(self, person: int) -> None:
        """Nearer siblings are believed first, and those who are equally near must agree."""
        parents, siblings = dict(self.stated(person, PARENT)), dict[int, Steps]()
        front: dict[int, Steps] = {} if self.stated(person, ADOPTER) else {person: ()}
        while front := dict(self._next_siblings(person, front, parents, siblings)):
            siblings |= front
            offered: dict[int, Steps] = {}
            for sibling, steps in front.items():
                for parent, tie in self.stated(sibling, PARENT).items():
                    if parent != person and parent not in self.stated(person, _STEPPARENT):
                        offered.setdefault(parent, steps + tie)
            if not self.may_be_a_couple(offered.keys() | parents.keys()):
                known = [theirs for one in front if (theirs := self.stated(one, PARENT))]
                shared = {one: steps for one, steps in offered.items() if all(one in some for some in known)}
                parents, siblings = (
                    shared | parents,
                    {one: siblings[one] for one in siblings if one not in front},
                )
                break
            parents = offered | parents
        self._parents[person], self._siblings[person] = dict(sorted(parents.items())), siblings

    def _next_siblings(self, person: int, front: Kin, parents: Kin, met: Kin) -> Iterator[tuple[int, Steps]]:
        found: dict[int, Steps] = {}
        for one, steps in front.items():
            for other, tie in self.stated(one, SIBLING).items():
                if other != person and other not in met and other not in self.stated(one, HALF_SIBLING):
                    found.setdefault(other, steps + tie)
        self.load(found)
        for other, steps in found.items():
            is_apart = self.stated(other, ADOPTER) or other in self.stated(person, HALF_SIBLING)
            if not is_apart and self.may_be_a_couple(parents.keys() | self.stated(other, PARENT).keys()):
                yield other, steps
