"""The family tree and the genders that one viewer may know, and the facts that they rest on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from lore_engine.model.kin import FEMALE, MALE, PARENT, Bond
from lore_engine.model.names import slug, snake
from lore_engine.store.rows import read_detail
from lore_engine.story.kin_paths import Way
from lore_engine.story.kin_tree import Steps, Tie, Tree
from lore_engine.time.date import Date
from lore_engine.time.window import ALWAYS, Window, intersect
from lore_engine.view.fact import Derivation, Fact
from lore_engine.view.view import View

GENDER_KEYS = ("gender", "sex")
_GENDERS = {
    **dict.fromkeys(("female", "f", "woman", "girl", "she", "she_her"), FEMALE),
    **dict.fromkeys(("male", "m", "man", "boy", "he", "he_him"), MALE),
}
_NO_GENDER = ("", "unknown", "u")


class Gendered(NamedTuple):
    """A fact that gives someone's gender: `MALE`, `FEMALE`, or empty for any other."""

    gender: str
    fact: Fact


def gender_named(text: str) -> str:
    return _GENDERS.get(slug(text), "")


def stated_genders(values: Iterable[Fact]) -> list[Gendered]:
    stated = (fact for fact in values if snake(fact.predicate) in GENDER_KEYS)
    return [Gendered(gender_named(fact.value), fact) for fact in stated if slug(fact.value) not in _NO_GENDER]


def implied_genders(links: Iterable[Fact]) -> Iterator[tuple[int, Gendered]]:
    """Yields each person whom a link was written of as a father, a wife or the like."""
    for fact in links:
        for claim in fact.claims:
            for person, gender in zip(
                (claim.subject, claim.object), read_detail(claim.detail).genders, strict=False
            ):
                if gender:
                    yield person, Gendered(gender, fact)


def agreed(genders: Iterable[Gendered]) -> str:
    distinct = {one.gender for one in genders}
    return distinct.pop() if len(distinct) == 1 else ""


def implied_gender(view: View, person: int) -> str:
    return agreed(one for key, one in implied_genders(view.worded_links(person)) if key == person)


class Family:
    """The kin in a view, read as they are asked for. An ambiguous name may be several people, so it joins no two."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.tree = Tree(self._read, self.gender)
        self._facts: dict[Tie, list[Fact]] = {}
        self._implied: dict[int, list[Gendered]] = {}
        self._stated: dict[int, list[Gendered]] = {}

    def _read(self, people: Collection[int]) -> Iterator[Tie]:
        view, found = self.view, dict[Tie, list[Fact]]()
        view.entities.load(people)
        people = {person for person in people if not view.entities.is_ambiguous(person)}
        links = view.kin_links(people)
        for fact in links:
            if kinship := view.ontology.relation(fact.predicate)[0].kinship:
                ends = fact.subject, fact.object
                a, b = sorted(ends) if kinship == kinship.turned else ends
                found.setdefault(Tie(a, kinship, b), []).append(fact)
        for person, implied in implied_genders(links):
            if person in people:
                self._implied.setdefault(person, []).append(implied)
        self._facts |= found
        return iter(found)

    def load_around(self, people: Collection[int], generations: int) -> None:
        """Reads some people with their siblings and nearest ancestors, which is quicker than one by one."""
        found, front = set[int](), set(people)
        for _ in range(generations + 1):
            found |= (front := self.tree.with_siblings(front))
            front = {parent for one in front for parent in self.tree.stated(one, PARENT)} - found
        self.load_genders(found)

    def load_genders(self, people: Iterable[int]) -> None:
        new: dict[int, list[Gendered]] = {person: [] for person in people if person not in self._stated}
        for stated in stated_genders(self.view.values(new)) if new else ():
            new[stated.fact.subject].append(stated)
        self._stated |= new

    def stated(self, person: int) -> Sequence[Gendered]:
        self.load_genders([person])
        return self._stated[person]

    def implied(self, person: int) -> Sequence[Gendered]:
        self.tree.load([person])
        return self._implied.get(person, ())

    def gender(self, person: int, at: Date | None = None) -> str:
        """Returns `MALE`, `FEMALE` or nothing. A stated gender outweighs one that a word implies."""
        stated = [one for one in self.stated(person) if one.fact.may_hold(at)]
        return agreed(stated or self.implied(person))

    def facts(self, steps: Steps) -> list[Fact]:
        return [fact for tie in dict.fromkeys(steps) for fact in self._facts[tie]]

    def holds_ever(self, a: int, b: int, way: Way) -> bool:
        """Whether a way's marriages ever hold together. A wife who died before a birth is no stepmother."""
        if way.kinship.bond < Bond.STEP or len(way.steps) == 1:
            return True
        births = [self.view.entities[one].born for one in (a, b)] if way.kinship.bond is Bond.STEP else []
        return any(
            not (piece.end and any(born and piece.end.certainly_before(born) for born in births))
            for piece in self._pieces(way.steps)
        )

    def _pieces(self, steps: Steps) -> list[Window]:
        pieces = [ALWAYS]
        for facts in self._timed(steps):
            pieces = _shared(pieces, [piece for fact in facts for piece in self.view.pieces(fact)])
        return pieces

    def _timed(self, steps: Steps) -> list[list[Fact]]:
        """Returns the facts of each marriage and adoption. Kinship by birth holds at all times."""
        return [self._facts[tie] for tie in steps if tie.kinship.bond >= Bond.ADOPTION]

    def derive(self, a: int, relation: str, b: int, steps: Steps, term: str, sure: bool = True) -> Fact:
        """Returns the fact that some ties add up to. It holds while all their marriages and adoptions do."""
        written = (Window(facts[0].window.start, facts[-1].window.end) for facts in self._timed(steps))
        claims = [claim for fact in self.facts(steps) for claim in fact.claims]
        return Fact(
            a,
            relation,
            b,
            "",
            reduce(intersect, written, ALWAYS),
            claims,
            Derivation(term, self._pieces(steps), sure),
        )


def _shared(these: Sequence[Window], those: Sequence[Window]) -> list[Window]:
    both = (intersect(one, other) for one in these for other in those)
    return [one for one in both if not one.is_backwards]
