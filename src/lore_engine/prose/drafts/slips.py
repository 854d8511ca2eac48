"""Names that a draft nearly spells right."""

from collections.abc import Iterator, Sequence
from functools import cache

from lore_engine.model.name_finder import telling_words
from lore_engine.model.problem import Severity
from lore_engine.model.words import WORD, fold
from lore_engine.prose.drafts.problem import DraftProblem, sources_of
from lore_engine.prose.drafts.reading import Draft, Naming, is_person
from lore_engine.prose.drafts.roster import personal_words, roster
from lore_engine.view.view import View

_SHORTEST_ALONE = 4
_MOST_NAMES = 12


def misspellings(view: View, draft: Draft, namings: Sequence[Naming]) -> Iterator[DraftProblem]:
    known = roster(view)
    words_like = cache(known.words_like)
    taken = {place for naming in namings for place in naming.words}
    for place, written in enumerate(draft.words):
        word = written.lower()
        if place in taken or word in known.with_word or not draft.looks_like_a_name(place):
            continue
        # `Valdorni` and `the Vyrs` are made from names, and are no slips.
        likely = (near for near in words_like(word) if word not in (f"{near}s", f"{near}i", f"{near}n"))
        candidates = ((near, name) for near in likely for name in known.with_word[near][:_MOST_NAMES])
        if meant := next((pair for pair in candidates if _may_be_meant(view, draft, place, *pair)), None):
            yield _problem(view, draft, place, *meant)


def _may_be_meant(view: View, draft: Draft, place: int, near: str, name: str) -> bool:
    """`Horse` is one letter from `House`, and a slip for it only next to `Vyr`."""
    words = telling_words(name)
    start = place - words.index(near)
    around = [word.lower() for word in draft.words[max(start, 0) : start + len(words)]]
    if len(words) > 1 and len(around) == len(words) and sum(map(str.__ne__, around, words)) == 1:
        return True
    if min(len(near), len(draft.words[place])) < _SHORTEST_ALONE:
        return False
    people = (is_person(view, view.cast[key]) for key in roster(view).bearers[name])
    return len(words) == 1 or (near in personal_words(name) and any(people))


def _problem(view: View, draft: Draft, place: int, near: str, name: str) -> DraftProblem:
    right = next(word for word in WORD.findall(name) if fold(word) == near)
    start, end = draft.spans[place]
    whose = "" if right == name else f", as in {name}"
    message = f'No one is called "{draft.text[start:end]}". Did you mean "{right}"{whose}?'
    keys = sorted(roster(view).bearers[name])
    ids, sources = [view.cast[key].id for key in keys], sources_of(view, view.definitions(keys))
    return DraftProblem("spelling", "misspelt-name", Severity.WARNING, message, ids, sources, [(start, end)])
