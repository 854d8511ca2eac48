"""The terms of a query: each of its words, with the other forms and names that count as that word."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.model.name_finder import is_everyday
from lore_engine.model.names import slug
from lore_engine.model.words import UNSPACED, WORD, stem, word_list
from lore_engine.view.entity import Entity
from lore_engine.view.view import View

_MOST_ALIASES = 12


class Term(NamedTuple):
    """One word of a query."""

    word: str
    named: Collection[int] = ()
    """The entities that have the word in a name."""
    others: Sequence[str] = ()
    """What else a text may say for it: `gave` for `give`, or an alias for a name."""

    @property
    def spellings(self) -> tuple[str, ...]:
        return self.word, *self.others


def terms_of(view: View, query: str, words: Sequence[str]) -> list[Term]:
    named = {word: _named_by(view, word) for word in words if word}
    aliases = _aliases(view, query, named)
    return [
        Term(word, keys, tuple(aliases[word] if word in aliases else _irregular_forms(word)))
        for word, keys in named.items()
    ]


def _named_by(view: View, word: str) -> set[int]:
    """Returns the entities that have a word, or its plural or singular, in a name."""
    directory = view.entities.directory()
    if UNSPACED.match(word):
        return {key for _, key in directory.holding(word)}
    forms = {word, f"{word}s", word.removesuffix("s")}
    return {key for name, key in directory.holding(min(forms, key=len)) if forms & set(name.split())}


def _irregular_forms(word: str) -> Iterator[str]:
    return (form for form in _forms_by_stem().get(stem(word), ()) if stem(form) != stem(word))


@cache
def _forms_by_stem() -> dict[str, list[str]]:
    groups = (group.split("/") for group in sorted(word_list("irregular")))
    return {stem(form): forms for forms in groups for form in forms}


def _aliases(view: View, query: str, named: Mapping[str, set[int]]) -> dict[str, list[str]]:
    """Returns, for each word of a name in the query, its bearer's other names that the viewer knows."""
    aliases: dict[str, set[str]] = defaultdict(set)
    for entity, words in _bearers(view, query, named):
        names = {name for name in map(_bare, entity.known_as.names) if _is_telling(name)}
        if len(names) > 1:
            names |= _own_words(view, entity)
        for word in words:
            aliases[word] |= {name for name in names if not _holds(name, word)}
    # A text that says `Ann Reed` says `Ann` too, and is not to count twice.
    return {word: sorted(_shortest(names))[:_MOST_ALIASES] for word, names in aliases.items() if names}


def _own_words(view: View, entity: Entity) -> set[str]:
    """Returns the words of an entity's name that can mean nothing else. Prose seldom gives a name in full."""
    words = _bare(entity.name()).split()
    rare = (word for word in words if len(words) > 1 and _is_telling(word) and not is_everyday(word))
    return {word for word in rare if _named_by(view, word) == {entity.key}}


def _bearers(view: View, query: str, named: Mapping[str, set[int]]) -> Iterator[tuple[Entity, list[str]]]:
    """Yields each entity that a query names, in full or by a word that is theirs alone, with those words."""
    whole = _named_in_full(view, query, set().union(*named.values()))
    alone = {word: min(keys) for word, keys in named.items() if len(keys) == 1}
    known = view.entities.load([*(key for key, _ in whole), *alone.values()])
    for key, name in whole:
        if key in known:
            yield known[key], [word for word in named if _holds(name, word)]
    capitalised = {slug(word) for word in WORD.findall(query) if word[0].isupper()}
    for word, key in alone.items():
        has_aliases = key in known and len(known[key].known_as.names) > 1
        if has_aliases and (word in capitalised or not is_everyday(word)):
            yield known[key], [word]


def _named_in_full(view: View, query: str, among: Collection[int]) -> list[tuple[int, str]]:
    """Returns the entities with a whole name in a query, each with it. `Ann Reed` does not name another Ann."""
    if not among:
        return []
    spellings = view.entities.directory().by_entity
    said = f"{slug(query).replace('_', ' ')} / {_bare(query)}"  # A possessive may be part of a name, or not.
    names = ((key, spelling.removeprefix("the ")) for key in among for spelling in spellings[key])
    found = [(key, name) for key, name in names if _holds(said, name)]
    distinct = {name for _, name in found}
    return [(key, name) for key, name in found if not any(_holds(one, name) for one in distinct - {name})]


def _bare(name: str) -> str:
    """Returns a name as the word index is asked for it, without its article."""
    return slug(re.sub(r"['’]", " ", name)).replace("_", " ").removeprefix("the ")


def _is_telling(name: str) -> bool:
    """Whether a text that holds these words is likely to mean the name: `Will` and `It` would match everything."""
    return any(word not in word_list("common") for word in WORD.findall(name))


def _shortest(names: set[str]) -> Iterator[str]:
    return (name for name in names if not any(_holds(name, other) for other in names - {name}))


def _holds(phrase: str, part: str) -> bool:
    return part in phrase if UNSPACED.match(part) else f" {part} " in f" {phrase} "
