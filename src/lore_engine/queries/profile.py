"""The `entity_context` and `state_at` queries: everything about one entity."""

from collections.abc import Sequence
from itertools import chain, groupby
from typing import Any

from lore_engine.model.claim import ALIAS, ID, IDENTITY, NAME, OBSERVATION
from lore_engine.model.names import snake
from lore_engine.queries import backlinks, render
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.render import rendered
from lore_engine.queries.status import exists
from lore_engine.queries.story.sessions import text_of_session
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.family import GENDER_KEYS, implied_gender
from lore_engine.view.passages import passages_of
from lore_engine.view.view import View

_MOST_ALIASES = 30
"""Cap: Aliases that `entity_context` lists."""
_MOST_MENTIONS = 20
"""Cap: Items of `mentioned_in` on one page, lest they crowd out the rest. `mentioned_in_total` counts all."""


def entity_context(view: View, name: str, at: Date | None, page: Page, itemize: bool) -> Json:
    entity = view.entities.meant(name)
    if entity is None:
        return {"found": False, "suggestions": view.entities.suggestions(name)}
    return page.finish({"found": True} | _profile(view, entity, at, page, itemize, with_mentions=True))


def state_at(view: View, name: str, at: Date, page: Page) -> Json:
    return page.finish(_profile(view, view.entities.asked(name), at, page))


def _profile(
    view: View,
    entity: Entity,
    at: Date | None,
    page: Page,
    itemize: bool = False,
    with_mentions: bool = False,
) -> Json:
    values = view.values([entity.key])
    definitions = view.sources([fact for fact in values if fact.predicate == ID])
    implied = implied_properties(view, entity, values)
    if at:
        values = [fact for fact in values if fact.is_existence or fact.may_hold(at)]
    properties = [fact for fact in values if fact.predicate not in (*IDENTITY, OBSERVATION)]
    observations = [fact for fact in values if fact.predicate == OBSERVATION]
    aliases = dict.fromkeys(fact.value for fact in values if fact.predicate in (NAME, ALIAS))
    aliases.pop(entity.name(at), None)

    profile = render.brief(entity, at) | {
        "aliases": [render.clipped(alias, 80) for alias in aliases][:_MOST_ALIASES]
    }
    if not entity.defined:
        profile["note"] = "It is referred to, but not defined."
    if at:
        profile |= {"at_time": at.label, "exists": exists(view, entity, at)} | _ages(view, entity, at)
    if profile.get("exists") is False:
        profile["note"] = "It was not alive or in existence then. No date rules out what follows."
    shown = page.take(properties, lambda facts: [_property(fact) for fact in facts], 0.3, limited=False)
    profile["properties"] = _gathered(shown) | implied
    profile["observations"] = page.take(
        observations, lambda facts: [render.clipped(fact.value) for fact in facts], 0.4
    )
    itemized = (fact for fact in values if (fact.predicate != ID if itemize else _has_details(fact)))
    if items := page.take(itemized, lambda facts: dated_values(view, facts, at), 0.6 if itemize else 0.3):
        profile["values" if itemize else "dated"] = items
    own = (*passages_of(view, [entity.key]), *text_of_session(view, entity))
    texts = (fact for fact in own if fact.may_hold(at))
    if read := page.take(texts, lambda facts: _passages(view, facts, itemize), 0.6):
        profile["passages"] = read
    mentions = backlinks.backlinks(view, entity, at) if with_mentions else []
    shown = page.take(
        mentions, lambda links: backlinks.rendered(view, entity, links[:_MOST_MENTIONS], at), 0.3
    )
    if mentions:
        profile |= {"mentioned_in": shown, "mentioned_in_total": len(mentions)}
    facts = page.take(
        view.links_of(entity.key, at=at), lambda facts: render.facts(view, facts, at, entity.key)
    )
    profile["facts"] = _tidied(facts)
    profile["sources"] = render.cited(chain.from_iterable(definitions))
    return profile


def implied_properties(view: View, entity: Entity, values: Sequence[Fact]) -> Json:
    """Returns the gender that a word such as `mother` gives someone who has none stated."""
    may_have_kin = view.ontology.fits(entity.known_as.types, ("Person", "Creature"))
    if not may_have_kin or any(snake(fact.predicate) in GENDER_KEYS for fact in values):
        return {}
    return {"gender": gender} if (gender := implied_gender(view, entity.key)) else {}


def age(view: View, entity: Entity, at: Date) -> int | None:
    """Returns someone's age in whole years, if it is known."""
    years: int | None = _ages(view, entity, at)["age"]
    return years


def _ages(view: View, entity: Entity, at: Date) -> Json:
    if exists(view, entity, at) is False:
        return {"age": None}
    if entity.born and not (entity.born.moment or at.moment or entity.born.is_unknown):
        years = view.calendar.years_between(entity.born, at)
        return {"age": None if years is None or years < 0 else years}
    least, most = view.story.age(entity, at)
    if least == most or (not least and most is None) or (most or 0) < 0:
        return {"age": least if least == most else None}
    return {"age": None, "age_between": [least, most]}


def dated_values(view: View, facts: Sequence[Fact], at: Date | None) -> list[Json]:
    return [
        {"id": id_of(view, fact), "property": fact.predicate, "value": render.value_of(fact)}
        | render.validity(view, fact, citations, None if fact.is_existence else at)
        for fact, citations in zip(facts, view.sources(facts), strict=True)
    ]


def _passages(view: View, facts: Sequence[Fact], itemize: bool) -> list[Json]:
    ids = ({"id": id_of(view, fact)} if itemize else {} for fact in facts)
    return [own | passage for own, passage in zip(ids, rendered(view, facts), strict=True)]


def _has_details(fact: Fact) -> bool:
    """Whether `properties` alone would leave out something that is known about a value."""
    if any(fact.window) and not fact.is_existence:
        return True
    return not fact.is_plain and (bool(fact.qualifiers) or fact.confidence < 1)


def _property(fact: Fact) -> tuple[str, Any, bool]:
    value = fact.window.start.label if fact.is_existence and fact.window.start else render.value_of(fact)
    return fact.predicate, value, fact.listed


def _gathered(properties: Sequence[tuple[str, Any, bool]]) -> Json:
    """Groups values by key. A key with several values, or one written as a list, gives a list."""
    values: dict[str, list[Any]] = {}
    for key, value, _ in properties:
        if value not in values.setdefault(key, []):
            values[key].append(value)
    lists = {key for key, _, listed in properties if listed}
    return {key: found if len(found) > 1 or key in lists else found[0] for key, found in values.items()}


def _tidied(facts: list[Json]) -> list[Json]:
    """Sorts facts that begin together by their words, as the store's order means nothing to a reader."""
    return [
        fact
        for _, together in groupby(facts, lambda fact: fact["valid_from"])
        for fact in sorted(together, key=lambda fact: (fact["relation"], fact["subject"], fact["object"]))
    ]
