"""Telling everyday words from names, so that a secret hides what names it and no more."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from lore_engine.model.name_finder import personal_names, telling_words
from lore_engine.model.template import LOG_ENTRY
from lore_engine.model.words import UNSPACED, WORD, folded_words

# Uses in the English list, which counts 1.6 billion words of film subtitles and so has given names too.
_PLAINLY_A_WORD, _OFTEN_USED = 10_000, 1000
_SHORTEST_PART = 3
_MOST_PARTS = 3

_RULEBOOKS = {
    "en": "rule rulebook rulebooks rules srd compendium mechanics reference glossary spells cantrips conditions "
    "feats skills actions abilities classes",
    "de": "regeln regelwerk zauber",
    "es": "reglas conjuros hechizos",
    "fr": "regles sortileges",
    "it": "regole incantesimi",
    "nl": "regels spreuken",
    "pt": "regras magias",
    "ru": "правила заклинания",
}
"""Words for a folder in which each note explains a term of the game, by the language that they suggest."""
_KINDS = (
    "spell cantrip condition feat skill class race races species monster monsters bestiary creatures beasts "
    "statblock statblocks item items equipment gear weapon weapons armor armour material materials"
)
"""Words for a type or a folder that holds kinds of things, and perhaps some unique ones."""
_INDIVIDUALS = (
    "person npc npcs people characters villain villains artifact artifacts document faction factions"
)


def is_everyday(word: str) -> bool:
    """Whether an English word is common, and no mere given name: `marsh` inflects, and `mary` does not."""
    uses, word = _uses("en"), word.lower()
    if not _OFTEN_USED <= uses(word) < _PLAINLY_A_WORD:
        return uses(word) >= _PLAINLY_A_WORD
    is_verb_or_adjective = any(uses(word + ending) for ending in ("ed", "ly", "ness"))
    return is_verb_or_adjective or uses(word + "s") + uses(word + "es") > uses(word) / 4


def is_name_in_key(word: str, is_alone: bool, is_person: bool) -> bool:
    """Whether a word of a key may be a name. Keys are often all in lower case, or all begin with a capital."""
    uses = _uses("en")(word.lower())
    if word.islower():
        return uses < _PLAINLY_A_WORD if is_person else not uses
    return is_person or not is_alone or uses < _PLAINLY_A_WORD


def is_common_noun(name: str, types: Sequence[str], paths: Sequence[str]) -> bool:
    """Whether a name is only the dictionary's word for what a rules note describes, as `Rope` is.

    The word alone cannot tell, since a person may be called Raven. It takes a note whose type or folder says
    that it holds rules or a kind of thing. `types` include the supertypes.
    """
    words, typed = WORD.findall(name.lower()), set(folded_words(" ".join(types)))
    if LOG_ENTRY in types:
        return all(map(is_everyday, words))
    if not paths or not typed.isdisjoint(_INDIVIDUALS.split()):
        return False
    folders = {word for path in paths for word in folded_words(path.rpartition("/")[0])}
    if not folders.isdisjoint(_INDIVIDUALS.split()):
        return False
    languages = {language for language, names in _RULEBOOKS.items() if (folders | typed) & set(names.split())}
    if languages or (len(words) == 1 and not (folders | typed).isdisjoint(_KINDS.split())):
        return any(all(map(_uses(language), words)) for language in sorted(languages) or ["en"])
    return False


def name_parts(name: str, types: Sequence[str]) -> list[str]:
    """Returns the surname and given names in what may be a person's name. `telling_parts` narrows them."""
    if types and "Person" not in types:
        return []
    parts = personal_names(name)
    if not types and len(parts) > _MOST_PARTS:
        return []
    return [part for part in parts if _could_be_a_name(part) and telling_words(part) != telling_words(name)]


def telling_parts(name: str, types: Sequence[str]) -> list[str]:
    """Returns the parts that give a person away. With no type, one everyday word marks a title: `Harbour Plot`."""
    if not types and _has_a_plain_word(personal_names(name)):
        return []
    return [part for part in name_parts(name, types) if not is_everyday(part)]


def _could_be_a_name(part: str) -> bool:
    shortest = 2 if UNSPACED.match(part) else _SHORTEST_PART
    return len(part) >= shortest and part[0].isalpha() and not part.islower()


def _has_a_plain_word(words: Iterable[str]) -> bool:
    return any(word.isdigit() or is_everyday(word) for word in words)


@cache
def _uses(language: str) -> Callable[[str], int]:
    """Returns a function that counts a word's uses. A list takes half a second to load, so it waits until needed."""
    from spellchecker import SpellChecker

    return SpellChecker(language=language).word_frequency.__getitem__
