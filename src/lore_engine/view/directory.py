"""The directory of every name that one viewer can see, for finding entities by a word or by a near miss."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process

from lore_engine.model.claim import ID
from lore_engine.model.names import slug
from lore_engine.store.read.reader import Reader
from lore_engine.view.lasting import Among, replaced

_SHORTLIST = 300
_LEAST_LIKENESS = 68


@dataclass(frozen=True)
class Directory:
    """Every visible name, alias and id. `spellings` and `keys` are parallel, and sorted by both."""

    spellings: list[str]
    keys: list[int]
    ids: dict[int, str]
    by_entity: dict[int, tuple[str, ...]]
    """Each entity's spellings, in order."""

    @classmethod
    def read(cls, reader: Reader, among: Among = None) -> "Directory":
        spelt: dict[int, set[str]] = defaultdict(set)
        ids: dict[int, str] = {}
        for key, predicate, text, merged in reader.names(among):
            spelt[key].add(spelling_of(text))
            if predicate == ID and not (merged and key in ids):
                ids[key] = text
        for key, text in reader.placeholders(among):
            spelt[key].add(spelling_of(text))
            ids[key] = slug(text)
        ordered = sorted((text, key) for key, texts in spelt.items() for text in texts)
        by_entity = {key: tuple(sorted(texts)) for key, texts in spelt.items()}
        return cls([text for text, _ in ordered], [key for _, key in ordered], ids, by_entity)

    def following(self, reader: Reader, touched: set[int]) -> "Directory":
        """Returns this directory with some entities read again: itself, if their names are as they were."""
        fresh = self.read(reader, touched)
        if all(self._entry(key) == fresh._entry(key) for key in touched):
            return self
        spellings, keys = self.spellings.copy(), self.keys.copy()

        def place_of(text: str, key: int) -> int:
            return bisect_left(keys, key, bisect_left(spellings, text), bisect_right(spellings, text))

        for key in touched:
            for text in self.by_entity.get(key, ()):
                place = place_of(text, key)
                del spellings[place], keys[place]
        for text, key in zip(fresh.spellings, fresh.keys, strict=True):
            place = place_of(text, key)
            spellings.insert(place, text)
            keys.insert(place, key)
        ids = replaced(self.ids, touched, fresh.ids)
        return Directory(spellings, keys, ids, replaced(self.by_entity, touched, fresh.by_entity))

    def bearing(self, spelling: str) -> list[int]:
        """Returns the entities with a name that is spelt just so."""
        return self.keys[bisect_left(self.spellings, spelling) : bisect_right(self.spellings, spelling)]

    def holding(self, part: str) -> Iterable[tuple[str, int]]:
        """Yields each spelling that holds some letters, with its entity."""
        lines, start, place = self._lines, 0, 0
        while start < len(lines) and (found := lines.find(part, start)) >= 0:
            place += lines.count("\n", start, found)
            yield self.spellings[place], self.keys[place]
            start, place = lines.index("\n", found) + 1, place + 1

    def like(self, name: str, among: Collection[int] | None) -> dict[int, float]:
        """Returns the entities with a name like this one, each with a score up to 100."""
        wanted = spelling_of(name)
        places = (place for place, key in enumerate(self.keys) if key in (among or ()))
        choices = self.spellings if among is None else {place: self.spellings[place] for place in places}
        scores: dict[int, float] = {}
        for scorer in (fuzz.ratio, fuzz.partial_ratio):
            found = process.extract(wanted, choices, scorer=scorer, score_cutoff=60, limit=_SHORTLIST)
            for spelling, _, place in found:
                key = self.keys[place]
                scores[key] = max(scores.get(key, 0), _likeness(wanted, spelling))
        return {key: score for key, score in scores.items() if score >= _LEAST_LIKENESS}

    @cached_property
    def _lines(self) -> str:
        """All the spellings as one text, which is searched many times faster than a list."""
        return "\n".join([*self.spellings, ""])

    def _entry(self, key: int) -> tuple[str | None, tuple[str, ...] | None]:
        return self.ids.get(key), self.by_entity.get(key)


def spelling_of(name: str) -> str:
    return slug(name).replace("_", " ")


def _likeness(wanted: str, spelling: str) -> float:
    """Scores, from 0 to 100, a whole name mistyped, or some of its words cut short or mistyped."""
    whole = fuzz.ratio(wanted, spelling)
    words = spelling.split() or [spelling]
    by_word = [
        max(90 if word.startswith(part) and word != part else fuzz.ratio(part, word) for word in words)
        for part in wanted.split() or [wanted]
    ]
    return max(whole, 0.9 * sum(by_word) / len(by_word) + 0.05 * whole)
