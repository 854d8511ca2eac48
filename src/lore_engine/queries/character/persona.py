"""Who a character is and how they speak, which every brief begins with."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from lore_engine.model.claim import OBSERVATION
from lore_engine.model.names import split_key
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.queries.profile import age
from lore_engine.queries.status import exists
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passage, passages_of
from lore_engine.view.secrecy.access import MEMBER_OF
from lore_engine.view.view import View

_MOST_PROPERTIES = 8
_MOST_FACTIONS = 10
_LONGEST_VALUE = 200
_LONGEST_TEXT = 700
_SPEECH = re.compile(
    r"\b(voice|speech|speaks|speaking|talks|accent|dialect|dialogue|diction|catch ?phrases?|quotes?|sayings?)\b",
    re.IGNORECASE,
)
_MANNER = re.compile(
    r"\b(manner(ism)?s?|personality|demeanou?r|quirks?|role[- ]?play(ing)?|rp|portray\w*|playing|how to play)\b",
    re.IGNORECASE,
)
_DESCRIBING = re.compile(r"\b(overview|summary|description|about|bio\w*|intro\w*|who)\b", re.IGNORECASE)
_LABELLED = re.compile(r"^\W*([\w -]{2,30}?)\W*[:|]+ *(\w.*|[\"“'].*)$", re.MULTILINE)


def persona(view: View, npc: Entity) -> Json:
    now = view.calendar.now
    memberships = islice(view.links(npc.key, view.ontology.relations[MEMBER_OF], at=now), _MOST_FACTIONS)
    values = [fact for fact in view.values([npc.key]) if fact.may_hold(now)]
    texts = [fact for fact in passages_of(view, [npc.key]) if fact.may_hold(now)] if view.prose.any() else []
    properties = islice((fact for fact in values if fact.is_property), _MOST_PROPERTIES)
    voice = dict.fromkeys(text for words in (_SPEECH, _MANNER) for text in _under(words, values, texts))
    opening = (fact.value for fact in texts if not passage(fact).headings and len(fact.value.split()) > 2)
    others = (fact.value for fact in (*texts, *values) if fact.is_passage or fact.predicate == OBSERVATION)
    description = dict.fromkeys([*opening, *_under(_DESCRIBING, values, texts)]) or islice(others, 2)
    return (
        sketch(view, npc)
        | ({"at_time": now.label, "age": age(view, npc, now)} if now else {})
        | {
            "description": _joined([text for text in description if text not in voice]),
            "voice": _joined(list(voice)),
            "properties": {
                fact.predicate: render.typed(render.clipped(fact.value, _LONGEST_VALUE))
                for fact in properties
            },
            "factions": list(dict.fromkeys(view.entities[fact.object].name(now) for fact in memberships)),
        }
    )


def sketch(view: View, entity: Entity) -> Json:
    now = view.calendar.now
    return render.brief(entity, now) | (
        {"exists": False} if now and exists(view, entity, now) is False else {}
    )


def _under(words: re.Pattern[str], values: Sequence[Fact], texts: Sequence[Fact]) -> Iterator[str]:
    """Yields what stands under a key, a heading or a line's label that has one of some words."""
    yield from (fact.value for fact in values if fact.is_property and words.search(split_key(fact.predicate)))
    for fact in texts:
        if any(map(words.search, passage(fact).headings)):
            yield fact.value
        else:
            yield from (text for label, text in _LABELLED.findall(fact.value) if words.search(label))


def _joined(texts: Sequence[str]) -> str | None:
    return render.clipped("\n".join(texts), _LONGEST_TEXT) or None
