"""The text of one game session, for its entity and for a search that only asks what happened in it."""

import re

from lore_engine.story.address import AddressError
from lore_engine.time.date import Date
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passages_by_id
from lore_engine.view.story.scenes import text_of, witnessed
from lore_engine.view.view import View

_QUESTION = re.compile(
    r"(?:(?:what (?:happened|did (?:we|they|the party) do)|recap|summary|summari[sz]e)(?: (?:in|during|of))? )?"
    r"(?P<address>.*\bsession\b.*?)[?.! ]*",
    re.IGNORECASE,
)


def session_asked_for(view: View, query: str, at: Date | None) -> list[Fact]:
    """Returns the text of the session that a query asks about, in order; nothing if it asks for more."""
    asked = _QUESTION.fullmatch(" ".join(query.split())) if view.config.spec.sessions else None
    return [fact for fact in _text_at(view, asked["address"]) if fact.may_hold(at)] if asked else []


def text_of_session(view: View, entity: Entity) -> list[Fact]:
    """Returns a session's text, which belongs to its scenes. Any other entity has none."""
    if not (view.config.spec.sessions and entity.is_a("Session", view.ontology)):
        return []
    said = {fact.predicate: fact.value for fact in view.values([entity.key])}
    if "planned" in said:  # Its address may be that of the session as it was played.
        return []
    address = f"session {said['number']}" if "number" in said else entity.name()
    return _text_at(view, f"{said['campaign']}, {address}" if "campaign" in said else address)


def _text_at(view: View, address: str) -> list[Fact]:
    try:
        scenes = witnessed(view).find(address)
    except AddressError:
        return []
    return passages_by_id(view, [claim for scene in scenes for claim in text_of(scene)])
