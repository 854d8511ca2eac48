"""Chooses what to check: everything that could break a rule, or only what a change affects."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, pairwise
from operator import itemgetter

from lore_engine.checks import kin_scope, story_scope
from lore_engine.checks.geography import containing
from lore_engine.checks.rules.anachronisms import CAUSES
from lore_engine.checks.rules.contradictions import KILLED
from lore_engine.checks.rules.lineage import DESCENTS, PARENT_OF, SPOUSE_OF
from lore_engine.checks.subjects import OF_SPECIES, SPECIES_KEYS
from lore_engine.model.claim import ALIAS, NAME, SCENE, TIER, TYPE
from lore_engine.model.config import Config
from lore_engine.model.config_sections import Limits
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology, Relation
from lore_engine.store.rows import Kind, Touch
from lore_engine.store.scan.rules import RuleScan
from lore_engine.store.scan.scenes import key_of_file
from lore_engine.store.scan.suspect_links import LinkFilter
from lore_engine.story.routes import ROUTE_TO
from lore_engine.time.date import BEGINNING, END
from lore_engine.view.family import GENDER_KEYS
from lore_engine.view.passages import names_in
from lore_engine.view.story.chronology import AGE, EVENT_DATES
from lore_engine.view.view import View

Ends = tuple[int, int]
RolePlace = tuple[int, str, str]
"""An entity, a relation, and the side of it that the entity is on."""
_TRAITS = (*GENDER_KEYS, *SPECIES_KEYS)


def _link_filter(view: View, type_sets: Iterable[str], in_use: Iterable[str] | None = None) -> LinkFilter:
    """Builds the filter by which SQL finds links that may break a rule. Unused relations are left out, for speed."""
    ontology = view.ontology
    names = frozenset(ontology.relations if in_use is None else in_use)
    misfits = {types: _misfits(ontology, types) for types in type_sets if types}
    subjects, objects = (
        frozenset(name + types for types, sides in misfits.items() for name in sides[end] & names)
        for end in (0, 1)
    )
    deeds = {name for name, relation in ontology.relations.items() if relation.spec.deed}
    needing_subject, needing_object = ontology.needing_existence
    return LinkFilter(
        subjects,
        objects,
        needing_subject & names,
        needing_object & names,
        always=names & {KILLED, ROUTE_TO, *CAUSES, *deeds},
        descents=names.intersection(DESCENTS),
        youngest_parent=_limit_in_days(view, "youngest_parent", least=False),
        oldest_parent=min(
            _limit_in_days(view, name, least=True) for name in ("oldest_mother", "oldest_father")
        ),
        marriages=names & {SPOUSE_OF},
        youngest_spouse=_limit_in_days(view, "youngest_spouse", least=False),
    )


def _every_limit(view: View, name: str) -> list[int]:
    """Returns a limit's value for each species that has it."""
    return [limit for limits in _all_limits(view.config) if (limit := getattr(limits, name)) is not None]


@lru_cache(maxsize=4)
def _all_limits(config: Config) -> list[Limits]:
    return config.spec.checks.all_limits()


def _limit_in_days(view: View, name: str, least: bool) -> int:
    """Returns the least or greatest of a limit across species, in days, rounded so that no case is missed."""
    shortest = view.calendar.shortest_year
    if least:
        return (min(_every_limit(view, name)) - 1) * shortest
    return (max(_every_limit(view, name)) + 1) * (shortest + len(view.calendar.spec.leap_days) + 1)


@lru_cache(maxsize=1024)
def _misfits(ontology: Ontology, types: str) -> tuple[set[str], set[str]]:
    """Returns the relations that an entity of these types cannot be the subject of, and the object of."""
    own, relations = types.split("|"), ontology.relations.values()
    return (
        {relation.name for relation in relations if not ontology.fits(own, relation.spec.subjects)},
        {relation.name for relation in relations if not ontology.fits(own, relation.spec.objects)},
    )


@dataclass
class Scope:
    """What to check: entities, linked pairs, roles (one entity's facts of one relation), and undeclared names."""

    parties: set[int] = field(default_factory=set)
    reshaped: set[int] = field(default_factory=set)
    """Entities whose type, life, gender or species has changed, which bears on every link that they have."""
    pairs: set[Ends] = field(default_factory=set)
    roles: set[RolePlace] = field(default_factory=set)
    relatives: set[int] = field(default_factory=set)
    """Those whose kin are to be checked."""
    ends: set[int] | None = None
    """Entities that may have gained their first link, or lost their last. None for all."""
    edges: dict[str, set[Ends] | None] = field(default_factory=dict)
    """For each acyclic relation, its links that have changed. None for all."""
    types: set[str] = field(default_factory=set)
    relations: set[str] = field(default_factory=set)
    subjects: set[int] | None = None
    """The subjects of the claims that have changed. None for all."""
    story: bool = False
    """Whether to check who is in which scene."""

    @property
    def is_whole(self) -> bool:
        return self.subjects is None


