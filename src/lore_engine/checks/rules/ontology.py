"""Rules about claims that do not fit the ontology."""

from collections.abc import Iterator, Sequence

from lore_engine.checks.cycles import cyclic_groups
from lore_engine.checks.rule import Kind, Violation, error, listing, warning
from lore_engine.checks.subjects import CyclicFacts, Link, Party, UndeclaredRelation, UndeclaredType
from lore_engine.model.names import closest
from lore_engine.time.instant import precedes
from lore_engine.view.fact import Fact

_KIND = Kind.ONTOLOGY
_MOST_SHOWN = 8
_MOST_DAYS_TRIED = 200


@error(_KIND)
def wrong_subject_type(link: Link) -> Iterator[Violation]:
    """A relation's subject is not of a type that the relation allows."""
    yield from _misfit(link, link.subject, link.relation.spec.subjects, "subject")


@error(_KIND)
def wrong_object_type(link: Link) -> Iterator[Violation]:
    """A relation's object is not of a type that the relation allows."""
    yield from _misfit(link, link.object, link.relation.spec.objects, "object")


@error(_KIND)
def related_to_itself(link: Link) -> Iterator[Violation]:
    """A symmetric relation, such as marriage, has the same entity at both ends."""
    key, entities = link.subject.key, link.subject.view.entities
    if key == link.object.key and link.relation.spec.symmetric and not entities.is_ambiguous(key):
        message = "{fact} has the same entity at both ends. Correct one end, or drop the fact."
        yield Violation(message, link.ends[:1], link.fact.predicate, fact=link.fact)


@error(_KIND)
def cycle(loops: CyclicFacts) -> Iterator[Violation]:
    """An acyclic relation leads back to where it began, at one time: someone is their own ancestor."""
    reported: set[int] = set()
    for holding in _holding_together([fact for fact in loops.facts if not fact.window.is_backwards]):
        for group in cyclic_groups([(fact.subject, fact.object) for fact in holding]):
            if group.isdisjoint(reported):
                reported |= group
                facts = [fact for fact in holding if {fact.subject, fact.object} <= group]
                steps, parts = listing(facts, _MOST_SHOWN)
                doubtful = any(fact.window.approximate for fact in facts)
                message = f"These go round in a circle: {steps}. Drop one, or turn it around."
                yield Violation(message, sorted(group)[:20], loops.relation.name, doubtful, **parts)


@warning(_KIND)
def undeclared_type(word: UndeclaredType) -> Iterator[Violation]:
    """A type is in use, and not declared. It is reported once, however many entities have it."""
    yield _undeclared(word.example, word.example.value, word.view.ontology.types, "types")


@warning(_KIND)
def undeclared_relation(word: UndeclaredRelation) -> Iterator[Violation]:
    """A relation is in use, and not declared. It is reported once, however many facts have it."""
    yield _undeclared(word.example, word.example.predicate, word.view.ontology.relation_names, "relations")


def _holding_together(facts: Sequence[Fact]) -> Iterator[list[Fact]]:
    """Yields the facts that certainly hold at each time when one of them begins."""
    if not any(fact.window.has_moment for fact in facts):
        spans = [(fact, *fact.window.inner) for fact in facts]
        for day in sorted({begun for _, begun, _ in spans})[:_MOST_DAYS_TRIED]:
            yield [fact for fact, begun, ended in spans if begun <= day < ended]
        return
    limits = [(fact, *fact.window.inner_limits) for fact in facts]
    starts = dict.fromkeys(begun for _, begun, _ in limits)
    for time in sorted(starts, key=lambda limit: limit.position)[:_MOST_DAYS_TRIED]:
        yield [fact for fact, begun, ended in limits if precedes(begun, time) and precedes(time, ended, True)]
    # Those that never end meet at last, though their starts have no order.
    yield [
        fact for fact, begun, _ in limits if not (fact.window.end or (fact.window.start and begun.is_open))
    ]


def _misfit(link: Link, party: Party, wanted: Sequence[str], side: str) -> Iterator[Violation]:
    if not party.view.ontology.fits([fact.value for fact in party.said("type")], wanted):
        message = (
            "{fact} needs its {side} to be of the type {wanted}, but {type}. Correct the fact, or the type."
        )
        parts = {"fact": link.fact, "type": party.types[0]}
        yield Violation(
            message, link.ends, link.fact.predicate, False, wanted=" or ".join(wanted), side=side, **parts
        )


def _undeclared(example: Fact, word: str, declared: Sequence[str], section: str) -> Violation:
    hint = "".join(f" Did you mean {near}?" for near in closest(word, declared, limit=1))
    message = (
        "{word} is not declared, as in {example}.{hint} Declare it under `ontology: {section}:` in lore.yaml."
    )
    return Violation(message, [], word, word=word, example=example, hint=hint, section=section)
