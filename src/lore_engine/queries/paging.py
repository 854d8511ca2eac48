"""Cutting the lists of a result to a page."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from lore_engine.model.problem import BadValueError

T = TypeVar("T")
Json = dict[str, Any]

LARGEST_RESULT = 30_000
"""Cap: Characters of an answer, except from the memory tools."""
DEFAULT_LIMIT = 50
"""Cap: Items on one page of an answer, if the call gives no `limit`."""

ROOM_FOR_LISTS = 26_000
_CURSOR = re.compile(r"\d{1,9}(\.\d{1,9}){0,5}")


as_text: Callable[[Any], str] = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Answer(Json):
    """A finished result. Its JSON text is built once, for both the size check and the client."""

    @cached_property
    def text(self) -> str:
        return as_text(self)


class Page:
    """Cuts a result's lists to size. Its cursor holds an offset for each list, in the order of the `take` calls."""

    def __init__(self, limit: int = DEFAULT_LIMIT, cursor: str | None = None) -> None:
        if cursor and not _CURSOR.fullmatch(cursor):
            raise BadValueError(
                "that is not a cursor; pass the `next_cursor` of the page before, or leave it out"
            )
        self._limit = limit
        self._starts = [int(offset) for offset in cursor.split(".")] if cursor else []
        self._ends: list[int] = []
        self._room = ROOM_FOR_LISTS
        self._started = self._cut = False

    def take(
        self,
        items: Iterable[T],
        render: Callable[[Sequence[T]], list[Any]],
        share: float = 1,
        limited: bool = True,
        skipped: int = 0,
    ) -> list[Any]:
        """Returns a list's next items, rendered: up to the limit, and up to `share` of the room that is left.

        `items` may leave out the first of the list, if `skipped` says how many.
        """
        start = self.start
        limit = self._limit if limited else ROOM_FOR_LISTS // 10
        chosen = list(islice(items, start - skipped, start - skipped + limit + 1))
        rendered = render(chosen[:limit]) if chosen else []
        size = len(as_text(rendered))
        while size > self._room * share and len(rendered) > 1:
            size -= len(as_text(rendered.pop())) + len(", ")
        # A page with nothing on it must take its one item, however large, or the cursor would never move.
        if size > self._room and self._started:
            rendered, size = [], 0
        self._started = self._started or bool(rendered)
        self._room -= size
        self._ends.append(start + len(rendered))
        self._cut = self._cut or len(rendered) < len(chosen)
        return rendered

    @property
    def start(self) -> int:
        """The offset at which the next list begins."""
        return self._starts[len(self._ends)] if len(self._ends) < len(self._starts) else 0

    @property
    def partial(self) -> bool:
        """Whether anything comes before or after this page."""
        return self._cut or any(self._starts)

    def finish(self, result: Json) -> Json:
        """Adds `next_cursor` to a result if any list was cut short."""
        return result | {"next_cursor": ".".join(map(str, self._ends))} if self._cut else result
