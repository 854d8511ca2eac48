"""The kinships that the known parents rule out."""

from lore_engine.model.kin import ADOPTER, HALF_SIBLING, PARENT, SIBLING, Bond, Kinship
from lore_engine.story.kin_paths import Kinfolk, Way
from lore_engine.story.kin_tree import Steps, Tree

_LEAST_REACH = 3


def reach_of(kinship: Kinship) -> int:
    """Returns how many generations back the parents bear on a kinship."""
    return max(kinship.up, kinship.down, _LEAST_REACH)


def against(tree: Tree, a: int, kinship: Kinship, b: int) -> Way | Steps | None:
    """Returns why `a` cannot be this to `b`: a closer kinship, or the ties to all the parents. None if they can."""
    if kinship.up > kinship.down:
        found = against(tree, b, kinship.turned, a)
        return found.turned if isinstance(found, Way) else found
    if kinship in (SIBLING, HALF_SIBLING):
        return _against_siblings(tree, a, kinship, b)
    shown = Kinfolk(tree, reach_of(kinship)).shown(a, b)
    # That siblings share both parents is only assumed, so a half-uncle may be shown as an uncle.
    meant = kinship._replace(bond=Bond.BLOOD) if kinship.bond is Bond.HALF else kinship
    if any(meant.covers(way.kinship) for way in shown):
        return None
    if closer := next((way for way in shown if _leaves_no_room(way.kinship, kinship)), None):
        return closer
    if kinship.vague or kinship.bond > Bond.HALF:
        return None
    people = [a, *(tree.spouses(a) if Bond.MARRIAGE in kinship.bonds else ())]
    # The word for a cousin does not say which of the two is of the earlier generation.
    shapes = sorted({kinship, kinship.turned}) if kinship.is_cousin else [kinship]
    reasons = [_apart(tree, one, shape, b) for one in people for shape in shapes]
    return reasons[0] if all(reasons) else None


def _against_siblings(tree: Tree, a: int, kinship: Kinship, b: int) -> Way | Steps | None:
    """Stated siblings are a part of the tree, so what it shows of them proves nothing."""
    mine, theirs = tree.stated(a, PARENT), tree.stated(b, PARENT)
    both = sorted(mine.keys() & theirs.keys())
    if kinship == HALF_SIBLING and len(both) > 1:
        return tuple(tie for parent in both for tie in mine[parent] + theirs[parent])
    # A parent who is stated to be a sibling is left to `incompatible-relations`.
    if both or (kinship == SIBLING and (a in theirs or b in mine)):
        return None
    descents = (way for way in Kinfolk(tree).by_descent(a, b, _LEAST_REACH) if 0 in way.kinship[:2])
    closer = next((way for way in descents if _leaves_no_room(way.kinship, kinship)), None)
    return closer or _apart(tree, a, kinship, b) or None


def _leaves_no_room(shown: Kinship, stated: Kinship) -> bool:
    """Whether nobody is both, short of an incest that the tree does not show. Remote cousins may be anything."""
    if shown.bond is not Bond.BLOOD or (stated.is_cousin and stated.distance > 4):
        return False
    if shown.distance == 1 or shown == SIBLING:
        return stated.bond is not Bond.ADOPTION and stated.distance <= 4
    if 0 not in shown[:2] or stated.bond > Bond.HALF:
        return False
    if 0 in stated[:2]:
        return bool(stated.up) != bool(shown.up)
    return stated.is_cousin or stated.distance <= 3


def _apart(tree: Tree, a: int, kinship: Kinship, b: int) -> Steps:
    """Returns the ties that show two lines not to meet, or nothing if an unknown parent might join them."""
    # A grandmother is ruled out by two others, though a grandfather may be unknown.
    mine, theirs = (
        _generation(tree, a, kinship.up, None),
        _generation(tree, b, kinship.down, None if kinship.up else a),
    )
    if mine is None or theirs is None:
        return ()
    # Far back, not every line of descent has been followed.
    if max(kinship[:2]) > _LEAST_REACH and mine[0] & theirs[0]:
        return ()
    return mine[1] + theirs[1]


def _generation(tree: Tree, person: int, depth: int, candidate: int | None) -> tuple[set[int], Steps] | None:
    """Returns all of a person's ancestors at one depth, and the ties to them; None if there is room for another."""
    people, steps = {person}, Steps()
    for left in reversed(range(depth)):
        tree.load(people)
        for one in sorted(people):
            # Parents by way of a sibling are only assumed, so they rule nothing out.
            parents = tree.stated(one, PARENT)
            is_full = len(parents) > 1 or (
                not left and candidate is not None and not tree.may_be_a_couple({candidate, *parents})
            )
            if not is_full or tree.stated(one, ADOPTER):
                return None
            steps += tuple(tie for ties in parents.values() for tie in ties)
        people = {parent for one in people for parent in tree.stated(one, PARENT)}
    return people, steps
