"""All that canon says of who an entity is, gathered from every source that defines it."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from lore_engine.model.binding import Card, match
from lore_engine.model.claim import ALIAS, BIRTHS, DEATHS, ID, NAME, PATH, TYPE
from lore_engine.model.ontology import Ontology
from lore_engine.model.secrecy import PUBLIC
from lore_engine.time.date import BEGINNING, END

Statement = tuple[int, str, str, int, int, int]
"""A claim's subject, predicate, value and audience, and the earliest and latest day of its date."""


class Definition(NamedTuple):
    card: Card
    types: str
    audiences: list[int]
    """One for each source that defines it."""
    names: dict[str, list[int]]
    """Each name and alias, with the audiences that it is kept for; none, if any source makes it public."""
    dates: list[tuple[str, int, int, int]]

    def audiences_of(self, reference: str) -> list[int]:
        """The audiences of the secret names that a reference matches; none, if it matches a public one."""
        public = [name for name, audiences in self.names.items() if not audiences]
        if match(reference, [self.card._replace(names=public)]):
            return []
        matching = (name for name in self.names if match(reference, [self.card._replace(names=[name])]))
        return [audience for name in matching for audience in self.names[name]]

    def days(self) -> tuple[int, int, int, int, int]:
        """The first and last day of its existence, whether that is intricate, and the bounds of its birth.

        The first two must hold for every viewer, so only one plain, public life gets bounds.
        """
        births = [(earliest, latest) for predicate, _, earliest, latest in self.dates if predicate in BIRTHS]
        deaths = [latest for predicate, _, _, latest in self.dates if predicate in DEATHS]
        born = min(births, default=(BEGINNING, BEGINNING))
        simple = len(births) < 2 and len(deaths) < 2 and len(births) + len(deaths) == len(self.dates)
        if not simple or any(audience for _, audience, _, _ in self.dates):
            return BEGINNING, END, 1, *born
        first, last_birthday = births[0] if births else (BEGINNING, END)
        return first, deaths[0] if deaths else END, int(first == BEGINNING and last_birthday != END), *born


def definitions(statements: Iterable[Statement], ontology: Ontology) -> dict[int, Definition]:
    by_entity: dict[int, list[Statement]] = defaultdict(list)
    for statement in statements:
        by_entity[statement[0]].append(statement)
    found = (_definition(key, own, ontology) for key, own in by_entity.items())
    return {definition.card.key: definition for definition in found if definition.audiences}


def _definition(key: int, statements: list[Statement], ontology: Ontology) -> Definition:
    ids, types, paths, audiences, dates = set(), set(), [], [], []
    names: dict[str, list[int]] = {}
    for _, predicate, value, audience, earliest, latest in statements:
        if predicate == ID:
            ids.add(value)
            audiences.append(audience)
        elif predicate == TYPE:
            types.add(value)
        elif predicate == PATH:
            paths.append(value)
        elif predicate in (NAME, ALIAS):
            names.setdefault(value, []).append(audience)
        elif latest != BEGINNING:
            dates.append((predicate, audience, earliest, latest))
    names = {name: [] if PUBLIC in kept_for else kept_for for name, kept_for in names.items()}
    joined, kinds = _typed(ontology, frozenset(types))
    return Definition(Card(key, sorted(ids), list(names), kinds, paths), joined, audiences, names, dates)


@lru_cache(maxsize=1024)
def _typed(ontology: Ontology, types: frozenset[str]) -> tuple[str, list[str]]:
    """Some types as the store keeps them, and all that they are kinds of."""
    return "|".join(sorted(types)), sorted({kind for name in types for kind in ontology.ancestry(name)})
