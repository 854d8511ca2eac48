"""Finds known names in text, for secrecy, links, quotes and drafts, and tells names from everyday words."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from lore_engine.model.template import LOG_ENTRY
from lore_engine.model.words import HANGUL, KATAKANA, UNSPACED, WORD, fold, folded_words, forms, root

Words = tuple[str, ...]

HONORIFICS = frozenset(
    re.findall(
        r"\w+",
        "king queen prince princess lord lady sir dame captain general brother sister father master old "
        "mr dr doctor professor inspector colonel sergeant",
    )
)
"""Titles, which do not identify anyone when a name follows them."""

_DIGRAPHS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "ð": "th", "đ": "dj"})
_EPITHET = re.compile(r"(?:^|\s)(?:the|of)\s|[(\[,]|\s[-–—]\s", re.IGNORECASE)
_IS_KATAKANA, _IS_HANGUL = (re.compile(f"[{script}]").match for script in (KATAKANA, HANGUL))
_KOREAN_PARTICLES = (
    "이가은는을를의에엔와과도만로으랑한께야아여님씨부까처보조마밖나라든하네들였예입인일다요뿐같더대공경왕군양"
)
"""The first syllables of the particles, copulas and titles that are written onto a name."""
_SHORT_HANGUL, _SHORT_KATAKANA = 2, 3
"""A name of no more characters than this often turns up inside other words by chance."""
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


class Found(NamedTuple):
    """One match: its offsets in the text, its word positions, and every known name that it could be."""

    start: int
    end: int
    words: range
    names: frozenset[str]


def name_words(name: str) -> list[str]:
    """Returns the folded words by which a name is known: `The Masked Lord` is also `a masked lord`."""
    words = folded_words(name)
    return words[1:] if len(words) > 1 and words[0] == "the" else words


def spellings(name: str) -> set[Words]:
    """Returns the ways to write a name, as folded words: `Müller` is also `Mueller`."""
    written = (
        [name] if name.isascii() else [name, unicodedata.normalize("NFC", name).lower().translate(_DIGRAPHS)]
    )
    return {tuple(words) for words in map(name_words, written) if words}


def roots(name: str) -> set[Words]:
    """Returns the roots of each spelling. A text that uses the name has all of one among its words' `forms`."""
    return {tuple(map(root, words)) for words in spellings(name)}


def personal_names(name: str) -> list[str]:
    """Returns what a person may be called alone, as written: not `Captain`, nor `Cooper` in `Garrick the Cooper`."""
    head = _EPITHET.split(unicodedata.normalize("NFC", name), maxsplit=1)[0]
    parts = []
    for piece in re.split(r"[\s・·=]+", head):
        if UNSPACED.match(piece):
            parts.append(piece)
        elif fold(piece.rstrip(".")) not in HONORIFICS:
            parts += WORD.findall(piece)
    # A Korean name is written solid, and its first syllable is the family's.
    return [head[1:]] if len(head) == 3 and all(map(_IS_HANGUL, head)) else parts


class NameFinder:
    """Finds names whatever their accents, and with the particles, prefixes and endings of their script.

    One word in lower case is not taken for a name, unless `any_case`: someone may be called Ash, but `ash`
    is seldom them.
    """

    def __init__(self, names: Iterable[str], any_case: bool = False) -> None:
        self._any_case = any_case
        self._names: dict[Words, list[tuple[Words, str]]] = {}
        self._beginnings: set[Words] = set()
        self._first_words: set[str] = set()
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        for words in spellings(name):
            key = _key(name, words)
            self._names.setdefault(key, []).append((words, name))
            self._beginnings.update(key[:end] for end in range(1, len(key)))
            self._first_words.add(key[0])

    def remove(self, name: str) -> None:
        """Its beginnings stay, since they only say where a name is worth looking for."""
        for words in spellings(name):
            self._names[_key(name, words)].remove((words, name))

    def names_in(self, text: str) -> set[str]:
        return {name for found in self.find_all(text) for name in found.names}

    def find(self, text: str) -> Iterator[Found]:
        """Yields the names in a text from left to right. Where two overlap, the first wins."""
        free = 0
        for found in self.find_all(text):
            if found.start >= free:
                free = found.end
                yield found

    def find_all(self, text: str) -> Iterator[Found]:
        """Yields the names in a text from left to right, leaving out only those that lie within a longer one."""
        words = list(map(forms, WORD.findall(text)))
        is_unknown = self._first_words.isdisjoint
        starts = [place for place, word in enumerate(words) if not is_unknown(word)]
        spans = [word.span() for word in WORD.finditer(text)] if starts else []
        covered = 0
        for first in starts:
            for end, candidates in reversed(list(self._runs_from(words, first))):
                if end <= covered:
                    break
                start, stop = spans[first][0], spans[end - 1][1]
                written = tuple(word[0] for word in words[first:end])
                if names := self._meant(text, start, stop, written, candidates):
                    covered = end
                    yield Found(start, stop, range(first, end), names)

    def _runs_from(self, words: Sequence[Words], first: int) -> Iterator[tuple[int, list[tuple[Words, str]]]]:
        """Yields the end of each run of words that spells some names, shortest first, with those names."""
        keys: list[Words] = [()]
        for place in range(first, len(words)):
            keys = [(*key, form) for key in keys for form in words[place]]
            if candidates := [one for key in keys for one in self._names.get(key, ())]:
                yield place + 1, candidates
            if not (keys := [key for key in keys if key in self._beginnings]):
                return

    def _meant(
        self, text: str, start: int, end: int, written: Words, candidates: list[tuple[Words, str]]
    ) -> frozenset[str]:
        if not text.isascii() and _is_within_a_word(text, start, end, len(written)):
            return frozenset()
        # `Alexandra` is herself, and no declined form of Alexander.
        names = [name for words, name in candidates if words == written]
        # `silver chains` are only chains, whatever the Silver Chain is.
        if not names and not text[start:end].islower():
            names = [name for _, name in candidates]
        is_tag = text[start - 1 : start] == "#"
        if len(written) == 1 and text[start:end].islower() and not (self._any_case or is_tag):
            return frozenset(filter(str.islower, names))
        return frozenset(names)


def _key(name: str, words: Words) -> Words:
    return words if name.isascii() else tuple(map(root, words))


def _is_within_a_word(text: str, start: int, end: int, length: int) -> bool:
    """Whether characters of an unspaced script are plainly part of a longer word."""
    # A Mac spells one Korean syllable as up to three characters.
    before = unicodedata.normalize("NFC", text[max(0, start - 3) : start])[-1:]
    after = unicodedata.normalize("NFC", text[end : end + 3])[:1]
    if _IS_HANGUL(text[start]) and length <= _SHORT_HANGUL:
        return bool(_IS_HANGUL(before) or (_IS_HANGUL(after) and after not in _KOREAN_PARTICLES))
    if _IS_KATAKANA(text[start]) and _IS_KATAKANA(text[end - 1]) and length <= _SHORT_KATAKANA:
        return bool(_IS_KATAKANA(before) or _IS_KATAKANA(after))
    return False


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
    """Returns the surname and given names in what may be a person's name."""
    if types and "Person" not in types:
        return []
    parts = personal_names(name)
    if not types and len(parts) > _MOST_PARTS:
        return []
    return [part for part in parts if _could_be_a_name(part) and name_words(part) != name_words(name)]


def identifying_parts(name: str, types: Sequence[str]) -> list[str]:
    """Returns the name parts that identify a person. An untyped name with an everyday word has none."""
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
