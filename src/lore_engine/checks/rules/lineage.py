"""Rules about births, marriages and life spans."""

from collections.abc import Iterator
from itertools import filterfalse

from lore_engine.checks.rule import Kind, Violation, error, listing, rough, warning
from lore_engine.checks.subjects import DatedFact, Link, Party, Role
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import BEGINNING, END, Date, DateError, stretch_of
from lore_engine.time.instant import Side, precedes

PARENT_OF, SPOUSE_OF = "PARENT_OF", "SPOUSE_OF"
DESCENTS = (PARENT_OF, "ANCESTOR_OF")

_OR_SPECIES = "Correct a date, or give them a `species` (`checks:` in lore.yaml sets its limits)."


@error(Kind.ANACHRONISM)
def born_before_parent(link: Link) -> Iterator[Violation]:
    """Someone is born before their parent or ancestor."""
    elder, child = link.subject.birth, link.object.birth
    if link.fact.predicate in DESCENTS and elder and child and child.date.certainly_before(elder.date):
        yield _violation(link, "before {parent}. Correct a date, or turn the fact around.", elder, child)


@error(Kind.ANACHRONISM)
def born_after_mothers_death(link: Link) -> Iterator[Violation]:
    """Someone is born after their mother's death. A mother is a parent whose `gender` is female."""
    for death, child in _with_birth(link, link.subject.death):
        if link.subject.is_female and death.date.certainly_before(child.date):
            yield _violation(link, "after {parent}. Correct a date, or use ADOPTIVE_PARENT_OF.", death, child)


@error(Kind.ANACHRONISM)
def born_long_after_fathers_death(link: Link) -> Iterator[Violation]:
    """Someone is born over a year after the death of their father, or of a parent of unknown gender."""
    for death, child in _with_birth(link, link.subject.death):
        calendar = link.subject.view.calendar
        if not link.subject.is_female and _certainly_over(calendar, death.date, child.date, 1):
            yield _violation(link, "over a year after {parent}. Correct a date, or the parent.", death, child)


@warning(Kind.ANACHRONISM)
def parent_too_young(link: Link) -> Iterator[Violation]:
    """A parent is under `youngest_parent` at the birth."""
    for birth, child in _with_birth(link, link.subject.birth):
        calendar = link.subject.view.calendar
        if _certainly_under(calendar, birth.date, child.date, limit := link.subject.limits.youngest_parent):
            age = _age(calendar, birth.date, child.date, f"under {limit}")
            yield _violation(link, f"and {{parent}}: a parent aged {age}. {_OR_SPECIES}", birth, child)


@warning(Kind.ANACHRONISM)
def parent_too_old(link: Link) -> Iterator[Violation]:
    """A mother is over `oldest_mother` at the birth, or another parent is over `oldest_father`."""
    for birth, child in _with_birth(link, link.subject.birth):
        calendar, limits = link.subject.view.calendar, link.subject.limits
        limit = limits.oldest_mother if link.subject.is_female else limits.oldest_father
        if _certainly_over(calendar, birth.date, child.date, limit):
            age = _age(calendar, birth.date, child.date, f"over {limit}")
            yield _violation(link, f"and {{parent}}: a parent aged {age}. {_OR_SPECIES}", birth, child)


@warning(Kind.ANACHRONISM)
def married_too_young(link: Link) -> Iterator[Violation]:
    """Someone marries under `youngest_spouse`."""
    if link.fact.predicate != SPOUSE_OF or not (wedding := link.fact.window.start):
        return
    for party in (link.subject, link.object):
        calendar = party.view.calendar
        if party.birth and _certainly_under(
            calendar, party.birth.date, wedding, party.limits.youngest_spouse
        ):
            age = _age(calendar, party.birth.date, wedding, f"under {party.limits.youngest_spouse}")
            message = f"{{fact}}, but {{birth}}: a spouse aged {age}. {_OR_SPECIES}"
            yield Violation(message, link.ends, SPOUSE_OF, fact=link.fact, birth=party.birth.fact)


