"""Finds the words of a draft that look like slips for a name."""

from collections.abc import Iterator, Sequence
from functools import cache

from lore_engine.model.name_finder import HONORIFICS, is_everyday, name_words
from lore_engine.model.problem import Severity
from lore_engine.model.words import WORD, fold, word_list
from lore_engine.prose.drafts.problems import DraftProblem, sources_of
from lore_engine.prose.drafts.text import Draft, Mention, is_person, name_index, personal_words
from lore_engine.view.view import View

_SHORTEST_ALONE = 4
_MOST_NAMES = 12
_ENDINGS = ("s", "es", "i", "n")


def misspellings(view: View, draft: Draft, mentions: Sequence[Mention]) -> Iterator[DraftProblem]:
    known = name_index(view)
    words_like = cache(known.words_like)
    taken = {place for mention in mentions for place in mention.words}
    for place, written in enumerate(draft.words):
        word = written.lower()
        if place in taken or word in known.with_word or not draft.looks_like_a_name(place):
            continue
        # `Valdorni` and `the Vyrs` are made from names, and are not typos.
        likely = (near for near in words_like(word) if word.removeprefix(near) not in _ENDINGS)
        candidates = ((near, name) for near in likely for name in known.with_word[near][:_MOST_NAMES])
        if meant := next((pair for pair in candidates if _may_be_meant(view, draft, place, *pair)), None):
            yield _problem(view, draft, place, *meant)


def _may_be_meant(view: View, draft: Draft, place: int, near: str, name: str) -> bool:
    """Whether a word is likely a typo for part of a name. `Horse` is one for `House` only next to `Vyr`."""
    if near in HONORIFICS or near in word_list("forms_of_address") or len(draft.words[place]) == 1:
        return False
    words = name_words(name)
    start = place - words.index(near)
    around = [word.lower() for word in draft.words[max(start, 0) : start + len(words)]]
    if len(words) > 1 and len(around) == len(words) and sum(map(str.__ne__, around, words)) == 1:
        return True
    if min(len(near), len(draft.words[place])) < _SHORTEST_ALONE:
        return False
    if _is_ordinary(draft, place) or _is_beside_a_stranger(view, draft, place):
        return False
    people = (is_person(view, view.entities[key]) for key in name_index(view).entity_keys[name])
    return len(words) == 1 or (near in personal_words(name) and any(people))


def _is_ordinary(draft: Draft, place: int) -> bool:
    word = draft.words[place].lower()
    return word in draft.in_lower_case or word in word_list("always_capitalised") or is_everyday(word)


def _is_beside_a_stranger(view: View, draft: Draft, place: int) -> bool:
    """Whether a word is part of a longer name that canon does not have, as in `Winnie Adella`."""
    return any(
        draft.words[other].lower() not in name_index(view).with_word and not _is_ordinary(draft, other)
        for other in draft.capitals_beside(range(place, place + 1))
    )


def _problem(view: View, draft: Draft, place: int, near: str, name: str) -> DraftProblem:
    right = next(word for word in WORD.findall(name) if fold(word) == near)
    start, end = draft.spans[place]
    whose = "" if right == name else f", as in {name}"
    message = f'No one is called "{draft.text[start:end]}". Did you mean "{right}"{whose}?'
    keys = sorted(name_index(view).entity_keys[name])
    ids, sources = [view.entities[key].id for key in keys], sources_of(view, view.definitions(keys))
    return DraftProblem("spelling", "misspelt-name", Severity.WARNING, message, ids, sources, [(start, end)])
