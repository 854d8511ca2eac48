"""Finds proper names in a text by their capitals, whether or not the world knows them."""

from collections.abc import Callable, Iterator

from lore_engine.model.name_finder import HONORIFICS
from lore_engine.prose.drafts.text import Draft


def proper_names(draft: Draft, is_ordinary: Callable[[int], bool] = lambda _: False) -> Iterator[range]:
    """Yields each run of capitalised words, less titles such as `Lord`. `is_ordinary` takes a word's index."""
    first = None
    for place, word in enumerate(draft.words):
        is_name = draft.looks_like_a_name(place) and word != "I"
        is_name = is_name and word.lower() not in HONORIFICS and not is_ordinary(place)
        if first is not None and not (is_name and draft.gap_before(place) == " "):
            yield range(first, place)
            first = None
        if is_name and first is None:
            first = place
    if first is not None:
        yield range(first, len(draft.words))
