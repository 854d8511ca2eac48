"""Kinship on random families, against the whole truth worked out by brute force."""

from itertools import permutations, product
from random import Random

import pytest

from lore_engine.model.kin import PARENT, SIBLING, SPOUSE, Bond, Kinship
from lore_engine.story.kin_limits import against
from lore_engine.story.kin_paths import Kinfolk, near
from lore_engine.story.kin_tree import Tie, Tree


def gender(person):
    return ("male", "female")[person % 2]


def tree_of(ties):
    return Tree(lambda people: [tie for tie in ties if tie.a in people or tie.b in people], gender)


class Truth:
    """Four generations, with second marriages and cousins who marry."""

    def __init__(self, random):
        self.parents, self.couples, self.people = {}, set(), list(range(6))
        generation = self.people[:]
        for _ in range(3):
            children = []
            for _ in range(4):
                one = random.choice(generation)
                others = [x for x in generation if x % 2 != one % 2 and not self._shared(x, one)]
                other = random.choice(others) if others and random.random() < 0.7 else self._new(1 - one % 2)
                self.couples.add(couple := tuple(sorted((one, other))))
                for _ in range(random.randint(1, 2)):
                    children.append(child := self._new(random.randrange(2)))
                    self.parents[child] = set(couple)
            generation = children

    def _new(self, parity):
        self.people.append(2 * len(self.people) + parity)
        return self.people[-1]

    def _shared(self, a, b):
        return self.parents.get(a, set()) & self.parents.get(b, set())

    def ties(self):
        ties = [
            Tie(parent, PARENT, child) for child in self.parents for parent in sorted(self.parents[child])
        ]
        ties += [
            Tie(a, SIBLING, b)
            for a, b in permutations(self.parents, 2)
            if a < b and len(self._shared(a, b)) == 2
        ]
        return ties + [Tie(a, SPOUSE, b) for a, b in sorted(self.couples)]


def lines(parents, person):
    yield (person,)
    for parent in parents.get(person, ()):
        yield from ((person, *line) for line in lines(parents, parent))


def by_blood(parents, a, b):
    """Each (up, down), with whether the two at the top share both parents."""
    return {
        (len(x) - 1, len(y) - 1, len(x) == 1 or len(y) == 1 or parents[x[-2]] == parents[y[-2]])
        for x, y in product(list(lines(parents, a)), list(lines(parents, b)))
        if x[-1] == y[-1] and len({*x, *y}) == len(x) + len(y) - 1 and a != b
    }


def by_marriage(parents, couples, a, b):
    def spouses(one):
        return {other for couple in couples if one in couple for other in couple} - {one}

    found = {SPOUSE} if b in spouses(a) else set()
    for one, other, way in ((a, b, 1), (b, a, -1)):
        for up, down, _ in (shape for x in spouses(one) for shape in by_blood(parents, x, other)):
            found.add(Kinship(*(up, down)[::way], Bond.MARRIAGE if up else Bond.STEP))
    if any(shape[:2] == (1, 1) for x in spouses(a) for y in spouses(b) for shape in by_blood(parents, x, y)):
        found.add(Kinship(1, 1, Bond.MARRIAGE))
    if any(spouses(x) & parents.get(b, set()) for x in parents.get(a, ())):
        found.add(Kinship(1, 1, Bond.STEP))
    return found


def entailed_parents(ties):
    """Siblings pool their parents. Those who have none get one, whose number is negative."""
    parents, groups = {}, {}
    for a, kinship, b in ties:
        if kinship == PARENT:
            parents.setdefault(b, set()).add(a)
        elif kinship == SIBLING:
            group = groups.get(a, {a}) | groups.get(b, {b})
            groups |= dict.fromkeys(group, group)
    pooled = {
        one: {p for x in group for p in parents.get(x, ())} or {-min(group)} for one, group in groups.items()
    }
    return parents | pooled


@pytest.mark.parametrize("seed", range(24))
def test_nothing_contradicts_the_truth_and_all_that_is_entailed_is_found(seed):
    random = Random(seed)
    truth, share = Truth(random), (0.5, 0.75, 1)[seed % 3]
    stated = [tie for tie in truth.ties() if random.random() < share]
    known, couples = entailed_parents(stated), {(a, b) for a, kinship, b in stated if kinship == SPOUSE}
    tree = tree_of(stated)
    kinfolk = Kinfolk(tree)
    for a, b in random.sample(list(permutations(truth.people, 2)), 250):
        ways, real = kinfolk.ways(a, b), by_blood(truth.parents, a, b)
        blood = {way.kinship for way in ways if way.kinship.bond <= Bond.HALF}
        married = {way.kinship for way in ways if way.sure} - blood

        assert {kinship[:2] for kinship in blood} == {shape[:2] for shape in by_blood(known, a, b)}
        assert {kinship[:2] for kinship in blood} <= {shape[:2] for shape in real}
        assert all((*kinship[:2], False) in real for kinship in blood if kinship.bond is Bond.HALF)
        if share == 1:
            assert {(*kinship[:2], kinship.bond is Bond.BLOOD) for kinship in blood} == real

        assert married <= by_marriage(truth.parents, truth.couples, a, b)
        assert not any(
            kin.bond is Bond.STEP and kin.distance == 2 and (*kin[:2], True) in real for kin in married
        )
        if not blood:
            close = (SPOUSE, *(Kinship(*shape, Bond.MARRIAGE) for shape in ((0, 1), (1, 0), (1, 1))))
            assert married >= by_marriage(known, couples, a, b).intersection(close)

        for way in ways:
            assert set(way.steps) <= set(stated)
            assert b in near(tree, a, *way.kinship[:2], way.kinship.bond >= Bond.STEP)
        for up, down, is_full in real:
            kinship = Kinship(up, down, Bond.BLOOD if is_full else Bond.HALF)
            # Two who share a parent count as full siblings until something shows otherwise.
            if up + down > 1 and (SIBLING not in blood or (up, down) == (1, 1)):
                assert against(tree, a, kinship, b) is None, (a, kinship, b)


@pytest.mark.parametrize("seed", range(4))
def test_with_every_parent_known_what_is_false_is_ruled_out(seed):
    truth = Truth(Random(seed))
    tree = tree_of([tie for tie in truth.ties() if tie.kinship == PARENT])
    rooted = [one for one, parents in truth.parents.items() if parents <= truth.parents.keys()]
    for (a, b), shape in product(permutations(rooted, 2), [(0, 2), (1, 1), (1, 2), (2, 2)]):
        is_true = shape in {real[:2] for real in by_blood(truth.parents, a, b)}
        # `incompatible-relations` reports a parent who is stated to be a sibling.
        is_left = shape == (1, 1) and (a in truth.parents[b] or b in truth.parents[a])
        assert (against(tree, a, Kinship(*shape), b) is None) == (is_true or is_left)


def test_siblings_who_marry_for_300_generations_are_still_siblings():
    ties = [Tie(child // 2 * 2 - 2 + side, PARENT, child) for child in range(2, 600) for side in (0, 1)]
    kinfolk = Kinfolk(tree_of(ties))
    assert kinfolk.ways(598, 599)[0].kinship == SIBLING
    assert kinfolk.ways(0, 599)[0].kinship == Kinship(0, 299)


def test_a_tree_in_which_everyone_is_everyones_parent_still_answers():
    ties = [Tie(a, PARENT, b) for a, b in permutations(range(25), 2)]
    assert Kinfolk(tree_of(ties)).ways(0, 1)[0].kinship in (PARENT, PARENT.turned)