def everything(view: View, scan: RuleScan) -> Scope:
    """Returns the scope of a full check, narrowed in SQL to what might break a rule."""
    relations = [view.ontology.relation(name)[0] for name in view.relations_in_use()]
    scope = Scope(
        parties=scan.suspect_entities(_limit_in_days(view, "longest_life", least=True), _respelled(scan)),
        edges={relation.name: None for relation in relations if relation.spec.acyclic},
        relatives=kin_scope.suspects(view, scan),
        types=scan.types(),
        relations={relation.name for relation in relations},
        story=view.story.exists,
    )
    _add_pairs(scope, scan.suspect_pairs(_link_filter(view, scan.type_sets(None), scope.relations), None))
    _add_pairs(scope, story_scope.suspect_pairs(view, scan, None))
    scope.parties.update(view.story.chronology.entities if view.story.exists else ())
    for relation in relations:
        scope.pairs |= _pairs_at_odds(view, scan, relation)
        scope.roles.update(_crowded_roles(view, scan, relation))
    tiers = (fact for name in scan.predicates() if snake(name) == TIER for fact in view.values_of(name))
    scope.parties.update(fact.subject for fact in tiers if fact.value not in view.config.tiers)
    if scan.secrets.any_secret():
        _add_pairs(scope, scan.secrets.told_both_ways(None))
        scope.parties |= scan.secrets.with_secret_values()
        scope.parties.update(key for key, name in scan.secrets.secret_names() if view.public_names_with(name))
    return scope


def affected_by(view: View, scan: RuleScan, touches: Collection[Touch]) -> Scope:
    """Returns the scope that some changed claims affect."""
    links = {(one.subject, one.predicate, one.object) for one in touches if one.kind == Kind.RELATION}
    values = [touch for touch in touches if touch.kind != Kind.RELATION]
    scope = Scope(
        parties={touch.subject for touch in values},
        reshaped={touch.subject for touch in touches if _reshapes(touch)},
        pairs={_ordered((subject, target)) for subject, _, target in links},
        types={touch.value for touch in values if touch.predicate == TYPE},
        relations={predicate for _, predicate, _ in links},
        subjects={touch.subject for touch in touches},
        story=_bears_on_scenes(view, touches),
    )
    files = (key_of_file(one.setting, one.value) for one in values if one.predicate == SCENE)
    scope.ends = scope.parties.union(*scope.pairs, files)
    if scope.story or (view.story.exists and any(one.kind == Kind.PASSAGE for one in values)):
        scope.ends.update(scan.every_unlinked())  # Any may have entered a scene, or left its last.
    for name in scope.relations:
        if view.ontology.relation(name)[0].spec.acyclic:
            scope.edges[name] = {
                (subject, target) for subject, predicate, target in links if predicate == name
            }
    _add_roles(view, scope, links)
    if scope.reshaped:
        _spread(view, scan, scope)
    _add_kin(view, scan, scope, links)
    if (values or scope.reshaped) and scan.secrets.any_secret():
        _add_pairs(scope, scan.secrets.told_both_ways(scope.reshaped))
        scope.parties |= _named_in(view, values, scope.reshaped)
    return scope


def _add_kin(view: View, scan: RuleScan, scope: Scope, links: Iterable[tuple[int, str, int]]) -> None:
    kin = {end for a, name, b in links if view.ontology.relation(name)[0].kinship for end in (a, b)}
    if kin:  # A word such as `wife` gives a gender, on which the limits of a parent depend.
        _add_pairs(scope, scan.suspect_pairs(_link_filter(view, (), [PARENT_OF]), kin))
        _add_pairs(scope, story_scope.suspect_pairs(view, scan, kin))
    if kin or scope.reshaped:
        scope.relatives = kin_scope.affected(view, scan, kin | scope.reshaped)


def _bears_on_scenes(view: View, touches: Collection[Touch]) -> bool:
    """Whether some changes may alter when a scene is, who is in it, or where else they are."""
    if any(touch.kind == Kind.SCENE for touch in touches):
        return True
    if not view.story.exists:
        return False
    placing = {ROUTE_TO, *(relation.name for relation in containing(view.ontology))}
    return any(
        touch.kind in (Kind.IDENTITY, Kind.EXISTENCE)
        or touch.predicate in placing
        or snake(touch.predicate) in (AGE, *EVENT_DATES)
        for touch in touches
    )


def _named_in(view: View, changed: Iterable[Touch], reshaped: Collection[int]) -> set[int]:
    """Returns whoever is named within a name that has changed, or whose bearer may have become secret or public."""
    texts = {touch.value for touch in changed if touch.predicate in (NAME, ALIAS)}
    texts.update(fact.value for fact in view.values(reshaped) if fact.predicate in (NAME, ALIAS))
    return view.entities.candidates({name for text in texts for name in names_in(text)})


def _reshapes(touch: Touch) -> bool:
    if touch.kind == Kind.RELATION:
        return touch.predicate == OF_SPECIES
    return touch.kind in (Kind.IDENTITY, Kind.EXISTENCE) or snake(touch.predicate) in _TRAITS