@warning(Kind.ANACHRONISM)
def lives_too_long(party: Party) -> Iterator[Violation]:
    """Someone dies more than `longest_life` years after their birth, and was never revived."""
    birth, death = party.birth, party.death
    if birth and death and len(party.lives) == 1 and birth.fact.predicate == "born":
        calendar, limit = party.view.calendar, party.limits.longest_life
        if _certainly_over(calendar, birth.date, death.date, limit):
            age = _age(calendar, birth.date, death.date, f"over {limit}")
            message = f"{{birth}} and {{death}}: a life of {age} years. {_OR_SPECIES}"
            yield Violation(message, [party.key], birth=birth.fact, death=death.fact)


@error(Kind.ONTOLOGY)
def too_many_parents(role: Role) -> Iterator[Violation]:
    """Someone has more than `most_parents` birth parents."""
    if (role.relation.name, role.side) != (PARENT_OF, "object"):
        return
    links, most = {fact.subject: fact for fact in role.facts}, role.party().limits.most_parents
    if most is None or len(links) <= most or role.view.entities.is_ambiguous(role.key):
        return
    parents = list(filterfalse(role.view.entities.is_ambiguous, links))
    if len(parents) > most:
        told, parts = listing([links[parent] for parent in parents], most + 3)
        message = f"{len(parents)} birth parents are too many: {told}. Drop one, or use ADOPTIVE_PARENT_OF."
        yield Violation(message, [role.key, *parents[:20]], PARENT_OF, False, **parts)


def _with_birth(link: Link, parents_date: DatedFact | None) -> Iterator[tuple[DatedFact, DatedFact]]:
    """Yields a parent's date with the child's birth. Being one's own parent is left to the `cycle` rule."""
    is_parent = link.fact.predicate == PARENT_OF and link.subject is not link.object
    if is_parent and parents_date and link.object.birth:
        yield parents_date, link.object.birth


def _violation(link: Link, ending: str, parent: DatedFact, child: DatedFact) -> Violation:
    parts = {"fact": link.fact, "child": child.fact, "parent": parent.fact}
    doubtful = rough(parent.date, child.date)
    return Violation("{fact}, but {child}, " + ending, link.ends, link.fact.predicate, doubtful, **parts)


def _certainly_over(calendar: Calendar, start: Date, end: Date, years: int | None) -> bool:
    if years is None or not start.certainly_before(end):
        return False
    is_bounded = start.latest != END and end.earliest != BEGINNING
    if (start.moment or end.moment) and (
        not is_bounded or stretch_of(start.latest) == stretch_of(end.earliest)
    ):
        if precedes(start.last.moved(calendar.days_in_years(years)[1], Side.DUSK), end.first, strictly=True):
            return True
        if not is_bounded:
            return False
    then = calendar.add_years(end.earliest, -years)
    if stretch_of(start.latest) == stretch_of(then):
        return start.latest < then
    # An era of unknown length lies between, so only the years of the later one can be counted on.
    try:
        calendar.day(then)
    except DateError:
        return False
    return not any(era.backward for era in calendar.spec.eras)


def _certainly_under(calendar: Calendar, birth: Date, then: Date, years: int | None) -> bool:
    if years is None or then.certainly_before(birth):
        return False
    if (birth.moment or then.moment) and birth.compares_with(then):
        birthday = birth.first.moved(calendar.days_in_years(years)[0], Side.DAWN)
        if precedes(then.last, birthday, strictly=True):
            return True
    if birth.earliest == BEGINNING or then.latest == END:
        return False
    same_stretch = stretch_of(birth.earliest) == stretch_of(then.latest)
    return same_stretch and then.latest < calendar.add_years(birth.earliest, years)


def _age(calendar: Calendar, birth: Date, then: Date, otherwise: str) -> str:
    years = calendar.years_between(birth, then)
    return otherwise if years is None else str(years)
