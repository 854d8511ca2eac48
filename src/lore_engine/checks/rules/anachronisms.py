"""Rules about things dated to when they cannot have happened."""

from collections.abc import Iterator
from itertools import pairwise, permutations

from lore_engine.checks.rule import Kind, Violation, error, rough, warning
from lore_engine.checks.rules.contradictions import KILLED
from lore_engine.checks.subjects import DatedFact, Link, MixedDates, Party
from lore_engine.model.claim import DEATHS, REVIVED
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact

_KIND = Kind.ANACHRONISM
CAUSES = ("CAUSED", "PRECEDED")
_CORRECT_ONE = "Correct one of the two dates."


@error(_KIND)
def ends_before_it_starts(link: Link) -> Iterator[Violation]:
    """A fact's window ends before it starts."""
    yield from _backwards(link.fact, link.ends)


@error(_KIND)
def value_ends_before_it_starts(party: Party) -> Iterator[Violation]:
    """The window of a name or a property ends before it starts."""
    for fact in party.values:
        yield from _backwards(fact, (party.key,))


@error(_KIND)
def dies_before_birth(party: Party) -> Iterator[Violation]:
    """An entity dies or ends before it is born or begins."""
    for death in party.dates(*DEATHS):
        if party.birth and death.date.certainly_before(party.birth.date):
            message = "{death}, which is before {birth}. " + _CORRECT_ONE
            doubtful = rough(death.date, party.birth.date)
            yield Violation(message, [party.key], doubtful=doubtful, death=death.fact, birth=party.birth.fact)


@warning(_KIND)
def revived_without_death(party: Party) -> Iterator[Violation]:
    """An entity is revived with no death before it."""
    for revival in party.dates(REVIVED):
        if all(revival.date.certainly_before(death.date) for death in party.dates(*DEATHS)):
            message = "{revival}, but no death comes before that. Add it under `died`; `unknown` will do."
            yield Violation(message, [party.key], revival=revival.fact)


@error(_KIND)
def acts_before_birth(link: Link) -> Iterator[Violation]:
    """A relation that needs an entity to exist is dated before its birth or founding."""
    for party in link.must_exist():
        for date in filter(None, link.fact.window):
            if (birth := party.birth) and date.certainly_before(birth.date):
                message = "{fact} is too early: {birth}. " + _CORRECT_ONE
                doubtful = rough(date, birth.date)
                yield Violation(
                    message, link.ends, link.fact.predicate, doubtful, fact=link.fact, birth=birth.fact
                )


@error(_KIND)
def acts_after_death(link: Link) -> Iterator[Violation]:
    """A relation that needs an entity to exist begins, or is written to end, after its death or end."""
    for party in link.must_exist():
        for date in filter(None, link.fact.window):
            if (death := party.death) and death.date.certainly_before(date):
                message = "{fact} is too late: {death}. Correct one of the two dates, or add a `revived`."
                doubtful = rough(date, death.date)
                yield Violation(
                    message, link.ends, link.fact.predicate, doubtful, fact=link.fact, death=death.fact
                )


@error(_KIND)
def acts_between_lives(link: Link) -> Iterator[Violation]:
    """A relation that needs an entity to exist begins after one of its deaths, and before its revival."""
    if not (start := link.fact.window.start):
        return
    for party in link.must_exist():
        for (_, died), (revived, _) in pairwise(party.lives):
            if died and revived and died.certainly_before(start) and start.certainly_before(revived):
                message = "{fact} begins after {death}, and before {revival}. Move it into a life."
                death, revival = party.dated_fact(died, *DEATHS), party.dated_fact(revived, REVIVED)
                parts = {"fact": link.fact, "death": death.fact, "revival": revival.fact}
                yield Violation(message, link.ends, link.fact.predicate, rough(start, died, revived), **parts)


@error(_KIND)
def never_coexisted(link: Link) -> Iterator[Violation]:
    """An undated relation needs both parties to exist, and one was gone before the other began."""
    if link.relation.spec.needs_existence == "both" and not any(link.fact.window):
        for earlier, later in permutations((link.subject, link.object)):
            if (
                (death := earlier.death)
                and (birth := later.birth)
                and death.date.certainly_before(birth.date)
            ):
                message = (
                    "{fact} can never have held: {death}, before {birth}. Correct a date, or drop the fact."
                )
                parts = {"fact": link.fact, "death": death.fact, "birth": birth.fact}
                yield Violation(
                    message, link.ends, link.fact.predicate, rough(death.date, birth.date), **parts
                )


