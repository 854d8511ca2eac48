"""The ways in which two people are kin, each with the ties that show it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from lore_engine.model.kin import ADOPTER, HALF_SIBLING, PARENT, SIBLING, SPOUSE, Bond, Kinship
from lore_engine.story.kin_tree import Steps, Tree

_MOST_LINES = 8
"""The lines of descent kept from each ancestor. Each marriage of cousins doubles their number."""
_REACH_OF_MARRIAGE = 3
"""The generations over which a marriage makes kin."""


class Way(NamedTuple):
    """One way in which a person is kin to another, with the ties that lead from the first to the second."""

    kinship: Kinship
    steps: Steps
    sure: bool = True
    """False for a parent's spouse who may be the other parent."""

    @property
    def turned(self) -> "Way":
        return Way(self.kinship.turned, self.steps[::-1], self.sure)


class _Line(NamedTuple):
    """A line of descent, from an ancestor down to the person whose line it is."""

    person: int
    members: int
    """Everyone on the line, with a bit for each, so that two long lines are compared at once."""
    depth: int = 0
    below: "_Line | None" = None
    steps: Steps = ()
    """The ties from the next below up to this person."""
    adoptive: bool = False

    def ties(self) -> Steps:
        """Returns the ties from the foot of the line to its top."""
        downward, line = list(self.steps[::-1]), self
        while line.below:
            line = line.below
            downward += line.steps[::-1]
        return tuple(downward[::-1])


class _Meeting(NamedTuple):
    """Two lines, whose tops are one person, or siblings by the ties `across`."""

    kinship: Kinship
    mine: _Line
    across: Steps
    theirs: _Line


Lines = Mapping[int, Sequence[_Line]]


