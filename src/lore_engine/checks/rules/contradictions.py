"""Rules about pairs of claims that cannot both be true."""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product, starmap
from typing import Any, NamedTuple

from lore_engine.checks.rule import Kind, Violation, error, rough, warning
from lore_engine.checks.subjects import DatedFact, Link, Pair, Party, Role
from lore_engine.model.claim import BIRTHS, DEATHS, REVIVED
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology
from lore_engine.model.words import as_compared
from lore_engine.time.window import Window
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

KILLED = "KILLED"

_KIND = Kind.CONTRADICTION
MANY_VALUED = ("summary", "description", "note", "notes", "tag", "tags", "tier", "source", "quote")
OFTEN_MANY = ("title", "epithet", "nickname", "occupation", "profession", "role", "class", "language")
_GO_TOGETHER = (
    {"Faction", "Lineage"},
    {"Faction", "Location"},
    {"Person", "Creature"},
    {"Location", "Plane"},
)
_MOST_COMPARED = 100_000


class _Piece(NamedTuple):
    """A window of a fact, with sort keys for when it has surely begun and when it may first be over."""

    begun: Any
    ended: Any
    window: Window
    fact: Fact


@error(_KIND)
def conflicting_values(party: Party) -> Iterator[Violation]:
    """A property has two values at once. Lists and descriptions may; for a title or a trade, it is a warning."""
    by_key: dict[str, list[Fact]] = {}
    for fact in party.values:
        if fact.is_property and not fact.listed and snake(fact.predicate) not in MANY_VALUED:
            by_key.setdefault(snake(fact.predicate), []).append(fact)
    for key, facts in by_key.items():
        for a, b in islice(combinations(facts, 2), _MOST_COMPARED):
            if as_compared(a.value) != as_compared(b.value) and a.window.certainly_overlaps(b.window):
                message = "{a} and {b} cannot both hold. Drop one, date them apart, or make them a list."
                doubtful = key in OFTEN_MANY or rough(*a.window, *b.window)
                yield Violation(message, [party.key], key, doubtful, a=a, b=b)


@error(_KIND)
def conflicting_births(party: Party) -> Iterator[Violation]:
    """An entity has two dates of birth, founding or making that cannot be the same day."""
    for a, b in _apart(party.dates(*BIRTHS)):
        message = "{a} and {b} cannot both hold. Correct one; if these are two entities, give each an `id`."
        yield Violation(message, [party.key], doubtful=rough(a.date, b.date), a=a.fact, b=b.fact)


@error(_KIND)
def conflicting_deaths(party: Party) -> Iterator[Violation]:
    """An entity dies or ends twice, with no revival between."""
    revivals = [revival.date for revival in party.dates(REVIVED)]
    for a, b in _apart(party.dates(*DEATHS)):
        if all(date.certainly_before(a.date) or b.date.certainly_before(date) for date in revivals):
            message = "{a} and {b} cannot both hold. Correct one, or add a `revived` between them."
            yield Violation(message, [party.key], doubtful=rough(a.date, b.date), a=a.fact, b=b.fact)


@warning(_KIND)
def conflicting_types(party: Party) -> Iterator[Violation]:
    """An entity has two types that have nothing in common, as when a person and a town share a name."""
    for a, b in combinations(party.types, 2):
        roots = {party.view.ontology.ancestry(fact.value)[-1] for fact in (a, b)}
        if len(roots) > 1 and roots not in _GO_TOGETHER and a.window.certainly_overlaps(b.window):
            message = "{a}, but {b}. Correct one; if these are two entities, give each an `id`."
            yield Violation(message, [party.key], a=a, b=b)


@error(_KIND)
def two_holders(role: Role) -> Iterator[Violation]:
    """Two entities hold at once what only one can, such as an item. For a throne, it is a warning."""
    if role.side == "object":
        yield from _overlaps(role, "end one before the other begins")


@error(_KIND)
def two_at_once(role: Role) -> Iterator[Violation]:
    """An entity has two of what it can have only one of at a time. For a birthplace, it is a warning."""
    if role.side == "subject":
        yield from _overlaps(role, "drop one, or end it before the other begins")


