"""Takes a later page of a long list without reading the pages before it.

A cursor is only an offset, as a place in the store's order could tell of a hidden id. The place that an offset stands
for is kept in the viewer's cache. Where that has lost it, the list is read from its start.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import groupby
from typing import Any, TypeVar

from lore_engine.queries.paging import Page
from lore_engine.view.cache import SharedCache
from lore_engine.view.view import View

T = TypeVar("T")
Place = TypeVar("Place")

_MOST_BOOKMARKS = 5000


def take_resumed(
    view: View,
    page: Page,
    question: Hashable,
    items_from: Callable[[Place | None], Iterator[T]],
    place_of: Callable[[T], Place],
    render: Callable[[Sequence[T]], list[Any]],
) -> list[Any]:
    """Returns what `page.take` would. `items_from` yields the list from the first item at a place, or all of it."""
    bookmarks, start = view.cached("bookmarks", lambda: SharedCache(_MOST_BOOKMARKS)), page.start
    skipped, resumed_at = bookmarks.get((question, start), (0, None))

    def marked() -> Iterator[T]:
        offset = skipped
        for place, together in groupby(items_from(resumed_at), place_of):
            bookmark = offset, place
            for item in together:
                if offset > start:  # The next page may begin at any item of this one.
                    bookmarks.put((question, offset), bookmark)
                offset += 1
                yield item

    return page.take(marked(), render, skipped=skipped)
