"""The subjects that rules take as their argument. Each holds all that its rules may depend on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lore_engine.model.claim import BIRTHS, DEATHS, TYPE
from lore_engine.model.config_sections import Limits
from lore_engine.model.kin import FEMALE
from lore_engine.model.names import snake
from lore_engine.model.ontology import Relation
from lore_engine.store.rows import Binding
from lore_engine.time.date import Date
from lore_engine.time.window import Lives
from lore_engine.view.fact import Fact
from lore_engine.view.family import Family, agreed, implied_gender, stated_genders
from lore_engine.view.finding import Mention
from lore_engine.view.view import View

SPECIES_KEYS = ("species", "race")
OF_SPECIES = "OF_SPECIES"


class DatedFact(NamedTuple):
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
        """Returns the entity's values for these predicates."""
        return [fact for fact in self.values if snake(fact.predicate) in predicates]

    def dates(self, *predicates: str) -> list[DatedFact]:
        return [DatedFact(date, fact) for fact in self.said(*predicates) if (date := fact.window.start)]

    def dated_fact(self, date: Date, *predicates: str) -> DatedFact:
        """Pairs a date from `lives`, which may combine several facts, with the fact that best accounts for it."""
        best = max(
            self.dates(*predicates),
            key=lambda one: (
                one.date == date,
                one.date.label == date.label,
                one.date.earliest == date.earliest,
            ),
        )
        return DatedFact(date, best.fact)

    @cached_property
    def birth(self) -> DatedFact | None:
        start = self.lives[0].start if self.lives else None
        return start and self.dated_fact(start, *BIRTHS)

    @cached_property
    def death(self) -> DatedFact | None:
        """The entity's last death, if it has any."""
        end = self.lives[-1].end if self.lives else None
        return end and self.dated_fact(end, *DEATHS)

    @cached_property
    def types(self) -> list[Fact]:
        """The entity's declared types. Nothing is known of undeclared ones, so those fit anywhere."""
        return [fact for fact in self.said(TYPE) if self.view.ontology.declares(fact.value)]

    @property
    def is_female(self) -> bool:
        stated = stated_genders(self.values)
        return (agreed(stated) if stated else implied_gender(self.view, self.key)) == FEMALE

    @cached_property
    def limits(self) -> Limits:
        return self.view.config.spec.checks.limits_for(next(self._species(), ""))

    def _species(self) -> Iterator[str]:
        """Yields the names that may be the entity's species, the most reliable first."""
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


class Relative(NamedTuple):
    """Someone who has kin, in their family."""

    family: Family
    key: int
    party: Callable[[], Party]


class UnlinkedEntity(NamedTuple):
    """An entity that no link touches."""

    key: int
    types: Sequence[str]


class UnboundReference(NamedTuple):
    """A reference that does not name just one entity."""

    key: int
    binding: Binding
    text: str


class CyclicFacts(NamedTuple):
    """The facts of an acyclic relation that lie on some cycle, if their dates are ignored."""

    relation: Relation
    facts: Sequence[Fact]


class UndeclaredType(NamedTuple):
    """A type in use that nobody has declared."""

    view: View
    example: Fact


class UndeclaredRelation(NamedTuple):
    """A relation in use that nobody has declared."""

    view: View
    example: Fact


class MixedDates(NamedTuple):
    """A setting that has both plain dates and dates in eras."""

    plain: Fact
