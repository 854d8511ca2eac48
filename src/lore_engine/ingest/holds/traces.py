"""Recognises a renamed or copied file by its trace: a digest and a sample of its words."""

import heapq
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from posixpath import basename, splitext

from xxhash import xxh32_intdigest

from lore_engine.ingest.source import digest
from lore_engine.store.write.holds import Trace

_WORD = re.compile(rb"[\w\x80-\xff]{4,12}")
_SAMPLED_BYTES, _SAMPLED_WORDS = 65_536, 32
_FEWEST_WORDS, _LEAST_SHARED = 3, 0.75
_EMPTY = digest(b"")


def trace_of(name: str, data: bytes) -> Trace:
    return Trace(name, digest(data), " ".join(map(str, heapq.nsmallest(_SAMPLED_WORDS, _words(data)))))


def same_names(new: Iterable[str], gone: Iterable[str]) -> dict[str, str]:
    """Pairs each new file with the vanished one whose path ends most like its own, where that is beyond doubt."""
    olds, pairs = _by_ending(gone), {}
    for ending, names in sorted(_by_ending(new).items(), key=lambda item: len(item[0])):
        if len(names) == len(olds[ending]) == 1:
            pairs[names[0]] = olds[ending][0]
    return pairs


def _by_ending(paths: Iterable[str]) -> dict[tuple[str, ...], list[str]]:
    found = defaultdict(list)
    for path in paths:
        parts = path.split("/")
        for start in range(len(parts)):
            found[tuple(parts[start:])].append(path)
    return found


class Traces:
    """An index of traces, which finds the files that a new one may have come from."""

    def __init__(self, traces: Iterable[Trace]) -> None:
        self.all = list(traces)
        self._by_digest: dict[str, list[Trace]] = defaultdict(list)
        for trace in self.all:
            self._by_digest[trace.digest].append(trace)

    def moved_to(self, name: str, data: bytes, just_gone: Collection[str]) -> list[Trace]:
        """Returns the traces that best match a new file. One that went in an earlier ingest must match closer."""
        content, file = digest(data), basename(name)
        same = self._by_digest.get(content, [])
        if found := [one for one in same if basename(one.name) == file]:
            return found
        if found := [one for one in same if content != _EMPTY or one.name in just_gone]:
            return found
        words, namesakes = _words(data), [one for one in self.all if basename(one.name) == file]
        found = [one for one in namesakes if one.name in just_gone or _is_alike(one, words)]
        return found or [one for one in self.all if one.name in just_gone and _is_alike(one, words)]

    def copied_to(self, name: str, data: bytes) -> list[Trace]:
        """Returns the traces with the same content, or with similar content and a name that this one includes."""
        if (content := digest(data)) == _EMPTY:
            return []
        own = _spaced(basename(name))
        named = [one for one in self.all if _stem(one.name) in own]
        words = _words(data) if named else set()
        found = {*self._by_digest.get(content, ()), *(one for one in named if _is_alike(one, words))}
        return sorted(one for one in found if one.name != name)


@lru_cache(maxsize=8192)
def _stem(path: str) -> str:
    return _spaced(splitext(basename(path))[0])


def _spaced(name: str) -> str:
    """Returns a name's words between spaces, so that `Act 1` is not found in `Act 10`."""
    return "".join(f" {word}" for word in re.findall(r"[^\W_]+", name)) + " "


def _words(data: bytes) -> set[int]:
    return set(map(xxh32_intdigest, set(_WORD.findall(data[:_SAMPLED_BYTES]))))


def _is_alike(trace: Trace, words: set[int]) -> bool:
    sample = _sample(trace.words)
    return len(sample) >= _FEWEST_WORDS and len(sample & words) >= _LEAST_SHARED * len(sample)


@lru_cache(maxsize=8192)
def _sample(words: str) -> frozenset[int]:
    return frozenset(map(int, words.split()))
