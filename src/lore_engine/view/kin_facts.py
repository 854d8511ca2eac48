"""Relations as they are asked for: with the gender that a word such as `aunt` says, and the kin that the tree shows."""

from collections.abc import Iterable, Iterator
from itertools import chain

from lore_engine.model.kin import BUILT_IN, PARENT, SIBLING, SPOUSE, Bond, Kinship, term
from lore_engine.model.ontology import Relation
from lore_engine.store.session import batches
from lore_engine.story.kin_paths import Kinfolk, Way, near
from lore_engine.time.date import Date
from lore_engine.view.fact import Derivation, Fact
from lore_engine.view.family import Family
from lore_engine.view.view import View

_REACH_OF_COUSINS = 4
"""A list of cousins of no stated degree stops at third cousins. Beyond them, it is everyone."""


def links(
    view: View, subject: int | None, relation: Relation, target: int | None, at: Date | None = None
) -> Iterator[Fact]:
    """Like `View.links`, but kin are derived too. Each fact of kin has its ends where the question put them."""
    if relation.genders is None and not _is_derivable(view, relation, subject, target):
        return view.links(subject, relation, target, at)
    facts = (fact for fact in KinFinder(view, relation, at).facts(subject, target) if is_sure(fact))
    return view.holding(facts, at) if at else facts


def stated_links(view: View, subject: int | None, relation: Relation, target: int | None) -> Iterator[Fact]:
    """Like `View.links`, but FATHER_OF leaves out the mothers."""
    if relation.genders is None:
        return view.links(subject, relation, target)
    return filter(is_sure, KinFinder(view, relation, None).stated(subject, target))


def is_sure(fact: Fact) -> bool:
    return not fact.derived or fact.derived.sure


def _is_derivable(view: View, relation: Relation, subject: int | None, target: int | None) -> bool:
    """The whole of a built-in relation is listed as it is recorded."""
    if subject is None and target is None:
        return False
    return relation.kinship == SIBLING or (relation.kinship == PARENT and has_siblings(view))


def has_siblings(view: View) -> bool:
    """Whether any are stated, without which nobody's parents are derived."""
    return BUILT_IN[SIBLING] in view.relations_in_use()


class KinFinder:
    """Finds the facts of one relation between kin. Those that need a gender that nobody knows are not `sure`."""

    def __init__(self, view: View, relation: Relation, at: Date | None) -> None:
        assert relation.kinship
        self._view, self._relation, self._kinship, self._at = view, relation, relation.kinship, at
        self._genders = relation.genders or ("", "")
        self._family = Family(view)

    def facts(self, subject: int | None, target: int | None) -> Iterator[Fact]:
        """Yields the stated facts, and then those derived for other pairs."""
        met = set()
        for fact in self.stated(subject, target):
            met.add((fact.subject, fact.object))
            yield fact
        if self._kinship in BUILT_IN and self._kinship not in (PARENT, SIBLING):
            return
        kinship, is_pair = self._kinship, subject is not None and target is not None
        reach = (None if is_pair else _REACH_OF_COUSINS) if kinship.vague else max(kinship[:2])
        kinfolk = Kinfolk(self._family.tree, reach)
        is_mutual = subject is None and target is None and self._is_mutual
        for a, b in self._pairs(subject, target, reach or 0):
            is_new = (a, b) not in met and not (is_mutual and (b, a) in met)
            if is_new and (fit := self._fit(a, b)) is not False:
                for way in self._best(a, b, kinfolk.ways(a, b)):
                    met.add((a, b))
                    yield self._derived(a, b, way, bool(fit))

    @property
    def _is_mutual(self) -> bool:
        """Whether the relation reads the same from both sides."""
        return self._kinship.covers(self._kinship.turned) and not any(self._genders)

    def stated(self, subject: int | None, target: int | None) -> Iterator[Fact]:
        for batch in batches(self._view.links(subject, self._relation, target), 200):
            if self._kinship not in BUILT_IN or not any(self._genders):
                yield from batch
                continue
            people = {end for fact in batch for end in (fact.subject, fact.object)}
            self._family.tree.load(people)
            self._family.load_genders(people)
            for fact in batch:
                turned = [fact._replace(subject=fact.object, object=fact.subject)]
                for one in [fact, *(turned if self._relation.spec.symmetric else ())]:
                    if subject in (None, one.subject) and target in (None, one.object):
                        yield from self._gendered(one)

    def _gendered(self, fact: Fact) -> Iterator[Fact]:
        if fit := self._fit(fact.subject, fact.object):
            yield fact
        elif fit is None:
            yield fact._replace(derived=Derivation(term(self._kinship), self._view.pieces(fact), sure=False))

    def _fit(self, a: int, b: int) -> bool | None:
        """Whether two people have the genders that the word says; None if that is not known."""
        family = self._family
        for person, wanted in zip((a, b), self._genders, strict=True):
            if wanted and family.gender(person, self._at) != wanted:
                # Whoever is called a father is one, whatever else is said. The checks report any clash.
                called = [one.fact for one in family.implied(person) if one.gender == wanted]
                if any({a, b} == {fact.subject, fact.object} for fact in called):
                    return True
                return False if family.stated(person) or family.gender(person) else None
        return True

    def _pairs(self, subject: int | None, target: int | None, reach: int) -> Iterator[tuple[int, int]]:
        kinship, tree = self._kinship, self._family.tree
        up, down = (reach, reach) if kinship.is_cousin else kinship[:2]
        by_marriage = max(kinship.bonds) >= Bond.STEP
        if subject is not None and target is not None:
            yield subject, target
        elif target is not None:
            yield from ((a, target) for a in self._in_order(near(tree, target, down, up, by_marriage)))
        else:
            for a in self._in_order(self._everyone() if subject is None else {subject}):
                yield from ((a, b) for b in self._in_order(near(tree, a, up, down, by_marriage)))

    def _everyone(self) -> set[int]:
        return {end for fact in all_kin_links(self._view) for end in (fact.subject, fact.object)}

    def _in_order(self, people: set[int]) -> list[int]:
        self._family.tree.load(people)
        self._family.load_genders(people if any(self._genders) else ())
        known = self._view.entities.load(people)
        return sorted(people, key=lambda key: (known[key].known_as.ids, key))

    def _best(self, a: int, b: int, ways: Iterable[Way]) -> Iterator[Way]:
        """Yields the ways that fit, nearest first, as far as one that holds at all times."""
        for way in ways:
            # An aunt's husband is an uncle, but a wife's uncle is only one by marriage.
            is_spouses = way.steps[-1 if way.kinship.up < way.kinship.down else 0].kinship == SPOUSE
            if is_spouses and self._kinship.bond is Bond.BLOOD:
                continue
            if self._kinship.covers(way.kinship) and self._family.holds_ever(a, b, way):
                yield way
                if way.kinship.bond <= Bond.HALF:
                    return

    def _derived(self, a: int, b: int, way: Way, is_sure: bool) -> Fact:
        of_object = bool(self._genders[1])
        kinship: Kinship = way.kinship.turned if of_object else way.kinship
        word = term(kinship, self._family.gender(b if of_object else a, self._at))
        return self._family.derive(a, self._relation.name, b, way.steps, word, is_sure and way.sure)


def all_kin_links(view: View) -> Iterator[Fact]:
    relations = (view.ontology.relation(name)[0] for name in view.relations_in_use())
    return chain.from_iterable(view.links(relation=relation) for relation in relations if relation.kinship)
