"""Things dated to when they cannot have happened."""

from collections.abc import Iterator
from itertools import pairwise, permutations

from lore_engine.checks.rule import Breach, Kind, error, rough, warning
from lore_engine.checks.studies import Counts, Link, Party
from lore_engine.model.claim import DEATHS, REVIVED
from lore_engine.time.date import Date
from lore_engine.view.fact import Fact

_KIND = Kind.ANACHRONISM
CAUSES = ("CAUSED", "PRECEDED")
_CORRECT_ONE = "Correct one of the two dates."


@error(_KIND)
def ends_before_it_starts(link: Link) -> Iterator[Breach]:
    """A fact's window ends before it starts."""
    yield from _backwards(link.fact, link.ends)


@error(_KIND)
def value_ends_before_it_starts(party: Party) -> Iterator[Breach]:
    """The window of a name or a property ends before it starts."""
    for fact in party.values:
        yield from _backwards(fact, (party.key,))


@error(_KIND)
def dies_before_birth(party: Party) -> Iterator[Breach]:
    """An entity dies or ends before it is born or begins."""
    for death in party.dates(*DEATHS):
        if party.birth and death.date.certainly_before(party.birth.date):
            message = "{death}, which is before {birth}. " + _CORRECT_ONE
            doubtful = rough(death.date, party.birth.date)
            yield Breach(message, [party.key], doubtful=doubtful, death=death.fact, birth=party.birth.fact)


@warning(_KIND)
def revived_without_death(party: Party) -> Iterator[Breach]:
    """An entity is revived with no death before it."""
    for revival in party.dates(REVIVED):
        if all(revival.date.certainly_before(death.date) for death in party.dates(*DEATHS)):
            message = "{revival}, but no death comes before that. Add it under `died`; `unknown` will do."
            yield Breach(message, [party.key], revival=revival.fact)


@error(_KIND)
def acts_before_birth(link: Link) -> Iterator[Breach]:
    """A relation that needs an entity to exist is dated before its birth or founding."""
    for party in link.must_exist():
        for date in filter(None, link.fact.window):
            if (birth := party.birth) and date.certainly_before(birth.date):
                message = "{fact} is too early: {birth}. " + _CORRECT_ONE
                doubtful = rough(date, birth.date)
                yield Breach(
                    message, link.ends, link.fact.predicate, doubtful, fact=link.fact, birth=birth.fact
                )


@error(_KIND)
def acts_after_death(link: Link) -> Iterator[Breach]:
    """A relation that needs an entity to exist begins, or is written to end, after its death or end."""
    for party in link.must_exist():
        for date in filter(None, link.fact.window):
            if (death := party.death) and death.date.certainly_before(date):
                message = "{fact} is too late: {death}. Correct one of the two dates, or add a `revived`."
                doubtful = rough(date, death.date)
                yield Breach(
                    message, link.ends, link.fact.predicate, doubtful, fact=link.fact, death=death.fact
                )


@error(_KIND)
def acts_between_lives(link: Link) -> Iterator[Breach]:
    """A relation that needs an entity to exist begins after one of its deaths, and before its revival."""
    start = link.fact.window.start
    for party in link.must_exist() if start else ():
        for (_, died), (revived, _) in pairwise(party.lives):
            if (
                start
                and died
                and revived
                and died.certainly_before(start)
                and start.certainly_before(revived)
            ):
                revival = next(found.fact for found in party.dates(REVIVED) if found.date == revived)
                message = "{fact} begins after a death in {died}, and before {revival}. Move it into a life."
                parts = {"fact": link.fact, "revival": revival}
                yield Breach(
                    message,
                    link.ends,
                    link.fact.predicate,
                    rough(start, died, revived),
                    died=died.label,
                    **parts,
                )


@error(_KIND)
def never_coexisted(link: Link) -> Iterator[Breach]:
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
                yield Breach(message, link.ends, link.fact.predicate, rough(death.date, birth.date), **parts)


@error(_KIND)
def deed_outside_life(link: Link) -> Iterator[Breach]:
    """Someone founds, makes, writes, wins or signs a thing before their birth or after their death."""
    made = link.object.birth
    when = link.fact.window.start or (made and made.date)
    if link.relation.spec.deed and when:
        birth, death = link.subject.birth, link.subject.death
        early = birth if birth and when.certainly_before(birth.date) else None
        if bound := early or (death if death and death.date.certainly_before(when) else None):
            message = "{fact} falls in {when}, but {bound}. " + _CORRECT_ONE
            parts = {"fact": link.fact, "bound": bound.fact}
            yield Breach(
                message, link.ends, link.fact.predicate, rough(when, bound.date), when=when.label, **parts
            )


@error(_KIND)
def effect_before_cause(link: Link) -> Iterator[Breach]:
    """Something begins before what caused it, or before what is said to precede it."""
    cause, effect = link.subject.birth, link.object.birth
    if link.fact.predicate in CAUSES and cause and effect and effect.date.certainly_before(cause.date):
        message = "{fact}, but {effect}, before {cause}. Correct a date, or turn the fact around."
        parts = {"fact": link.fact, "effect": effect.fact, "cause": cause.fact}
        yield Breach(message, link.ends, link.fact.predicate, rough(cause.date, effect.date), **parts)


@warning(_KIND)
def value_outside_life(party: Party) -> Iterator[Breach]:
    """A property is dated to before an entity's birth, or begins after its death."""
    for fact in party.values:
        start = fact.window.start if fact.is_property else None
        for bound, before in ((party.birth, True), (party.death, False)):
            if start and bound and _ordered(start, bound.date, before):
                message = (
                    "{fact} lies outside a life: {bound}. Unless that is meant, correct one of the dates."
                )
                yield Breach(message, [party.key], fact.predicate, fact=fact, bound=bound.fact)


@error(_KIND)
def mixed_dates(counts: Counts) -> Iterator[Breach]:
    """Some dates name an era and others do not, so the two cannot be compared."""
    message = "{fact} names no era, though other dates do. Add the era, or set `default_era` in the calendar."
    yield Breach(message, [], fact=counts.plain)


def _backwards(fact: Fact, entities: tuple[int, ...]) -> Iterator[Breach]:
    start, end = fact.window
    if start and end and end.certainly_before(start):
        message = "{fact} ends before it starts. Swap or correct `valid_from` and `valid_until`."
        yield Breach(message, entities, fact.predicate, rough(start, end), fact=fact)


def _ordered(date: Date, bound: Date, before: bool) -> bool:
    return date.certainly_before(bound) if before else bound.certainly_before(date)
