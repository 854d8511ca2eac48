"""The sentences by which hidden text is known again in another note."""

import re
from collections.abc import Iterable, Iterator

from rapidfuzz import fuzz

from lore_engine.model.names import key_of
from lore_engine.model.paragraphs import paragraphs_of

_BETWEEN = re.compile(r"(?<=[.!?…。])\s+|\n")
_BULLET = re.compile(r"^(?:[-*+]|\d+[.)]) (?:\[.\] )?")
_END_WORDS = 4
_SHORTEST_SENTENCE, _SHORTEST_PARAGRAPH = 24, 12
"""In characters. Anything shorter may well be written again, of something else."""
_LEAST_SIMILARITY = 90


def sentences_in(text: str) -> Iterator[str]:
    for paragraph in paragraphs_of(text):
        sentences = _BETWEEN.split(_BULLET.sub("", paragraph))
        shortest = _SHORTEST_SENTENCE if sentences[1:] else _SHORTEST_PARAGRAPH
        yield from (one for one in sentences if len(one) >= shortest)


def ends_of(sentences: Iterable[str]) -> set[str]:
    """Returns the first and the last words of each. A small correction leaves one or the other."""
    split = [one.split(" ") for one in sentences]
    return {" ".join(end) for words in split for end in (words[:_END_WORDS], words[-_END_WORDS:])}


def end_keys(sentences: Iterable[str]) -> set[int]:
    """Returns the dependencies on any passage that may repeat one of some sentences."""
    return {key_of("sentence", end) for end in ends_of(sentences)}


def repeats(text: str, sentence: str) -> bool:
    ends = ends_of([sentence])
    return any(end in text for end in ends) and any(
        ends & ends_of([one]) and fuzz.ratio(one, sentence, score_cutoff=_LEAST_SIMILARITY)
        for one in sentences_in(text)
    )
