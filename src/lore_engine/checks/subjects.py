"""The things that rules study. Each holds all that its rules may depend on.

Cycles in a directed graph.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from lore_engine.model.claim import BIRTHS, DEATHS, TYPE
from lore_engine.model.config_sections import Limits
from lore_engine.model.names import slug, snake
from lore_engine.model.ontology import Relation
from lore_engine.store.rows import Binding
from lore_engine.time.date import Date
from lore_engine.time.window import Lives
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention
from lore_engine.view.view import View

SPECIES_KEYS = ("species", "race")
GENDER_KEYS = ("gender", "sex")
OF_SPECIES = "OF_SPECIES"
_FEMALE = ("female", "f", "woman", "girl", "she", "she_her")


class Landmark(NamedTuple):
    """A birth or a death, with the fact that records it."""

    date: Date
    fact: Fact


@dataclass(frozen=True)
class Party:
    """An entity and its own values."""

    view: View
    key: int
    values: Sequence[Fact]
    lives: Lives

    @property
    def name(self) -> Mention:
        return Mention("name", self.key)

    def said(self, *predicates: str) -> list[Fact]:
        return [fact for fact in self.values if snake(fact.predicate) in predicates]

    def dates(self, *predicates: str) -> list[Landmark]:
        return [Landmark(date, fact) for fact in self.said(*predicates) if (date := fact.window.start)]

    def landmark(self, date: Date, *predicates: str) -> Landmark:
        """A date from `lives`, which may sum up several facts, with the one that best accounts for it."""
        best = max(
            self.dates(*predicates), key=lambda one: (one.date == date, one.date.earliest == date.earliest)
        )
        return Landmark(date, best.fact)

    @cached_property
    def birth(self) -> Landmark | None:
        start = self.lives[0].start if self.lives else None
        return start and self.landmark(start, *BIRTHS)

    @cached_property
    def death(self) -> Landmark | None:
        """The last one."""
        end = self.lives[-1].end if self.lives else None
        return end and self.landmark(end, *DEATHS)

    @cached_property
    def types(self) -> list[Fact]:
        """The declared ones. Nothing is known of the others, so they fit anywhere."""
        return [fact for fact in self.said(TYPE) if self.view.ontology.declares(fact.value)]

    @property
    def is_female(self) -> bool:
        genders = self.said(*GENDER_KEYS)
        return bool(genders) and all(slug(fact.value) in _FEMALE for fact in genders)

    @cached_property
    def limits(self) -> Limits:
        return self.view.config.spec.checks.limits_for(next(self._species(), ""))

    def _species(self) -> Iterator[str]:
        """All that tells of it, the most telling first."""
        ontology, checks = self.view.ontology, self.view.config.spec.checks
        yield from (fact.value for fact in self.said(*SPECIES_KEYS))
        for link in self.view.links(self.key, ontology.relations[OF_SPECIES]):
            yield self.view.entities[link.object].name()
        kinds = (kind for fact in self.said(TYPE) for kind in ontology.ancestry(fact.value))
        yield from filter(checks.has_species, kinds)
        # A god or a city is no human, whatever else is said of it.
        for fact in self.types:
            if not ontology.is_a(fact.value, "Person") or ontology.is_a(fact.value, "Deity"):
                yield fact.value


class Link(NamedTuple):
    """One fact between two entities."""

    fact: Fact
    relation: Relation
    subject: Party
    object: Party

    @property
    def ends(self) -> tuple[int, int]:
        return self.subject.key, self.object.key

    def must_exist(self) -> Iterator[Party]:
        needs = self.relation.spec.needs_existence
        if needs in ("subject", "both"):
            yield self.subject
        if needs in ("object", "both"):
            yield self.object


class Pair(NamedTuple):
    """Every fact between two entities."""

    view: View
    links: Sequence[Link]


class Role(NamedTuple):
    """Every fact of one relation that has an entity at one end, such as all the rulers of a throne."""

    view: View
    key: int
    relation: Relation
    side: str
    facts: Sequence[Fact]
    party: Callable[[], Party]


class Unlinked(NamedTuple):
    """An entity that no link touches."""

    key: int
    types: Sequence[str]


class Unbound(NamedTuple):
    """A reference that does not name just one entity."""

    key: int
    binding: Binding
    text: str


class Loops(NamedTuple):
    """The facts of an acyclic relation that lie on some cycle, if their dates are ignored."""

    relation: Relation
    facts: Sequence[Fact]


class TypeWord(NamedTuple):
    """A type in use that nobody has declared."""

    view: View
    example: Fact


class RelationWord(NamedTuple):
    """A relation in use that nobody has declared."""

    view: View
    example: Fact


class Counts(NamedTuple):
    """A setting that has both plain dates and dates in eras."""

    plain: Fact


Edge = tuple[int, int]
Step = Callable[[Collection[int], bool], Iterable[Edge]]
"""The edges that leave some nodes (True), or that reach them."""


def cyclic_groups(edges: Collection[Edge]) -> list[set[int]]:
    """Each largest set of nodes that all lead to one another."""
    core = _peeled([(target, source) for source, target in _peeled(edges)])
    onward, backward = defaultdict(list), defaultdict(list)
    for target, source in core:
        onward[source].append(target)
        backward[target].append(source)
    groups, left = [], set(onward)
    for node in sorted(left):
        if node in left:
            group = _reached(node, onward, left) & _reached(node, backward, left)
            groups += [group] if group else []
            left -= group | {node}
    return groups


def leads_back(edge: Edge, step: Step) -> bool:
    """Whether an edge lies on a cycle. It searches from both ends, so a new child or a new root costs one step."""
    seen = {edge[1]}, {edge[0]}
    fronts = [set(seen[0]), set(seen[1])]
    while not seen[0] & seen[1]:
        side = int(len(seen[1]) < len(seen[0]))
        fronts[side] = {found[1 - side] for found in step(fronts[side], side == 0)} - seen[side]
        if not fronts[side]:
            return False
        seen[side].update(fronts[side])
    return True


def _peeled(edges: Collection[Edge]) -> list[Edge]:
    """Without the edges that no cycle leads to."""
    arrivals = dict(Counter(map(itemgetter(1), edges)))
    onward: dict[int, list[int]] = defaultdict(list)
    loose: list[int] = []
    for source, target in edges:
        (onward[source] if source in arrivals else loose).append(target)
    while loose:
        node = loose.pop()
        arrivals[node] -= 1
        if not arrivals[node]:
            loose += onward.pop(node, ())
    return [(source, target) for source, targets in onward.items() for target in targets]


def _reached(start: int, neighbours: dict[int, list[int]], among: set[int]) -> set[int]:
    reached: set[int] = set()
    front = {start}
    while front:
        front = ({other for node in front for other in neighbours.get(node, ())} & among) - reached
        reached |= front
    return reached