@error(_KIND)
def deed_outside_life(link: Link) -> Iterator[Violation]:
    """Someone founds, makes, writes, wins or signs a thing before their birth or after their death."""
    if not link.relation.spec.deed or not (span := _span_of_deed(link)):
        return
    first, last = span
    birth, death = link.subject.birth, link.subject.death
    if death and death.date.certainly_before(first.date):
        yield _deed(link, first, death, doubtful=False)
    elif birth and (last or first).date.certainly_before(birth.date):
        yield _deed(link, last or first, birth, doubtful=last is None)


@error(_KIND)
def killer_not_alive(link: Link) -> Iterator[Violation]:
    """A killing is undated, and the victim died before the killer's birth or after the killer's death."""
    deaths = link.object.dates(*DEATHS)
    if link.fact.predicate != KILLED or any(link.fact.window) or not deaths:
        return
    for bound, before in ((link.subject.birth, True), (link.subject.death, False)):
        if bound and all(_ordered(death.date, bound.date, before) for death in deaths):
            # A slow poison outlasts the poisoner.
            yield _deed(link, deaths[0], bound, doubtful=not before)


@error(_KIND)
def effect_before_cause(link: Link) -> Iterator[Violation]:
    """Something begins before what caused it, or before what is said to precede it."""
    cause, effect = link.subject.birth, link.object.birth
    if link.fact.predicate in CAUSES and cause and effect and effect.date.certainly_before(cause.date):
        message = "{fact}, but {effect}, before {cause}. Correct a date, or turn the fact around."
        parts = {"fact": link.fact, "effect": effect.fact, "cause": cause.fact}
        yield Violation(message, link.ends, link.fact.predicate, rough(cause.date, effect.date), **parts)


@warning(_KIND)
def value_outside_life(party: Party) -> Iterator[Violation]:
    """A property is dated to before an entity's birth, or begins after its death."""
    for fact in party.values:
        start = fact.window.start if fact.is_property else None
        for bound, before in ((party.birth, True), (party.death, False)):
            if start and bound and _ordered(start, bound.date, before):
                message = (
                    "{fact} lies outside a life: {bound}. Unless that is meant, correct one of the dates."
                )
                yield Violation(message, [party.key], fact.predicate, fact=fact, bound=bound.fact)


@error(_KIND)
def mixed_dates(dates: MixedDates) -> Iterator[Violation]:
    """Some dates name an era and others do not, so the two cannot be compared."""
    message = "{fact} names no era, though other dates do. Add the era, or set `default_era` in the calendar."
    yield Violation(message, [], fact=dates.plain)


def _span_of_deed(link: Link) -> tuple[DatedFact, DatedFact | None] | None:
    """Returns the first and last dates on which a deed can have been done. An event can be won until it ends."""
    if start := link.fact.window.start:
        return DatedFact(start, link.fact), DatedFact(start, link.fact)
    begun = link.object.birth
    return begun and (begun, link.object.death if begun.fact.predicate == "started_at" else begun)


def _deed(link: Link, when: DatedFact, bound: DatedFact, doubtful: bool) -> Violation:
    dating = "{fact}" if when.fact is link.fact else "{fact} and {when}"
    parts = {"fact": link.fact, "when": when.fact, "bound": bound.fact}
    doubtful = doubtful or rough(when.date, bound.date)
    return Violation(
        dating + ", but {bound}. " + _CORRECT_ONE, link.ends, link.fact.predicate, doubtful, **parts
    )


def _backwards(fact: Fact, entities: tuple[int, ...]) -> Iterator[Violation]:
    start, end = fact.window
    if start and end and end.certainly_before(start):
        message = "{fact} ends before it starts. Swap or correct `valid_from` and `valid_until`."
        yield Violation(message, entities, fact.predicate, rough(start, end), fact=fact)


def _ordered(date: Date, bound: Date, before: bool) -> bool:
    return date.certainly_before(bound) if before else bound.certainly_before(date)
