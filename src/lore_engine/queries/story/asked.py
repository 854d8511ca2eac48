"""Recognises a search that only asks what happened in one game session."""

import re

from lore_engine.story.address import AddressError
from lore_engine.view.fact import Fact
from lore_engine.view.passages import passages_by_id
from lore_engine.view.scenes import text_of, witnessed
from lore_engine.view.view import View

_QUESTION = re.compile(
    r"(?:(?:what (?:happened|did (?:we|they|the party) do)|recap|summary|summari[sz]e)(?: (?:in|during|of))? )?"
    r"(?P<address>.*\bsession\b.*?)[?.! ]*",
    re.IGNORECASE,
)


def session_asked_for(view: View, query: str) -> list[Fact]:
    """Returns the text of the session that a query asks about, in order; nothing if it asks for more."""
    asked = view.config.spec.sessions and _QUESTION.fullmatch(" ".join(query.split()))
    try:
        scenes = witnessed(view).find(asked["address"]) if asked else ()
    except AddressError:
        return []
    return passages_by_id(view, [claim for scene in scenes for claim in text_of(scene)])
