"""Rules about kinships and marriages that do not fit the rest of the family."""

from collections.abc import Iterator
from itertools import product

from lore_engine.checks.rule import Kind, Violation, error, listing, rough, warning
from lore_engine.checks.subjects import Relative, Role
from lore_engine.model.kin import BUILT_IN, PARENT, SIBLING, SPOUSE, Kinship, term
from lore_engine.story.kin_limits import against
from lore_engine.story.kin_paths import Way
from lore_engine.time.date import UNKNOWN
from lore_engine.time.window import ALWAYS, Window
from lore_engine.view.fact import Fact
from lore_engine.view.finding import Mention

_MOST_SHOWN = 8
_MOST_MARRIAGES = 200


@error(Kind.CONTRADICTION)
def wrong_kin(person: Relative) -> Iterator[Violation]:
    """The known parents rule a stated kinship out; someone has two fathers or two mothers by birth; or a word
    such as `father` does not fit a gender. An unknown parent rules nothing out.
    """
    yield from _ruled_out(person)
    yield from _parents_alike(person)
    yield from _wrong_gender(person)


def _ruled_out(person: Relative) -> Iterator[Violation]:
    """Each kinship is judged at one end only."""
    family = person.family
    for kinship, relatives in family.tree.ties(person.key).items():
        for (tie,) in relatives.values() if kinship == SIBLING or not _is_in_tree(kinship) else ():
            is_judged = tie.a == person.key and not family.view.entities.is_ambiguous(tie.b)
            if not (is_judged and (reason := against(family.tree, *tie))):
                continue
            steps = reason.steps if isinstance(reason, Way) else reason
            if not isinstance(reason, Way) and not _has_two_parents(person):
                continue
            told, parts = listing(family.facts(steps), _MOST_SHOWN)
            cause = "the known parents rule that out"
            if isinstance(reason, Way):
                cause = f"{{a}} is {{b}}'s {term(reason.kinship, family.gender(tie.a))}"
            message = f"{{fact}}, but {cause}: {told}. Correct one, or record the marriage or adoption."
            names = {"a": Mention("name", tie.a), "b": Mention("name", tie.b)}
            for fact in family.facts((tie,)):
                yield Violation(message, [tie.a, tie.b], fact.predicate, False, fact=fact, **names, **parts)


def _is_in_tree(kinship: Kinship) -> bool:
    return kinship in BUILT_IN or kinship.turned in BUILT_IN


def _has_two_parents(person: Relative) -> bool:
    """Gods, and some species, do not."""
    return person.party().limits.most_parents == 2


def _parents_alike(person: Relative) -> Iterator[Violation]:
    family = person.family
    stated = family.tree.stated(person.key, PARENT)
    parents = {key: steps for key, steps in stated.items() if not family.view.entities.is_ambiguous(key)}
    if len(parents) < 2 or not _has_two_parents(person):
        return
    for gender in sorted(set(filter(None, map(family.gender, parents)))):
        if len(alike := [key for key in parents if family.gender(key) == gender]) < 2:
            continue
        told, parts = listing([fact for key in alike for fact in family.facts(parents[key])], _MOST_SHOWN)
        word, count = term(PARENT, gender), "two" if len(alike) == 2 else len(alike)
        message = f"{{child}} has {count} {word}s by birth: {told}. Drop one, or use ADOPTIVE_PARENT_OF."
        child = Mention("name", person.key)
        yield Violation(message, [person.key, *alike[:20]], BUILT_IN[PARENT], False, child=child, **parts)


def _wrong_gender(person: Relative) -> Iterator[Violation]:
    """A gender that changes, or that is neither male nor female, fits any word."""
    implied = person.family.implied(person.key)
    stated = person.family.stated(person.key) if implied else ()
    if any(not one.gender or one.fact.window != ALWAYS for one in stated):
        return
    for one in implied:
        others = stated or implied[:1]
        if all(other.gender != one.gender for other in others):
            message = "{fact} makes {name} {gender}, but {other}" + ("" if stated else " makes them {theirs}")
            said = {"gender": one.gender, "theirs": others[0].gender}
            name = Mention("name", person.key)
            yield Violation(
                f"{message}. Correct one.",
                [person.key],
                "gender",
                False,
                fact=one.fact,
                other=others[0].fact,
                name=name,
                **said,
            )


@warning(Kind.CONTRADICTION)
def two_spouses(role: Role) -> Iterator[Violation]:
    """Two marriages overlap. One with no dates overlaps none, and a death ends one."""
    if role.relation.kinship != SPOUSE or role.relation.spec.exclusive != "neither":
        return
    dated = [fact for fact in role.facts if fact.window != ALWAYS][:_MOST_MARRIAGES]
    dated.sort(key=lambda fact: (fact.window.start or UNKNOWN).order)
    for place, later in enumerate(dated):
        # Each is set against one that came before, so n marriages never give n² findings.
        if earlier := next((fact for fact in dated[:place] if _overlap(role, fact, later)), None):
            message = "{a} overlaps {b}. Unless that is meant, end the first, or record the death that did."
            people = role.key, earlier.other(role.key), later.other(role.key)
            yield Violation(message, people, later.predicate, a=earlier, b=later)


def _overlap(role: Role, earlier: Fact, later: Fact) -> bool:
    entities, people = role.view.entities, (role.key, earlier.other(role.key), later.other(role.key))
    if len(set(people)) < 3 or any(map(entities.is_ambiguous, people)):
        return False
    own, first, second = (entities[key].died for key in people)
    # Where both of the later couple have died, the first spouse is not still living: their death is unrecorded.
    if own and second and not (first or earlier.window.end):
        return False
    pairs = product(_wed(role, earlier), _wed(role, later))
    return any(one.certainly_overlaps(other) and not rough(*one, *other) for one, other in pairs)


def _wed(role: Role, marriage: Fact) -> list[Window]:
    """A marriage with no start began at some time, and not at its parties' births."""
    pieces = role.view.pieces(marriage)
    return pieces if marriage.window.start else [Window(UNKNOWN, piece.end) for piece in pieces]
