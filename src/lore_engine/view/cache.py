"""A cache of limited size that threads can share."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

T = TypeVar("T")

_MISSING: Any = object()


class SharedCache:
    """An LRU cache with a lock. Values are computed outside the lock, so one slow call holds up no other."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[Hashable, Any] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: Hashable, default: Any) -> Any:
        with self._lock:
            return self._values.get(key, default)

    def put(self, key: Hashable, value: T) -> T:
        with self._lock:
            self._values[key] = value
        return value

    def get_or_compute(self, key: Hashable, compute: Callable[[], T]) -> T:
        value: T = self.get(key, _MISSING)
        return self.put(key, compute()) if value is _MISSING else value
