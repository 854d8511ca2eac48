"""A seeded world of any size that holds no mistakes: ten facts an entity, one great hub and one long reign list."""

import csv
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

HUB = "The Great Guild"
THRONE = "The Long Throne"

_SYLLABLES = [start + end for start in "bdfghklmnprstvz" for end in ("a", "el", "ir", "on", "ul", "yth")]
_CULTURES = ("Valdorni", "Rimefolk", "Islander", "Marsher", "Highlander")

Fact = tuple[str, str, str, str, str]


class Person(NamedTuple):
    name: str
    born: int
    died: int


class Generator:
    def __init__(self, entities: int, seed: int = 1) -> None:
        self._random = random.Random(seed)
        self._entities = entities
        self._holders = entities // 20
        self.years = 2 * self._holders + 100
        names = iter(self._names(entities - 2))
        self.factions = list(islice(names, entities // 20))
        self.places = list(islice(names, entities // 10))
        self.items = list(islice(names, entities // 20))
        rest = list(names)
        births = (1 + index * self.years // len(rest) for index in range(len(rest)))
        self.people = [
            Person(name, born, born + self._random.randint(60, 90))
            for name, born in zip(rest, births, strict=True)
        ]

    def write(self, root: Path, secret_share: float = 0) -> None:
        root.mkdir(parents=True, exist_ok=True)
        calendar = (
            f"calendar:\n  now: {self.years} TA\n  eras: [{{id: 3rd_age, name: Third Age, short: TA}}]\n"
        )
        (root / "lore.yaml").write_text(calendar, encoding="utf-8")
        facts = list(islice(self._facts(), self._entities * 10))
        self._random.shuffle(facts)
        tables = {
            "entities.csv": (("name", "type", "born", "died", "culture"), self._definitions()),
            "facts.csv": (("subject", "relation", "object", "valid_from", "valid_until"), facts),
        }
        for name, (header, rows) in tables.items():
            with (root / name).open("w", newline="", encoding="utf-8") as file:
                writer = csv.writer(file)
                writer.writerow((*header, "secret") if secret_share else header)
                writer.writerows(
                    ((*row, self._secret(row, secret_share)) for row in rows) if secret_share else rows
                )

    def _secret(self, row: tuple[str, ...], share: float) -> str:
        hidden = self._random.random() < share and row[0] not in (HUB, THRONE)
        return self._random.choice(("true", "inner_circle", "mythic")) if hidden else ""

    def _names(self, count: int) -> list[str]:
        names: dict[str, None] = {}
        while len(names) < count:
            words = ("".join(self._random.choices(_SYLLABLES, k=length)).title() for length in (2, 3))
            names[" ".join(words)] = None
        return list(names)

    def _definitions(self) -> Iterator[tuple[str, ...]]:
        yield HUB, "Guild", "", "", ""
        yield THRONE, "Throne", "", "", ""
        for kind, names in (("Faction", self.factions), ("Settlement", self.places), ("Item", self.items)):
            yield from ((name, kind, "", "", "") for name in names)
        for person in self.people:
            yield (
                person.name,
                "Person",
                _date(person.born),
                _date(person.died),
                self._random.choice(_CULTURES),
            )

    def _facts(self) -> Iterator[Fact]:
        for person in self._random.sample(self.people, self._entities // 2):
            yield self._during(person, "MEMBER_OF", HUB)
        for year in range(40, 40 + 2 * self._holders, 2):
            yield self._born_in(year - 30).name, "RULED", THRONE, _date(year), _date(year + 2)
        for index, place in enumerate(self.places[1:], 1):
            yield place, "LOCATED_IN", self.places[index // 8], "", ""
        for item in self.items:
            first = self._random.randrange(40, max(41, self.years - 100))
            for year in range(first, first + 80, 20):
                yield self._born_in(year - 20).name, "POSSESSES", item, _date(year), _date(year + 20)
        for person in self.people:
            for gap in (self._random.randint(20, 27), self._random.randint(28, 40)):
                if person.born > gap:
                    yield self._born_in(person.born - gap).name, "PARENT_OF", person.name, "", ""
        while True:
            yield self._everyday_fact()

    def _everyday_fact(self) -> Fact:
        choose, roll = self._random.choice, self._random.random()
        person = choose(self.people)
        if roll < 0.05:
            # Allies lie an odd distance apart in the list, and enemies an even one, so no pair is both.
            first, distance = self._random.randrange(len(self.factions) - 4), self._random.randint(1, 4)
            start = self._random.randint(1, self.years)
            relation = "ALLIED_WITH" if distance % 2 else "AT_WAR_WITH"
            return (
                self.factions[first],
                relation,
                self.factions[first + distance],
                _date(start),
                _date(start + 20),
            )
        if roll < 0.25:
            return self._during(person, "MEMBER_OF", choose(self.factions))
        if roll < 0.65:
            return self._during(person, choose(("LIVES_IN", "VISITED", "LOCATED_IN")), choose(self.places))
        peer = self._born_in(person.born + choose((-3, -2, -1, 1, 2, 3)))
        if peer == person:
            return self._everyday_fact()
        return self._during(person, choose(("FRIEND_OF", "KNOWS", "SERVES", "RIVAL_OF", "OWES")), peer.name)

    def _during(self, person: Person, relation: str, other: str) -> Fact:
        start = person.born + self._random.randint(18, 40)
        end = _date(start + self._random.randint(1, 15)) if self._random.random() < 0.7 else ""
        return person.name, relation, other, _date(start), end

    def _born_in(self, year: int) -> Person:
        year = min(max(year, 1), self.years)
        first, after = (-(-(start - 1) * len(self.people) // self.years) for start in (year, year + 1))
        return self.people[self._random.randrange(first, after)]


def _date(year: int) -> str:
    return f"3rd_age.year_{year}"
