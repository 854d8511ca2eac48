"""Which entities a world makes most of, for the front page to lead with."""

import heapq
from collections import Counter
from collections.abc import Sequence
from itertools import chain, islice

from lore_engine.view.entity import Entity
from lore_engine.view.story.scenes import scenes_of_passages
from lore_engine.view.view import View

_MOST_PASSAGES = 5000


def foremost(view: View, entities: Sequence[Entity], count: int) -> list[Entity]:
    """Those with the most ties and the most mentions in the story. Equals keep their order."""
    weights = view.cached_index("prominence", lambda: _weights(view))
    return heapq.nlargest(count, entities, key=lambda entity: weights[entity.key])


def _weights(view: View) -> Counter[int]:
    weights = Counter[int]()
    for relation in view.relations_in_use():
        weights.update(chain.from_iterable(set(view.columns.edges(relation, False, None))))
    opening = list(islice(scenes_of_passages(view), _MOST_PASSAGES))
    weights.update(entity for _, entity in set(view.prose.mentioned(opening)))
    return weights