class Kinfolk:
    """Finds kinships in a tree, through ancestors at most `reach` generations back, or else any."""

    def __init__(self, tree: Tree, reach: int | None = None) -> None:
        self._tree, self._reach = tree, reach
        self._lines: dict[tuple[int, int | None], Lines] = {}
        self._places: dict[int, int] = {}

    def ways(self, a: int, b: int) -> list[Way]:
        """Returns one way for each thing that `a` is to `b`, nearest first."""
        shown = self.shown(a, b)
        stated = (
            way
            for way in self._stated(a, b)
            if not any(other.sure and way.kinship.covers(other.kinship) for other in shown)
        )
        best: dict[Kinship, Way] = {}
        for way in sorted([*shown, *stated], key=_nearness):
            best.setdefault(way.kinship, way)
        return list(best.values())

    def shown(self, a: int, b: int) -> list[Way]:
        """Returns the ways that parents, siblings and marriages show."""
        return [*self.by_descent(a, b, self._reach), *self._by_marriage(a, b)] if a != b else []

    def by_descent(self, a: int, b: int, reach: int | None) -> list[Way]:
        """Returns the kinships by birth and adoption. Two lines that share a person make none."""
        found: dict[Kinship, Way] = {}
        for kinship, mine, across, theirs in self._meetings(a, b, reach) if a != b else ():
            if kinship not in found:
                found[kinship] = Way(kinship, mine.ties() + across + theirs.ties()[::-1])
        # Whoever is kin by birth is not also the same by adoption.
        by_birth = {kinship[:2] for kinship in found if kinship.bond is not Bond.ADOPTION}
        return [way for kin, way in found.items() if kin.bond is not Bond.ADOPTION or kin[:2] not in by_birth]

    def _meetings(self, a: int, b: int, reach: int | None) -> Iterator[_Meeting]:
        mine, theirs = self._ancestry(a, reach), self._ancestry(b, reach)
        for one, other in (*product(mine[a], theirs.get(a, ())), *product(mine.get(b, ()), theirs[b])):
            bond = Bond.ADOPTION if one.adoptive or other.adoptive else Bond.BLOOD
            yield _Meeting(Kinship(one.depth, other.depth, bond), one, (), other)
        tops = [[key for key, lines in side.items() if lines[0].depth != reach] for side in (mine, theirs)]
        for x, y, link, across in self._siblings_among(*tops):
            for one, other in product(mine[x], theirs[y]):
                if not one.members & other.members and reach not in (one.depth, other.depth):
                    bond = Bond.ADOPTION if one.adoptive or other.adoptive else link
                    yield _Meeting(Kinship(one.depth + 1, other.depth + 1, bond), one, across, other)

    def _siblings_among(
        self, mine: Sequence[int], theirs: Sequence[int]
    ) -> Iterator[tuple[int, int, Bond, Steps]]:
        tree, wanted = self._tree, set(theirs)
        children = defaultdict(list)
        for child in theirs:
            for parent in tree.elders(child):
                children[parent].append(child)
        for x in mine:
            stated = {**tree.siblings(x), **tree.stated(x, HALF_SIBLING), **tree.stated(x, SIBLING)}
            by_parent = {y for parent in tree.elders(x) for y in children.get(parent, ())}
            for y in sorted((by_parent | (stated.keys() & wanted)) - {x}):
                by_birth = tree.parents(x).keys() & tree.parents(y).keys()
                shared = sorted(by_birth or tree.elders(x).keys() & tree.elders(y).keys())
                routes = [tree.elders(x)[parent] + tree.elders(y)[parent][::-1] for parent in shared]
                across = min([*routes, *([stated[y]] if y in stated else [])], key=len)
                if shared and not by_birth:
                    yield x, y, Bond.ADOPTION, across
                elif by_birth or min(len(tree.parents(x)), len(tree.parents(y))) < 2:
                    yield x, y, Bond.HALF if tree.are_half(x, y) else Bond.BLOOD, across

    def _ancestry(self, person: int, reach: int | None) -> Lines:
        """Returns the shortest lines to each ancestor, the person included."""
        if (person, reach) not in self._lines:
            front = [_Line(person, self._bit(person))]
            lines = self._lines[person, reach] = {person: front[:]}
            while front and front[0].depth != reach:
                self._tree.load(line.person for line in front)
                below, front = front, []
                for line in below:
                    for parent, steps in self._tree.elders(line.person).items():
                        known, bit = lines.setdefault(parent, []), self._bit(parent)
                        if len(known) < _MOST_LINES and not line.members & bit:
                            adoptive = line.adoptive or steps[-1].kinship == ADOPTER
                            known.append(
                                _Line(parent, line.members | bit, line.depth + 1, line, steps, adoptive)
                            )
                            front.append(known[-1])
        return self._lines[person, reach]

    def _bit(self, person: int) -> int:
        return 1 << self._places.setdefault(person, len(self._places))

    def _by_marriage(self, a: int, b: int) -> Iterator[Way]:
        tree = self._tree
        if wedding := tree.spouses(a).get(b):
            yield Way(SPOUSE, wedding)
        yield from self._through_spouse(a, b)
        yield from (way.turned for way in self._through_spouse(b, a))
        for (x, mine), (y, theirs) in product(tree.spouses(a).items(), tree.spouses(b).items()):
            for way in self.by_descent(x, y, 1) if len({a, b, x, y}) == 4 else ():
                if way.kinship[:2] == (1, 1):
                    yield Way(Kinship(1, 1, Bond.MARRIAGE), mine + way.steps + theirs)
        for (x, mine), (y, theirs) in product(tree.elders(a).items(), tree.elders(b).items()):
            if (
                (wedding := tree.spouses(x).get(y))
                and self._is_no_parent(x, b)
                and self._is_no_parent(y, a)
                and not any(way.kinship[:2] == (1, 1) for way in self.by_descent(a, b, 1))
            ):
                yield Way(Kinship(1, 1, Bond.STEP), mine + wedding + theirs[::-1])

    def _through_spouse(self, a: int, b: int) -> Iterator[Way]:
        """Yields what `a` is to `b` as the spouse of one of b's relatives."""
        reach = min(self._reach or _REACH_OF_MARRIAGE, _REACH_OF_MARRIAGE)
        for spouse, wedding in self._tree.spouses(a).items():
            for kinship, steps, _ in self.by_descent(spouse, b, reach):
                if any(a in (tie.a, tie.b) for tie in steps):
                    continue
                if kinship.up:
                    yield Way(kinship._replace(bond=Bond.MARRIAGE), wedding + steps)
                    continue
                lines = self._ancestry(b, reach)[spouse]
                child = next(line.below.person for line in lines if line.below and line.depth == kinship.down)
                sure = self._is_no_parent(a, child)
                if a not in self._tree.elders(child) and (sure or child == b):
                    yield Way(kinship._replace(bond=Bond.STEP), wedding + steps, sure)

    def _is_no_parent(self, person: int, child: int) -> bool:
        tree = self._tree
        if person in tree.elders(child):
            return False
        is_stated = person in tree.stated(child, PARENT._replace(bond=Bond.STEP))
        return is_stated or not tree.may_be_a_couple({person, *tree.parents(child)})

    def _stated(self, a: int, b: int) -> Iterator[Way]:
        """Yields the kinships stated of the two, or of a sibling who must have the same grandmother or cousin."""
        tree = self._tree
        mine, theirs = ({one: (), **tree.siblings(one)} for one in (a, b))
        for y in theirs if a != b else ():
            for kinship, relatives in tree.ties(y).items():
                is_shared = kinship.bond is Bond.BLOOD
                if y == b or (is_shared and kinship.down > 1):
                    for x in mine if is_shared and kinship.up > 1 else [a]:
                        if x in relatives:
                            yield Way(kinship, mine[x] + relatives[x] + theirs[y][::-1])


def _nearness(way: Way) -> tuple[int, ...]:
    return (
        way.kinship.distance,
        way.kinship.bond,
        abs(way.kinship.up - way.kinship.down),
        not way.sure,
        len(way.steps),
    )


def near(tree: Tree, person: int, up: int, down: int, by_marriage: bool) -> set[int]:
    """Returns everyone who might be reached by going so many generations up, and then down, and some more."""

    def widened(people: set[int], *kinships: Kinship) -> set[int]:
        tree.load(people)
        return people | {other for one in people for kind in kinships for other in tree.stated(one, kind)}

    married = [SPOUSE] if by_marriage else []
    found = widened({person}, *married)
    for _ in range(up):
        found = widened(tree.with_siblings(found), PARENT, ADOPTER, HALF_SIBLING)
    found = widened(found, *married)
    for _ in range(down):
        found = tree.with_siblings(widened(found, PARENT.turned, ADOPTER.turned))
    own = tree.with_siblings([person])
    stated = {other for one in own for relatives in tree.ties(one).values() for other in relatives}
    return (widened(found, *married) | tree.with_siblings(stated)) - {person}
