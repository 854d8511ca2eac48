"""What an answer says when it has found nothing.

All of it is read through the asker's view, so a hidden thing reads exactly as one that was never written.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import islice
from typing import NamedTuple

from lore_engine.model.claim import IDENTITY, RESERVED_PREFIX
from lore_engine.model.names import snake
from lore_engine.queries import render
from lore_engine.queries.backlinks import backlinks
from lore_engine.queries.entities import types_in_use
from lore_engine.queries.paging import Json
from lore_engine.view.entity import Entity
from lore_engine.view.passages import passages_of
from lore_engine.view.view import View

_SEARCH = "`search_lore` searches the text, which may say more."
_LONGEST_VALUE = 60
_MOST_LINKS = 500
_MOST_WORDS = 30


class IfEmpty(NamedTuple):
    """How one tool explains having found nothing."""

    keys: Sequence[str]
    """The keys of its result that hold what it finds."""
    missing: str
    """What there is none of, as in `No image is recorded`."""
    about: Sequence[str] = ()
    """Its arguments that name entities."""
    advice: str = _SEARCH
    more: Callable[[View, Json], Json] | None = None
    """Returns what else is recorded, given the call's arguments."""

    def explained(self, view: View, given: Json, result: Json) -> Json:
        """Adds to an empty result a `note`, and what is `recorded` of the entities that were asked about."""
        is_unknown_name = result.get("found") is False and "suggestions" in result  # That says it all.
        if is_unknown_name or any(map(result.get, self.keys)):
            return result
        names = dict.fromkeys(filter(None, map(given.get, self.about)))
        known = map(view.entities.as_known, names)
        recorded = [_recorded(view, entity) for name in known for entity in view.entities.matching(name)[:1]]
        advice = self.advice
        if texts := " and ".join(one["name"] for one in recorded if one["passages"] or one["mentioned_in"]):
            advice = f"The text may say more: `entity_context` gives that on {texts}, and `search_lore` searches it."
        opening = result.get("note") or f"No {self.missing} is recorded."
        said = {"note": " ".join([opening, *map(_in_words, recorded), advice])}
        more = self.more(view, given) if self.more else {}
        return result | said | ({"recorded": recorded} if recorded else {}) | more


def relations_in_use(view: View, given: Json) -> Json:
    """Lists the world's relations, for a question that names no entity whose own could be listed."""
    return {} if given["subject"] or given["object"] else {"relations": view.relations_in_use()[:_MOST_WORDS]}


def types_and_values(view: View, given: Json) -> Json:
    """Lists the types in use, and the values of the properties that were asked for."""
    wanted = set(map(snake, given["where"] or ()))
    values = {
        name: sorted({render.clipped(fact.value, _LONGEST_VALUE) for fact in view.values_of(name)})[
            :_MOST_WORDS
        ]
        for name in (view.properties_in_use() if wanted else ())
        if snake(name) in wanted
    }
    return {"types": list(types_in_use(view))[:_MOST_WORDS]} | ({"values": values} if values else {})


def _recorded(view: View, entity: Entity) -> Json:
    links = islice(view.links_of(entity.key), _MOST_LINKS)
    relations = Counter(
        fact.predicate
        if fact.subject == entity.key
        else (view.ontology.relation(fact.predicate)[0].spec.inverse or fact.predicate).upper()
        for fact in links
    )
    keys = {fact.predicate for fact in view.values([entity.key])}.difference(IDENTITY)
    return render.brief(entity) | {
        "relations": sorted(relations, key=lambda name: (-relations[name], name))[:_MOST_WORDS],
        "properties": sorted(key for key in keys if not key.startswith(RESERVED_PREFIX))[:_MOST_WORDS],
        "passages": len(passages_of(view, [entity.key])),
        "mentioned_in": len(backlinks(view, entity, None)),
    }


def _in_words(recorded: Json) -> str:
    if relations := recorded["relations"]:
        return f"{recorded['name']} has facts of {', '.join(relations[:5])}."
    return f"{recorded['name']} has no relations."
