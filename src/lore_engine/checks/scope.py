"""Which things to study: all of a setting's, or those that some changes have made dirty."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import lru_cache

from lore_engine.checks.rules.anachronisms import CAUSES
from lore_engine.checks.rules.lineage import DESCENTS, PARENT_OF, SPOUSE_OF
from lore_engine.checks.studies import GENDER_KEYS, OF_SPECIES, SPECIES_KEYS
from lore_engine.model.claim import TYPE
from lore_engine.model.limits import Limits
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology
from lore_engine.store.rows import Kind, Touch
from lore_engine.store.survey import Sieve, Survey
from lore_engine.time.date import END
from lore_engine.view.view import View

Ends = tuple[int, int]


@dataclass
class Scope:
    parties: set[int] = field(default_factory=set)
    reshaped: set[int] = field(default_factory=set)
    """Entities whose type, life, gender or species has changed, which bears on every link that they have."""
    pairs: set[Ends] = field(default_factory=set)
    roles: set[tuple[int, str, str]] = field(default_factory=set)
    ends: set[int] | None = None
    """Entities that may have gained their first link, or lost their last. None for all."""
    edges: dict[str, set[Ends] | None] = field(default_factory=dict)
    """For each acyclic relation, its links that have changed. None for all."""
    types: set[str] = field(default_factory=set)
    relations: set[str] = field(default_factory=set)


def everything(view: View, survey: Survey) -> Scope:
    relations = [view.ontology.relation(name)[0] for name in view.relations_in_use()]
    scope = Scope(
        parties=survey.suspect_entities(_days(view, "longest_life", least=True)),
        edges={relation.name: None for relation in relations if relation.spec.acyclic},
        types=survey.types(),
        relations={relation.name for relation in relations},
    )
    _add_pairs(scope, survey.suspect_pairs(_sieve(view, survey.type_sets(None)), None))
    for relation in relations:
        for name in relation.spec.excludes:
            others = survey.edges(view.ontology.relation(name)[0].name)
            if both := set(map(_ordered, others)):
                scope.pairs |= both.intersection(map(_ordered, survey.edges(relation.name)))
        for side, most in _crowded_sides(view, relation.name).items():
            holders = Counter(edge[side == "object"] for edge in survey.edges(relation.name))
            if relation.spec.symmetric:
                holders.update(edge[side != "object"] for edge in survey.edges(relation.name))
            scope.roles.update((key, relation.name, side) for key, count in holders.items() if count > most)
    return scope


def dirtied(view: View, survey: Survey, touches: Collection[Touch]) -> Scope:
    scope, ends = Scope(), set[int]()
    links = {
        (touch.subject, touch.predicate, touch.object) for touch in touches if touch.kind == Kind.RELATION
    }
    for touch in touches:
        if touch.kind != Kind.RELATION:
            scope.parties.add(touch.subject)
            scope.types.update([touch.value] if touch.predicate == TYPE else [])
        shapes = touch.kind in (Kind.IDENTITY, Kind.EXISTENCE) or touch.predicate == OF_SPECIES
        if shapes or snake(touch.predicate) in (*GENDER_KEYS, *SPECIES_KEYS):
            scope.reshaped.add(touch.subject)
    for subject, predicate, target in links:
        ends.update((subject, target))
        scope.relations.add(predicate)
        if view.ontology.relation(predicate)[0].spec.acyclic:
            scope.edges[predicate] = (scope.edges.get(predicate) or set()) | {(subject, target)}
    _add_pairs(scope, ((subject, target) for subject, _, target in links))

    if scope.reshaped:
        # Limits go by a species' name, so renaming one reshapes all who belong to it.
        scope.reshaped |= {subject for subject, _ in survey.onward(OF_SPECIES, scope.reshaped, forward=False)}
        scope.parties |= scope.reshaped
        _add_pairs(
            scope, survey.suspect_pairs(_sieve(view, survey.type_sets(scope.reshaped)), scope.reshaped)
        )
        crowded = frozenset(name for name in view.ontology.relations if _crowded_sides(view, name))
        links.update(survey.links_around(scope.reshaped, crowded))
        excluding = frozenset(
            name for name, relation in view.ontology.relations.items() if relation.spec.excludes
        )
        _add_pairs(scope, ((a, b) for a, _, b in survey.links_around(scope.reshaped, excluding)))
    for subject, predicate, target in links:
        symmetric = view.ontology.relation(predicate)[0].spec.symmetric
        for side in _crowded_sides(view, predicate):
            keys = (subject, target) if symmetric else (target if side == "object" else subject,)
            scope.roles.update((key, predicate, side) for key in keys)
    scope.ends = ends | scope.parties
    return scope


def _add_pairs(scope: Scope, pairs: Iterable[Ends]) -> None:
    scope.pairs.update(map(_ordered, pairs))


def _ordered(pair: Ends) -> Ends:
    return (pair[0], pair[1]) if pair[0] <= pair[1] else (pair[1], pair[0])


def _crowded_sides(view: View, predicate: str) -> dict[str, int]:
    """The ends of a relation at which an entity can have too many partners, and how many is surely fine."""
    spec = view.ontology.relation(predicate)[0].spec
    sides = {side: 1 for side in ("subject", "object") if spec.exclusive in (side, "both")}
    if spec.symmetric and sides:
        return {min(sides): 1}
    if predicate == PARENT_OF:
        return {"object": min(_limits(view, "most_parents"), default=END)} | sides
    return sides


def _limits(view: View, name: str) -> list[int]:
    every: list[Limits] = view.remembered("limits", view.config.spec.checks.all_limits)
    return [limit for limits in every if (limit := getattr(limits, name)) is not None]


def _days(view: View, name: str, least: bool) -> int:
    """A limit in days, erring so as to let through whatever any species' limit could catch."""
    shortest = view.calendar.shortest_year
    if least:
        return (min(_limits(view, name)) - 1) * shortest
    return (max(_limits(view, name)) + 1) * (shortest + len(view.calendar.spec.leap_days) + 1)


@lru_cache(maxsize=1024)
def _misfits(ontology: Ontology, types: str) -> tuple[list[str], list[str]]:
    """The relations that an entity of these types cannot be the subject of, and the object of."""
    names, relations = types.split("|"), ontology.relations.values()
    return (
        [
            f"{relation.name} {types}"
            for relation in relations
            if not ontology.fits(names, relation.spec.subjects)
        ],
        [
            f"{relation.name} {types}"
            for relation in relations
            if not ontology.fits(names, relation.spec.objects)
        ],
    )


def _sieve(view: View, type_sets: Iterable[str]) -> Sieve:
    ontology = view.ontology
    misfits = [_misfits(ontology, types) for types in type_sets if types]
    deeds = {name for name, relation in ontology.relations.items() if relation.spec.deed}
    return Sieve(
        frozenset(word for subjects, _ in misfits for word in subjects),
        frozenset(word for _, objects in misfits for word in objects),
        *ontology.needing_existence,
        always=frozenset({"KILLED", *CAUSES, *deeds}),
        descents=frozenset(DESCENTS),
        youngest_parent=_days(view, "youngest_parent", least=False),
        oldest_parent=min(_days(view, name, least=True) for name in ("oldest_mother", "oldest_father")),
        marriages=frozenset({SPOUSE_OF}),
        youngest_spouse=_days(view, "youngest_spouse", least=False),
    )
