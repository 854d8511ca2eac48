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
    weights = view.cached_index("prominence", lambda: _weights(view))
    listed = [weights.get(entity.key, 0) for entity in entities]
    return [entities[place] for place in heapq.nlargest(count, range(len(listed)), key=listed.__getitem__)]


def _weights(view: View) -> Counter[int]:
    weights = Counter(view.cached_by_entity("degrees", view.columns.degrees))
    weights.update(_mentions(view))
    return weights


def _mentions(view: View) -> Counter[int]:
    opening = list(islice(scenes_of_passages(view), _MOST_PASSAGES))

    def count() -> Counter[int]:
        return Counter(entity for _, entity in set(view.prose.mentioned(opening)))

    return view.cached_across_writes(
        "mentions in the story", count, unless_touched(nobody(view), count), opening
    )