@error(_KIND)
def incompatible_relations(pair: Pair) -> Iterator[Violation]:
    """Two relations that exclude each other hold between the same two at once, as alliance and war do."""
    for a in pair.links:
        excluded = {pair.view.ontology.relation(name)[0].name for name in a.relation.spec.excludes}
        for b in (link for link in pair.links if link.fact.predicate in excluded) if excluded else ():
            for first, second in product(pair.view.pieces(a.fact), pair.view.pieces(b.fact)):
                if first.certainly_overlaps(second) and not any(map(pair.view.entities.is_ambiguous, a.ends)):
                    message = "{a} and {b} cannot hold at once. Drop one, or end it before the other begins."
                    about = " ".join(sorted((a.fact.predicate, b.fact.predicate)))
                    yield Violation(message, a.ends, about, rough(*first, *second), a=a.fact, b=b.fact)


@error(_KIND)
def killed_but_alive(link: Link) -> Iterator[Violation]:
    """Someone is killed at a time before any of their recorded deaths."""
    if link.fact.predicate != KILLED:
        return
    deaths, when = link.object.dates(*DEATHS), link.fact.window.end or link.fact.window.start
    if when and deaths and all(when.certainly_before(death.date) for death in deaths):
        message = "{killing}, but {death}. Make the two dates agree, or add that death and a `revived`."
        doubtful = rough(when, deaths[0].date)
        yield Violation(message, link.ends, KILLED, doubtful, killing=link.fact, death=deaths[0].fact)


def _apart(dates: Sequence[DatedFact]) -> Iterator[tuple[DatedFact, DatedFact]]:
    pairs = islice(combinations(dates, 2), _MOST_COMPARED)
    return ((a, b) for a, b in pairs if a.date.certainly_before(b.date))


def _overlaps(role: Role, fix: str) -> Iterator[Violation]:
    """Each window is set against one earlier window that it overlaps, so n holders never give n² findings."""
    if role.relation.spec.exclusive not in (role.side, "both"):
        return
    shared = role.relation.spec.shared
    message = "{a} overlaps {b}. " + (f"Unless that is meant, {fix}." if shared else f"{fix.capitalize()}.")
    holding: deque[_Piece] = deque()
    for piece in _pieces_in_order(role.view, role.facts):
        begun, _, window, fact = piece
        while holding and holding[0].ended <= begun:
            holding.popleft()
        for _, _, held, rival in holding:
            partners = rival.other(role.key), fact.other(role.key)
            if held.certainly_overlaps(window) and _are_rivals(role, *partners):
                doubtful = shared or rough(*window, *held)
                yield Violation(message, [role.key, *partners], fact.predicate, doubtful, a=rival, b=fact)
                break
        holding.append(piece)


def _are_rivals(role: Role, a: int, b: int) -> bool:
    entities = role.view.entities
    if a == b or any(map(entities.is_ambiguous, (role.key, a, b))):
        return False
    ontology, shared = role.view.ontology, role.relation.spec.shared
    return not (shared and _of_unlike_scale(ontology, entities[a].type(), entities[b].type()))


def _of_unlike_scale(ontology: Ontology, a: str | None, b: str | None) -> bool:
    """A queen rules while her house does, and whoever is born in a city is born in its kingdom too."""
    if not (a and b and ontology.declares(a) and ontology.declares(b)):
        return False
    roots = {ontology.ancestry(name)[-1] for name in (a, b)}
    if roots == {"Location"}:
        return not (ontology.is_a(a, b) or ontology.is_a(b, a))
    return len(roots) > 1 and roots not in ({"Person", "Creature"}, {"Faction", "Lineage"})


def _pieces_in_order(view: View, facts: Sequence[Fact]) -> list[_Piece]:
    view.entities.load(party for fact in facts for party in view.parties_that_cut(fact))
    pieces = [(piece, fact) for fact in facts for piece in view.pieces(fact)]
    by_order = any(piece.has_moment for piece, _ in pieces)

    def placed(window: Window, fact: Fact) -> _Piece:
        begun, ended = [limit.position for limit in window.inner_limits] if by_order else window.inner
        return _Piece(begun, ended, window, fact)

    return sorted(starmap(placed, pieces), key=lambda piece: piece[:2])
