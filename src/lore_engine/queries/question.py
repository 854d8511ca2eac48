"""What a question in plain words is about. There is no LLM here: only names, and the words of relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby

import yaml

from lore_engine.model.names import snake
from lore_engine.queries.search import COMMON
from lore_engine.view.mentions import Word, mentions, words_in
from lore_engine.view.view import View

_MOST_WORDS = 60
_MOST_TOPICS = 5
_MOST_BEARERS = 3
_SECOND_PERSON = ("you", "your", "yours", "yourself", "thou", "thy", "thee")
_COURTESIES = re.compile(
    r"\b((do|did|have|can|could|would|will|don't) you( ever| really| please)?|you) "
    r"(know|knew|hear|heard|tell|say|think|believe|remember|recall|explain)\b|\bthank you\b",
    re.IGNORECASE,
)
_ENDINGS = re.compile(r"(?<=\w{3})(ies|ied|ing|ers|er|ed|es|s|e|y)$")


@dataclass(frozen=True)
class Question:
    topics: list[int]
    """The entities that it names."""
    stems: frozenset[str]
    """Its other words, which may stand for relations and properties."""
    hints: frozenset[str]
    """Stems that lean towards some facts and demand none, as `where` does."""
    words: list[str]
    """Its other words, as text to search for."""
    unknown_names: bool
    """It names something that this viewer has never heard of."""

    def cues(self, *names: str) -> frozenset[str]:
        """Those of its stems that stand for a relation or property of these names."""
        return (self.stems | self.hints) & _cues(*names)


def read_question(view: View, asked: int, text: str) -> Question:
    words = words_in(_COURTESIES.sub(" ", text))[:_MOST_WORDS]
    named = [found for found in mentions(view, words) if not _is_small_talk(words[found.start : found.end])]
    covered = {place for found in named for place in range(found.start, found.end)}
    topics, rest, unknown_names = [found.entity.key for found in named], [], False
    for phrase, is_name in _phrases(words, covered):
        bearers = view.cast.with_words([word.slug.removesuffix("s") for word in phrase], _MOST_BEARERS + 1)
        if 0 < len(bearers) <= _MOST_BEARERS and (is_name or not (named or _is_cue(phrase[0]))):
            topics += bearers
        else:
            rest += [word.slug for word in phrase]
            unknown_names = unknown_names or (is_name and not bearers)
    if any(word.slug in _SECOND_PERSON for word in words):
        topics.append(asked)
    hints = frozenset(stem(word.slug) for word in words if word.slug in ("where", "when"))
    return Question(
        list(dict.fromkeys(topics))[:_MOST_TOPICS], frozenset(map(stem, rest)), hints, rest, unknown_names
    )


def stem(word: str) -> str:
    return _ENDINGS.sub("", word)


def is_cue(word_stem: str) -> bool:
    """Whether a word asks for some particular relation or property, whatever this world records."""
    return word_stem in _all_cues()


def _is_cue(word: Word) -> bool:
    return is_cue(stem(word.slug))


def _is_small_talk(words: list[Word]) -> bool:
    """Someone may be called Will, but `will` is seldom them."""
    return all(_is_filler(word) for word in words) and not words[-1].written.istitle()


def _is_filler(word: Word) -> bool:
    return word.slug in COMMON or word.slug in _SECOND_PERSON or word.slug in _vocabulary()["filler"]


def _phrases(words: list[Word], covered: set[int]) -> Iterator[tuple[list[Word], bool]]:
    """Capitalised words that stand together are one name. Every other word stands alone."""

    def kind(place: int) -> str:
        if place in covered or _is_filler(words[place]):
            return "none"
        return (
            "name"
            if words[place].written[0].isupper() and (place > 0 or not _is_cue(words[place]))
            else "word"
        )

    for found, places in groupby(range(len(words)), kind):
        run = [words[place] for place in places]
        if found == "name":
            yield run, True
        elif found == "word":
            yield from (([word], False) for word in run)


@lru_cache(maxsize=4096)
def _cues(*names: str) -> frozenset[str]:
    own = [word for name in names for word in snake(name).split("_") if word not in COMMON]
    others = [word for name in names for word in _vocabulary().get(name, ())]
    return frozenset(map(stem, (*own, *others)))


@cache
def _all_cues() -> frozenset[str]:
    return _cues(*(name for name in _vocabulary() if name != "filler"))


@cache
def _vocabulary() -> dict[str, frozenset[str]]:
    text = files(__package__).joinpath("cues.yaml").read_text(encoding="utf-8")
    return {name: frozenset(words.split()) for name, words in yaml.load(text, yaml.CBaseLoader).items()}
