"""One result of a search."""

from typing import NamedTuple

from lore_engine.view.fact import Fact
from lore_engine.view.search.corpus import LoggedText


class Hit(NamedTuple):
    """One search result: an entity, a passage or a log entry."""

    score: float
    entity: int = 0
    text: Fact | None = None
    """The entity's property or observation that matches best; None where only a name does."""
    is_named: bool = False
    """The query is one of the entity's names."""
    passage: int = 0
    """The claim's id, where the hit is a passage rather than an entity."""
    whole: int = 0
    """The passage's length, if it is to be shown whole."""
    entry: LoggedText | None = None
    """Where the hit is a field of a log's entry."""
