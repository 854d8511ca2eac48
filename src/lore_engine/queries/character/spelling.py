"""Correcting a misspelt name in a question."""

from collections.abc import Iterator

from rapidfuzz import process
from rapidfuzz.distance import OSA

from lore_engine.model.name_finder import is_everyday
from lore_engine.model.words import stem
from lore_engine.view.passages import Word
from lore_engine.view.view import View

_SHORTEST = 3
_SHORTEST_WITH_ANOTHER_INITIAL = 6
_SHORTEST_WITH_TWO_TYPOS = 8


def corrected(view: View, caller: View, word: Word) -> Word:
    """Returns the word of a name that a word is a typo away from, if the character's `view` has that name.

    The words are listed from the caller's view, which lasts from one character to the next.
    """
    if len(word.slug) < _SHORTEST or not word.slug.isalpha() or is_everyday(word.slug):
        return word
    found = (one for one in _near(caller, word.slug) if view.entities.with_words([one[0]], 1))
    name, ending = next(found, ("", ""))
    # A word that a text has as it stands is no slip, unless the index merely takes it for a form of the name.
    if not name or (stem(name) != stem(word.slug) and _is_in_use(view, word.slug)):
        return word
    return Word(name.title() + "'s" * bool(ending), name + ending)


def _near(caller: View, word: str) -> Iterator[tuple[str, str]]:
    """Yields the words of names that are nearest to a word, each with any final s, which may be a possessive."""

    def words_of_names() -> list[str]:
        spellings = caller.entities.directory().spellings
        return sorted({one for name in spellings for one in name.split() if len(one) >= _SHORTEST})

    names, bare = caller.cached_index("words of names", words_of_names), word.removesuffix("s")
    most = 2 if len(word) >= _SHORTEST_WITH_TWO_TYPOS else 1
    for written in dict.fromkeys((bare, word)):
        near = process.extract(written, names, scorer=OSA.distance, score_cutoff=most, limit=None)
        for name, _, _ in sorted(near, key=lambda found: (found[1], found[0])):
            if name[0] == word[0] or len(name) >= _SHORTEST_WITH_ANOTHER_INITIAL:
                yield name, word[len(written) :]


def _is_in_use(view: View, word: str) -> bool:
    uses = {int(claim) for claim in view.prose.uses(word).split()}
    return any(view.values_with(word, most=1)) or bool(view.visible(uses))