def _spread(view: View, scan: RuleScan, scope: Scope) -> None:
    """Adds the links of the reshaped entities, as far as a rule could now object to them."""
    # Limits go by a species' name, so renaming one reshapes all who belong to it.
    scope.reshaped |= {subject for subject, _ in scan.onward(OF_SPECIES, scope.reshaped, forward=False)}
    scope.parties |= scope.reshaped
    _add_pairs(scope, scan.suspect_pairs(_link_filter(view, scan.type_sets(scope.reshaped)), scope.reshaped))
    _add_pairs(scope, story_scope.suspect_pairs(view, scan, scope.reshaped))
    excluding, crowded = _watched(view.ontology)
    links = set(scan.links_around(scope.reshaped, excluding | crowded))
    _add_pairs(scope, ((subject, target) for subject, predicate, target in links if predicate in excluding))
    _add_roles(view, scope, links)


@lru_cache(maxsize=16)
def _watched(ontology: Ontology) -> tuple[frozenset[str], frozenset[str]]:
    """Returns the relations that exclude others, and those that limit how many partners an entity has."""
    specs = {name: relation.spec for name, relation in ontology.relations.items()}
    return (
        frozenset(name for name, spec in specs.items() if spec.excludes),
        frozenset(name for name, spec in specs.items() if spec.exclusive != "neither")
        | {PARENT_OF, SPOUSE_OF},
    )


def _respelled(scan: RuleScan) -> list[str]:
    """Returns the keys that are written in more than one way, such as `Eye Colour` and `eye_colour`."""
    meanings = {written: snake(written) for written in scan.predicates()}
    spellings = Counter(meanings.values())
    return [written for written, meaning in meanings.items() if spellings[meaning] > 1]


def _pairs_at_odds(view: View, scan: RuleScan, relation: Relation) -> set[Ends]:
    """Returns the pairs that have both this relation and one that it excludes, at any times."""
    excluded = (view.ontology.relation(name)[0].name for name in relation.spec.excludes)
    others = {_ordered(edge) for name in excluded for edge in scan.edges(name)}
    return others.intersection(map(_ordered, scan.edges(relation.name))) if others else others


def _crowded_roles(view: View, scan: RuleScan, relation: Relation) -> Iterator[RolePlace]:
    for side, most in _crowded_sides(view, relation).items():
        # Holders clash only if they overlap, which days can tell where there are no moments.
        if relation.name not in (PARENT_OF, SPOUSE_OF) and not view.story.exists:
            overlapping = _with_overlaps(scan.spans(relation.name), _ends_at(relation, side))
            yield from ((key, relation.name, side) for key in overlapping)
            continue
        edges = scan.edges(relation.name)
        partners = Counter(
            chain.from_iterable(map(itemgetter(end), edges) for end in _ends_at(relation, side))
        )
        yield from ((key, relation.name, side) for key, count in partners.items() if count > most)


def _with_overlaps(spans: Iterable[tuple[int, ...]], ends: Iterable[int]) -> set[int]:
    """Returns the entities, at some ends of these links, that have two of which neither is surely over first."""
    held = []
    for *parties, first, begun, ended, last in spans:
        # An open end is cut to a life, which may bring the other end to any of its days.
        is_open = begun == BEGINNING or ended == END
        days = (first, last) if is_open else (min(begun, last), max(ended, first))
        held += [(parties[end], *days) for end in ends]
    held.sort()
    return {key for (key, _, ended), (other, begun, _) in pairwise(held) if key == other and begun < ended}


def _add_roles(view: View, scope: Scope, links: Iterable[tuple[int, str, int]]) -> None:
    for subject, predicate, target in links:
        relation = view.ontology.relation(predicate)[0]
        for side in _crowded_sides(view, relation):
            scope.roles.update(((subject, target)[end], predicate, side) for end in _ends_at(relation, side))


def _ends_at(relation: Relation, side: str) -> tuple[int, ...]:
    """Returns the positions in an edge at which a side of the relation is found."""
    return (0, 1) if relation.spec.symmetric else (int(side == "object"),)


def _add_pairs(scope: Scope, pairs: Iterable[Ends]) -> None:
    scope.pairs.update(map(_ordered, pairs))


def _ordered(pair: Ends) -> Ends:
    return (pair[0], pair[1]) if pair[0] <= pair[1] else (pair[1], pair[0])


def _crowded_sides(view: View, relation: Relation) -> dict[str, int]:
    """Returns the sides of a relation that limit an entity's partners, each with a count that is surely fine."""
    sides = {side: 1 for side in ("subject", "object") if relation.spec.exclusive in (side, "both")}
    if relation.spec.symmetric and sides:
        return {"subject" if "subject" in sides else "object": 1}
    if relation.name == SPOUSE_OF:
        return {"subject": 1}
    if relation.name == PARENT_OF:
        sides["object"] = min(sides.get("object", END), *_every_limit(view, "most_parents"))
    return sides
