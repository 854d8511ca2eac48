"""The paragraphs of a passage, and finding one again after its note has been edited."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from rapidfuzz.distance import OSA

from lore_engine.model.name_finder import is_everyday

_BETWEEN = re.compile(r"\n\s*\n|\n(?=(?:[-*+]|\d+[.)]) )")
# The number of a list's item is no word of it, as inserting another item changes that.
_WORD = re.compile(r"^\d+[.)] |(\w+)", re.MULTILINE)
_ENDS = re.compile(r"\n|[.!?…。]\S*\s")
_SPACE = re.compile(r".*\n|\S*\s*", re.DOTALL)

Word = re.Match[str]


def paragraphs_of(text: str) -> list[str]:
    """Returns a passage's paragraphs. Each item of a list is one."""
    return [part.strip() for part in _BETWEEN.split(text) if _words(part)]


def consists_of(text: str, paragraphs: Iterable[str]) -> bool:
    """Whether a text has no word beyond these paragraphs."""
    words = _words(text)
    return bool(words) and len(_covered(text, words, paragraphs)) == len(words)


def boundaries(text: str, groups: Iterable[Sequence[str]]) -> list[int]:
    """Returns the offsets at which to cut a text, so that each group of paragraphs stands apart from the rest."""
    words, offsets = _words(text), set()
    for paragraphs in groups:
        covered = _covered(text, words, paragraphs)
        for place, (before, after) in enumerate(pairwise(words)):
            if (place in covered) != (place + 1 in covered):
                space = _SPACE.match(text, before.end(), after.start())
                offsets.add(space.end() if space else after.start())
    return sorted(offsets)


def _words(text: str) -> list[Word]:
    return [word for word in _WORD.finditer(text) if word[1]]


def _covered(text: str, words: Sequence[Word], paragraphs: Iterable[str]) -> set[int]:
    return {place for one in paragraphs for found in _places(text, words, _words(one)) for place in found}


def _places(text: str, words: Sequence[Word], wanted: Sequence[Word]) -> Iterator[range]:
    """Yields each run of words that is a paragraph. It begins a line, and ends a line or a sentence."""
    for first in range(len(words) - len(wanted) + 1 if wanted else 0):
        end = first + len(wanted)
        if first and "\n" not in text[words[first - 1].end() : words[first].start()]:
            continue
        if end < len(words) and not _ENDS.search(text, words[end - 1].end(), words[end].start()):
            continue
        if all(_is_same(old[0], new[0]) for old, new in zip(wanted, words[first:end], strict=True)):
            yield range(first, end)


def _is_same(old: str, new: str) -> bool:
    """Allows for a corrected typo, but never for another name, number or word, which could be another secret."""
    if old.casefold() == new.casefold():
        return True
    both = old + new
    is_near = both.isalpha() and both.islower() and len(new) > 2 and OSA.distance(old, new) == 1
    return is_near and is_everyday(new) and not is_everyday(old)
