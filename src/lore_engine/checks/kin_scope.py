"""Chooses whose kin to check: all who might break a rule, or those whom a change bears on."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from lore_engine.checks.cycles import cyclic_groups
from lore_engine.model.kin import ADOPTER, BUILT_IN, HALF_SIBLING, PARENT, SIBLING, SPOUSE, Kinship
from lore_engine.model.names import snake
from lore_engine.store.scan.rules import RuleScan
from lore_engine.story.kin_limits import reach_of
from lore_engine.view.family import GENDER_KEYS, stated_genders
from lore_engine.view.view import View


def suspects(view: View, scan: RuleScan) -> set[int]:
    """Returns those with a stated kinship to check, two parents of one gender, or two genders."""
    names = view.relations_in_use()
    if not any(view.ontology.relation(name)[0].kinship for name in names):
        return set()
    people = {end for name in _checked(view, names) for edge in _doubtful(scan, name) for end in edge}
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


def _doubtful(scan: RuleScan, relation: str) -> Iterable[tuple[int, int]]:
    """Returns a relation's links, or of siblings only those with other parents, or who may be their own elders."""
    if relation != BUILT_IN[SIBLING]:
        return scan.edges(relation)
    parents = defaultdict(set)
    for parent, child in scan.edges(BUILT_IN[PARENT]):
        parents[child].add(parent)
    from networkx import Graph, connected_components  # NetworkX would slow every start.

    links = scan.edges(relation)
    brood = {
        one: first for group in connected_components(Graph(links)) for first in [min(group)] for one in group
    }
    descents = [(brood.get(a, a), brood.get(b, b)) for a, b in scan.edges(BUILT_IN[PARENT])]
    looped = set[int]().union(*cyclic_groups(descents))
    return [
        (a, b)
        for a, b in links
        if brood[a] in looped or (parents[a] and parents[b] and parents[a].isdisjoint(parents[b]))
    ]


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
    found = _with_descendants(scan, found, checked)
    found |= {end for a, _, b in scan.links_around(found, frozenset([BUILT_IN[SPOUSE]])) for end in (a, b)}
    return found | {end for a, _, b in scan.links_around(found, frozenset(checked)) for end in (a, b)}


def _with_descendants(scan: RuleScan, people: set[int], checked: Mapping[str, Kinship]) -> set[int]:
    """Adds siblings and descendants, for as many generations as any check looks back."""
    level = frozenset(name for name, kinship in checked.items() if kinship in (SIBLING, HALF_SIBLING))
    found, generation = set[int](), people
    for _ in range(max(map(reach_of, checked.values())) + 1):
        front = generation
        while front:
            front = (
                {end for a, _, b in scan.links_around(front, level) for end in (a, b)} - generation - found
            )
            generation = generation | front
        found |= generation
        links = (
            link for tie in (PARENT, ADOPTER) for link in scan.onward(BUILT_IN[tie], generation, forward=True)
        )
        generation = {child for _, child in links} - found
    return found


def _checked(view: View, names: Iterable[str]) -> dict[str, Kinship]:
    """Returns the relations that are checked against the tree."""
    kinships = ((name, view.ontology.relation(name)[0].kinship) for name in names)
    return {name: kin for name, kin in kinships if kin and kin not in (PARENT, ADOPTER, SPOUSE)}
