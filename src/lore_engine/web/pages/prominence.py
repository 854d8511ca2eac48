"""Which entities a world makes most of, for the front page to lead with."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from lore_engine.view.entity import Entity
from lore_engine.view.lasting import unless_touched
from lore_engine.view.passages import nobody
from lore_engine.view.story.scenes import scenes_of_passages
from lore_engine.view.view import View

_MOST_PASSAGES = 5000


def foremost(view: View, entities: Sequence[Entity], count: int) -> list[Entity]:
    """Those with the most ties and the most mentions in the story. Equals keep their order."""
    ties, mentions = view.cached_by_entity("degrees", view.columns.degrees).get, _mentions(view).get
    return heapq.nlargest(count, entities, key=lambda entity: ties(entity.key, 0) + mentions(entity.key, 0))


def _mentions(view: View) -> Counter[int]:
    opening = view.cached("opening", lambda: list(islice(scenes_of_passages(view), _MOST_PASSAGES)))

    def count() -> Counter[int]:
        return Counter(entity for _, entity in set(view.prose.mentioned(opening)))

    return view.cached_across_writes(
        "mentions in the story", count, unless_touched(nobody(view), count), opening
    )
