"""Chooses whose kin to check: all who might break a rule, or those whom a change bears on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

from lore_engine.model.kin import ADOPTER, BUILT_IN, HALF_SIBLING, PARENT, SIBLING, SPOUSE
from lore_engine.model.names import snake
from lore_engine.store.scan.rules import RuleScan
from lore_engine.view.family import GENDER_KEYS, stated_genders
from lore_engine.view.view import View


def suspects(view: View, scan: RuleScan) -> set[int]:
    """Returns those with a stated kinship to check, two parents of one gender, or two genders."""
    names = view.relations_in_use()
    if not any(view.ontology.relation(name)[0].kinship for name in names):
        return set()
    people = {end for name in _checked(view, names) for edge in scan.edges(name) for end in edge}
    genders, implied = defaultdict(set), set()
    for person, gender in scan.implied_genders(
        name for name in names if view.ontology.relation(name)[0].kinship
    ):
        genders[person].add(gender)
        implied.add(person)
    for key in (key for key in scan.predicates() if snake(key) in GENDER_KEYS):
        for gender, fact in stated_genders(view.values_of(key)):
            genders[fact.subject].add(gender)
    people.update(person for person in implied if len(genders[person]) > 1)
    edges = set(scan.edges(BUILT_IN[PARENT])) if genders else ()
    alike = Counter((child, gender) for parent, child in edges for gender in genders.get(parent, ()))
    return people | {child for (child, _), count in alike.items() if count > 1}


def affected(view: View, scan: RuleScan, changed: Collection[int]) -> set[int]:
    """Returns those whose findings may differ, once some people's kin, genders or names have changed.

    A stated kinship is judged by the ancestors of the two, and of their spouses, with the siblings of each.
    """
    found = set(changed)
    if not scan.has_kin(found):
        return found
    checked = _checked(view, (name for name in scan.predicates() if name.isupper()))
    if not checked:
        return found | {child for _, child in scan.onward(BUILT_IN[PARENT], found, forward=True)}
    level = {name for name in checked if view.ontology.relation(name)[0].kinship in (SIBLING, HALF_SIBLING)}
    front, descents = found, frozenset((BUILT_IN[PARENT], BUILT_IN[ADOPTER], *level))
    while front:
        links = list(scan.links_around(front, descents))
        front = (
            {b for a, _, b in links if a in front} | {a for a, name, _ in links if name in level}
        ) - found
        found = found | front
    found |= {end for a, _, b in scan.links_around(found, frozenset([BUILT_IN[SPOUSE]])) for end in (a, b)}
    return found | {end for a, _, b in scan.links_around(found, checked) for end in (a, b)}


def _checked(view: View, names: Iterable[str]) -> frozenset[str]:
    """Returns the relations that are checked against the tree."""
    kinships = ((name, view.ontology.relation(name)[0].kinship) for name in names)
    return frozenset(name for name, kinship in kinships if kinship not in (None, PARENT, ADOPTER, SPOUSE))
