"""Finding and ranking the facts that may answer a question put to a character."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, islice
from typing import NamedTuple

from lore_engine.model.claim import ID, NAME, TYPE
from lore_engine.model.kin import ADOPTER, BUILT_IN
from lore_engine.model.names import slug
from lore_engine.model.words import stem
from lore_engine.queries.character.knowledge import Knowledge
from lore_engine.queries.character.question_parser import Question, Term, cues, own_stems, relation_cues
from lore_engine.queries.character.ties import is_place
from lore_engine.time.window import ALWAYS, Verdict
from lore_engine.view.fact import Fact
from lore_engine.view.kin_facts import KinFinder, is_sure
from lore_engine.view.view import View

_MOST_LINKS = 40
"""The limit on each read of an entity's links: a well-connected one has more than could be ranked."""
_MOST_TEXTS = 100
_MOST_DESCRIBED = 3
_LONGEST_READ = 5000
_LONGEST_LABEL = 6
_MOST_TRIED = 60
_MOST_KEPT = 40


class RelevantFact(NamedTuple):
    """A fact that may answer a question."""

    fact: Fact
    matched: frozenset[Term]
    """The terms of the question that the fact matches."""


def relevant_facts(knowledge: Knowledge, question: Question) -> list[RelevantFact]:
    """Returns the facts that a character knows and that may answer a question, best first."""
    view = knowledge.view

    def best(matches: Iterable[RelevantFact]) -> list[RelevantFact]:
        ranked = sorted(matches, key=lambda match: _rank(view, knowledge.key, question, match), reverse=True)
        # A reason beyond their own ties takes a few reads to find, so the far end of a long list is let go.
        tried = (one for place, one in enumerate(ranked) if place < _MOST_TRIED or _parties(one.fact) & ties)
        return list(islice((match for match in tried if knowledge.why(match.fact)), _MOST_KEPT))

    ties = set(knowledge.ties)
    kin = {term: list(_kin(view, term)) for term in question.terms if term.kin and term.objects}
    facts = _once_each(chain(_own(knowledge, question), _near(view, question), *kin.values()))
    view.entities.load(party for fact in facts for party in _parties(fact))
    found = best(RelevantFact(fact, _with_kin(view, question, kin, fact)) for fact in facts)
    if question.terms and not any(match.matched for match in found):
        return best([*found, *_farther(view, question)])
    return found


def resolve_description(view: View, question: Question) -> Question:
    """Resolves a description such as `the dragon` to the few entities with exactly that value of a property."""
    for term in (term for term in question.terms if not term.is_cue):
        texts = view.values_with(term.word, most=_MOST_TEXTS)
        keys = tuple(dict.fromkeys(fact.subject for fact in texts if slug(fact.value) == term.word))
        if 0 < len(keys) <= _MOST_DESCRIBED:
            terms = [
                other._replace(objects=keys, unknown_object="")
                if other.unknown_object == term.word
                else other
                for other in question.terms
                if other != term
            ]
            return question._replace(topics=list(keys), terms=terms)
    return question


def _kin(view: View, term: Term) -> Iterator[Fact]:
    """Yields who is or may be the aunt, or the like, that a term asks for. Stated facts are as they are stored."""
    relation, inverse = view.ontology.relation(term.kin)
    finder = KinFinder(view, relation, None)
    for person in term.objects:
        for fact in islice(
            finder.facts(person, None) if inverse else finder.facts(None, person), _MOST_LINKS
        ):
            is_stated = (
                relation.kinship in BUILT_IN and len({(one.subject, one.object) for one in fact.claims}) == 1
            )
            if is_stated and fact.claims[0].predicate == fact.predicate:
                yield from view.facts_of([claim.id for claim in fact.claims])
            elif is_sure(fact):
                yield fact


def _with_kin(view: View, question: Question, kin: Mapping[Term, list[Fact]], fact: Fact) -> frozenset[Term]:
    """Between kin, the tree decides which terms a fact matches, so that `father` does not find a mother."""
    matched = _matched(view, question, fact)
    kinship = view.ontology.relation(fact.predicate)[0].kinship if fact.is_relation else None
    if kinship in (None, ADOPTER) or (question.time and view.verdict(fact, question.time) is Verdict.NO):
        return matched
    found = {term for term, facts in kin.items() if any(fact[:5] == one[:5] for one in facts)}
    return matched.difference(kin) | found


def _own(knowledge: Knowledge, question: Question) -> Iterator[Fact]:
    """Yields a character's links to the topics, which a well-connected topic's own list might not reach."""
    for topic in (topic for topic in question.topics if topic != knowledge.key):
        yield from islice(knowledge.view.links_of(knowledge.key, topic), _MOST_LINKS)


def _near(view: View, question: Question) -> Iterator[Fact]:
    for a, b in combinations(question.topics, 2):
        yield from islice(view.links_of(a, b), _MOST_LINKS)
    for topic in question.topics:
        yield from (fact for fact in view.values([topic]) if _is_worth_telling(view, question, fact))
        links = list(islice(view.links_of(topic), _MOST_LINKS + 1))
        yield from links
        if len(links) > _MOST_LINKS:
            yield from _from_hub(view, question, topic)


