"""Everything that a draft might call someone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lore_engine.model.name_finder import NameFinder, personal_names, telling_words
from lore_engine.view.view import View

_LONG_WORD = 9


class Roster:
    def __init__(self, names: Iterable[tuple[int, str]]) -> None:
        self.bearers: dict[str, set[int]] = defaultdict(set)
        for key, name in names:
            self.bearers[name].add(key)
        self.names = NameFinder(self.bearers)
        self.with_word: dict[str, list[str]] = defaultdict(list)
        """For each word, the names that have it."""
        for name in sorted(self.bearers):
            for word in set(telling_words(name)):
                self.with_word[word].append(name)
        # One slip leaves the first or the last letter as it was, which spares comparing with every word.
        self._shelves: dict[tuple[int, str], list[str]] = defaultdict(list)
        for word in self.with_word:
            for end in _ends(word):
                self._shelves[len(word), end].append(word)

    def words_like(self, word: str) -> list[str]:
        """The words of names that are one slip from this one (two, if it is long), nearest first."""
        slips = 2 if len(word) >= _LONG_WORD else 1
        lengths = range(len(word) - slips, len(word) + slips + 1)
        shelves = (self._shelves.get((length, end), ()) for length in lengths for end in _ends(word))
        found = {
            (distance, near)
            for shelf in shelves
            for near, distance, _ in process.extract(word, shelf, scorer=OSA.distance, score_cutoff=slips)
        }
        return [near for _, near in sorted(found)]


def roster(view: View) -> Roster:
    return view.remembered("roster", lambda: Roster(view.cast.names()))


def personal_words(name: str) -> Iterator[str]:
    """Yields the folded words by which a person may be called alone."""
    return (word for part in personal_names(name) for word in telling_words(part))


def _ends(word: str) -> tuple[str, str]:
    return word[0] + "-", "-" + word[-1]
