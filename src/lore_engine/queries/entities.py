"""Finding entities by name, type, place and property, and summarising what a setting holds."""

from collections.abc import Mapping, Sequence
from itertools import chain

from lore_engine.model.claim import TYPE
from lore_engine.model.kin import FEMALE, MALE
from lore_engine.model.names import slug, snake, unknown
from lore_engine.model.ontology import Relation
from lore_engine.model.problem import UnknownNameError
from lore_engine.model.status import ENDINGS, STATUS, statuses_in
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page, as_text
from lore_engine.queries.status import exists, with_status
from lore_engine.queries.story.scenes import describe_stories
from lore_engine.time.date import UNKNOWN, Date
from lore_engine.time.window import Verdict
from lore_engine.view import kin_facts
from lore_engine.view.fact import Fact
from lore_engine.view.family import GENDER_KEYS, Family, gender_named, implied_genders
from lore_engine.view.lasting import Among, replaced
from lore_engine.view.view import View

Typed = dict[str, dict[int, list[Fact]]]

_MOST_WORDS = 200


def lookup(view: View, query: str, type_name: str | None, page: Page) -> Json:
    among = of_type(view, type_name, None) if type_name else None
    exact = [entity for entity in view.entities.matching(query) if among is None or entity.key in among]
    found = {entity.key: entity for entity in (*exact, *view.entities.similar(query, among))}
    return page.finish({"matches": page.take(found.values(), lambda chosen: list(map(render.brief, chosen)))})


def find_entities(
    view: View,
    type_name: str | None,
    within: str | None,
    where: Mapping[str, Sequence[str]],
    at: Date | None,
    page: Page,
) -> Json:
    def found() -> list[int]:
        ids = view.entities.directory().ids
        keys = set(ids)
        if type_name:
            keys &= of_type(view, type_name, at)
        if within:
            keys &= inside(view, view.entities.asked(within).key, at)
        for key, wanted in where.items():
            keys &= _having(view, key, wanted, at)
        if at and not _asks_for_the_ended(where):
            known = view.entities.load(keys)
            keys = {key for key in keys if exists(view, known[key], at) is not False}
        return sorted(keys, key=ids.__getitem__)

    def rendered(chosen: Sequence[int]) -> list[Json]:
        known = view.entities.load(chosen)
        return [
            render.brief(known[key], at) | ({"exists": exists(view, known[key], at)} if at else {})
            for key in chosen
        ]

    keys = view.cached(("entities", type_name, within, as_text(where), at), found)
    return page.finish({"entities": page.take(keys, rendered), "total": len(keys)})


def _asks_for_the_ended(where: Mapping[str, Sequence[str]]) -> bool:
    wanted = (text for key, texts in where.items() if snake(key) == STATUS for text in texts)
    return any(ENDINGS.keys() & statuses_in(text) for text in wanted)


def types_in_use(view: View) -> Typed:
    """Returns, for each type in order, the entities that are said to have it, with the facts that say so."""

    def read(among: Among) -> Typed:
        typed: Typed = {}
        for fact in view.values_of(TYPE, among):
            typed.setdefault(fact.value, {}).setdefault(fact.subject, []).append(fact)
        return dict(sorted(typed.items()))

    def follow(earlier: Typed, touched: set[int]) -> Typed:
        fresh = read(touched)
        names = sorted(earlier.keys() | fresh.keys())
        typed = ((name, replaced(earlier.get(name, {}), touched, fresh.get(name, {}))) for name in names)
        return {name: bearers for name, bearers in typed if bearers}

    return view.cached_with_lives("types", lambda: read(None), follow)


def of_type(view: View, wanted: str, at: Date | None) -> set[int]:
    """Returns the keys of the entities of a type or its subtypes."""
    in_use = types_in_use(view)
    kinds = [bearers for name, bearers in in_use.items() if view.ontology.is_a(name, wanted)]
    if not kinds and not view.ontology.declares(wanted):
        raise UnknownNameError(unknown("type", wanted, in_use or view.ontology.types))
    if at is None:
        return set().union(*kinds)
    return {fact.subject for bearers in kinds for fact in chain(*bearers.values()) if _holds(fact, at)}


