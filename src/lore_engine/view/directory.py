"""Every name that one viewer can see, and finding those that are like some text."""

from collections.abc import Collection
from typing import NamedTuple

from rapidfuzz import fuzz, process

from lore_engine.model.claim import ID
from lore_engine.model.names import slug
from lore_engine.store.reader import Reader

_SHORTLIST = 300
_LEAST_LIKENESS = 68


class Directory(NamedTuple):
    """Names, aliases and ids, in parallel lists sorted by spelling."""

    spellings: list[str]
    keys: list[int]
    ids: dict[int, str]

    def like(self, name: str, among: Collection[int] | None) -> dict[int, float]:
        """The entities with a name like this one, and how like it is."""
        wanted = _spelling(name)
        places = (place for place, key in enumerate(self.keys) if key in (among or ()))
        choices = self.spellings if among is None else {place: self.spellings[place] for place in places}
        scores: dict[int, float] = {}
        for scorer in (fuzz.ratio, fuzz.partial_ratio):
            found = process.extract(wanted, choices, scorer=scorer, score_cutoff=60, limit=_SHORTLIST)
            for spelling, _, place in found:
                key = self.keys[place]
                scores[key] = max(scores.get(key, 0), _likeness(wanted, spelling))
        return {key: score for key, score in scores.items() if score >= _LEAST_LIKENESS}


def directory_of(reader: Reader) -> Directory:
    entries = set()
    ids: dict[int, str] = {}
    for key, predicate, text, merged in reader.names():
        entries.add((_spelling(text), key))
        if predicate == ID and not (merged and key in ids):
            ids[key] = text
    for key, text, _ in reader.placeholders():
        entries.add((_spelling(text), key))
        ids[key] = slug(text)
    ordered = sorted(entries)
    return Directory([text for text, _ in ordered], [key for _, key in ordered], ids)


def _spelling(name: str) -> str:
    return slug(name).replace("_", " ")


def _likeness(wanted: str, spelling: str) -> float:
    """0 to 100: the whole name mistyped, or some of its words, perhaps cut short or mistyped."""
    whole = fuzz.ratio(wanted, spelling)
    words = spelling.split() or [spelling]
    by_word = [
        max(90 if word.startswith(part) and word != part else fuzz.ratio(part, word) for word in words)
        for part in wanted.split() or [wanted]
    ]
    return max(whole, 0.9 * sum(by_word) / len(by_word) + 0.05 * whole)