def _from_hub(view: View, question: Question, hub: int) -> Iterator[Fact]:
    """Links come oldest first, so those that are asked for, and those that still hold, must be sought."""
    time = question.time or view.calendar.now
    if not question.terms:
        yield from islice(view.links_of(hub, at=time), _MOST_LINKS)
    for name in view.relations_in_use() if question.terms else ():
        relation = view.ontology.relation(name)[0]
        for ends in ((hub, None), (None, hub))[: 1 if relation.spec.symmetric else 2]:
            if any(_reads_as(view, term, name, *ends) for term in question.terms):
                links = list(islice(view.links(ends[0], relation, ends[1]), _MOST_LINKS + 1))
                yield from links
                if len(links) > _MOST_LINKS:
                    yield from islice(view.links(ends[0], relation, ends[1], time), _MOST_LINKS)


def _farther(view: View, question: Question) -> Iterator[RelevantFact]:
    """Searches other entities' texts. To rule out chance, each must name the topic and hold most of the terms."""
    if _has_weak_term(question) or (question.topics and not question.names):
        return
    words = dict.fromkeys(term.word for term in question.terms)
    texts = (fact for word in words for fact in view.values_with(word, most=_MOST_TEXTS))
    for fact in _once_each(fact for fact in texts if fact.subject not in question.topics):
        stems = _stems(fact.value)
        matched = frozenset(term for term in question.terms if term.stem in stems)
        # `King of Valdorn` says who the king is. A paragraph that has a king in it does not.
        is_pointed = (
            question.names or len(stems) <= _LONGEST_LABEL or not all(term.is_cue for term in matched)
        )
        if 2 * len(matched) > len(question.terms) and question.names <= stems and is_pointed:
            yield RelevantFact(fact, matched)


def _has_weak_term(question: Question) -> bool:
    return any(term.word in question.weak_cues for term in question.terms)


def _matched(view: View, question: Question, fact: Fact) -> frozenset[Term]:
    if question.time and not fact.is_existence and view.verdict(fact, question.time) is Verdict.NO:
        return frozenset()
    if fact.is_relation:
        return _matched_by_link(view, question, fact)
    keys = frozenset[str]() if "where" in question.weak_cues and fact.is_existence else cues(fact.predicate)
    stems = keys if _has_weak_term(question) or not question.terms else keys | _stems(fact.value)
    return frozenset(
        term
        for term in question.terms
        if term.stem in stems and fact.subject in (term.objects or term.subjects or question.topics)
    )


def _matched_by_link(view: View, question: Question, fact: Fact) -> frozenset[Term]:
    kinds = {
        stem(kind.lower())
        for party in _parties(fact)
        if party not in question.topics
        for kind in view.entities[party].known_as.types
    }
    if "where" in question.weak_cues and not _gives_place(view, fact):
        return frozenset()
    return frozenset(
        term
        for term in question.terms
        if term.stem in kinds
        or (
            _reads_as(view, term, fact.predicate, fact.subject, fact.object)
            and (not term.unknown_object or stem(term.unknown_object) in kinds)
        )
    )


def _reads_as(view: View, term: Term, relation: str, subject: int | None, target: int | None) -> bool:
    """Whether a term asks for a link that runs this way. None stands for anyone."""
    forward, backward = relation_cues(view.ontology, relation)

    def fits(first: int | None, second: int | None) -> bool:
        return second in term.objects if term.objects else not term.subjects or first in term.subjects

    return (term.stem in forward and fits(subject, target)) or (
        term.stem in backward and fits(target, subject)
    )


def _gives_place(view: View, fact: Fact) -> bool:
    cued = relation_cues(view.ontology, fact.predicate).either
    return is_place(view, view.entities[fact.object]) or stem("where") in cued


def _rank(view: View, asked: int, question: Question, match: RelevantFact) -> tuple[int, ...]:
    """Ties keep the view's own order, which owes nothing to row ids."""
    fact, time = match.fact, question.time or view.calendar.now
    return (
        len(match.matched),
        len(_parties(fact).intersection(question.topics)),
        any(term.stem in own_stems(fact.predicate) for term in match.matched),
        fact.is_relation and asked in _parties(fact) and asked not in question.topics,
        fact.is_existence or time is None or view.verdict(fact, time) is not Verdict.NO,
        *(fact.window if fact.is_relation else ALWAYS).order[0],
    )


def _is_worth_telling(view: View, question: Question, fact: Fact) -> bool:
    if fact.predicate == NAME and fact.value == view.entities[fact.subject].name(view.calendar.now):
        return any(term.stem in cues(NAME) for term in question.terms)
    return fact.predicate not in (ID, TYPE)


def _parties(fact: Fact) -> set[int]:
    return {fact.subject, fact.object} if fact.is_relation else {fact.subject}


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, slug(text[:_LONGEST_READ]).split("_")))


def _once_each(facts: Iterable[Fact]) -> list[Fact]:
    return list({fact[:5]: fact for fact in facts}.values())