def inside(view: View, place: int, at: Date | None) -> set[int]:
    """Returns the keys of everything in a place, or in the places within it."""
    containing = [relation for relation in view.ontology.relations.values() if relation.spec.inside]
    found, frontier = {place}, {place}
    while frontier:
        frontier = {fact.subject for fact in view.links_to(frontier, containing, at)} - found
        found |= frontier
    return found - {place}


def _having(view: View, key: str, choices: Sequence[str], at: Date | None) -> set[int]:
    """Returns the entities with a property of any of these values, or a relation to any of these names."""
    if snake(key) == STATUS and any(map(statuses_in, choices)):
        return with_status(view, choices, at)
    relation, inverse = view.ontology.relation(key)
    is_relation = relation.declared or relation.name in view.relations_in_use()
    properties = [name for name in view.properties_in_use() if snake(name) == snake(key)]
    # Capitals tell the relation FOUNDED from the date `founded`.
    if is_relation and (key.isupper() or not properties):
        return {partner for name in choices for partner in _partners(view, relation, inverse, name, at)}
    called = _called(view, choices) if snake(key) in GENDER_KEYS else set()
    if not (properties or called or (snake(key) in GENDER_KEYS and _called(view, (MALE, FEMALE)))):
        known = [*view.properties_in_use(), *view.relations_in_use()]
        raise UnknownNameError(unknown("property", key, known))
    return called | {
        fact.subject
        for name in properties
        for fact in view.values_of(name)
        if any(_equals(view, fact, choice) for choice in choices) and _holds(fact, at)
    }


def _partners(view: View, relation: Relation, inverse: bool, name: str, at: Date | None) -> set[int]:
    other = view.entities.asked(name).key
    subject, target = (other, None) if inverse else (None, other)
    return {fact.other(other) for fact in kin_facts.links(view, subject, relation, target, at)}


def _called(view: View, choices: Sequence[str]) -> set[int]:
    """Returns those with no stated gender, whom a word such as `mother` gives one of these."""
    wanted = set(map(gender_named, choices)) - {""}
    people = {person for person, _ in implied_genders(kin_facts.all_kin_links(view))} if wanted else set()
    family = Family(view)
    family.tree.load(people)
    family.load_genders(people)
    return {person for person in people if not family.stated(person) and family.gender(person) in wanted}


def _equals(view: View, fact: Fact, text: str) -> bool:
    if fact.is_existence:
        # `died: unknown` is a value to look for, though no time to ask about.
        if text == UNKNOWN.label:
            return slug(fact.value) == slug(text)
        return fact.window.verdict(view.date(text)) is Verdict.YES
    if isinstance(render.typed(text), str):
        return slug(fact.value) == slug(text)
    return fact.value.lower() == text  # A slug would lose the sign of a number.


def _holds(fact: Fact, at: Date | None) -> bool:
    return fact.is_existence or fact.may_hold(at)


def describe(view: View) -> Json:
    """Returns a setting's calendar, types, templates and relations, for someone about to query it."""
    templates = [_template(view, name) for name in sorted(view.config.own_templates)]
    return {
        "id": view.setting.id,
        "name": view.setting.name,
        "default": view.setting.id == view.config.setting().id,
        **view.calendar.describe(),
        **describe_stories(view),
        "types": list(types_in_use(view))[:_MOST_WORDS],
        **({"templates": templates} if templates else {}),
        "relations": view.relations_in_use()[:_MOST_WORDS],
    }


def _template(view: View, name: str) -> Json:
    template = view.config.templates[name]
    hints = template.hints[:3] if len(view.config.own_templates) <= 20 else []
    return {
        "id": name,
        "type": template.type,
        "description": render.clipped(template.description, 160),
        "hints": [render.clipped(hint, 200) for hint in hints],
    }
