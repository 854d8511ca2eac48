"""Parsing a question in plain English into entities, terms and a time, by word lists and word order alone."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from importlib.resources import files
from itertools import islice
from typing import Any, NamedTuple

import yaml

from lore_engine.model.name_finder import HONORIFICS
from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology
from lore_engine.model.words import stem, word_list
from lore_engine.queries.character.spelling import corrected
from lore_engine.queries.character.ties import LIVING
from lore_engine.story.address import is_address
from lore_engine.story.moments import has_address
from lore_engine.time.date import Date, DateError
from lore_engine.view.passages import Word, mentions, words_in
from lore_engine.view.view import View

# `LED_BY` and `HAS_MEMBER` only turn the sentence round: `led` and `member` still read forward.
_TURNED = re.compile(r"^HA[SD]_|_BY$")
_MOST_WORDS = 60
_MOST_TOPICS = 5
_MOST_TERMS = 8
_MOST_BEARERS = 3
_MOST_GUESSES = 16
_LONGEST_GUESS = 3
_LONGEST_KIN_WORD = 5
_PLURAL = re.compile(r"s(?=_in_law|_by_|$)|(?<=child)ren$")
_SECOND_PERSON = ("you", "your", "yours", "yourself", "youre", "u", "ur", "thou", "thy", "thee")
_POSSESSIVE_PRONOUNS = ("your", "ur", "thy")
_JOINING = ("the", "a", "an", "any", "of", "in", "on", "to", "with", "for")
_COURTESIES = re.compile(
    r"\b((do|did|have|can|could|would|will|don'?t) )?(you|u)( ever| really| please)? "
    r"(know|knew|hear|heard|tell|say|think|feel|believe|remember|recall|explain|make of)\b"
    r"|\b(thank you|for a living)\b",
    re.IGNORECASE,
)
_CONTRACTED = re.compile(r"\b(where|when)['’]?s\b", re.IGNORECASE)
_TIME = re.compile(r"\b(?:in|during|around) (?:the (?=year))?((?:year )?-?\d[\w ]{0,40}?)\W*$", re.IGNORECASE)
_MOMENT = re.compile(r"\b(in|during|at|as of|by|before|after) (?=(.+))", re.IGNORECASE)
_LONGEST_ADDRESS = 10
Keys = tuple[int, ...]


class Cues(NamedTuple):
    """The stems that ask for a relation, by direction: for PARENT_OF, `father` is forward and `son` backward."""

    forward: frozenset[str]
    backward: frozenset[str]

    @property
    def either(self) -> frozenset[str]:
        return self.forward | self.backward


@lru_cache(maxsize=4096)
def relation_cues(ontology: Ontology, name: str) -> Cues:
    spec = ontology.relation(name)[0].spec
    inverse = snake(spec.inverse or "").upper()
    forward = cues(name) | (own_stems(inverse) if _TURNED.search(inverse) else set())
    backward = _listed(inverse) | (own_stems(inverse) - forward)
    return Cues(forward | backward, forward | backward) if spec.symmetric else Cues(forward, backward)


@lru_cache(maxsize=4096)
def cues(name: str) -> frozenset[str]:
    """Returns the stems of the words that ask for a relation or a property."""
    return own_stems(name) | _listed(name)


@lru_cache(maxsize=4096)
def own_stems(name: str) -> frozenset[str]:
    return _cue_stems(word for word in snake(name).split("_") if word and word not in word_list("common"))


@lru_cache(maxsize=16)
def all_cues(ontology: Ontology) -> frozenset[str]:
    return frozenset().union(*map(cues, (*ontology.relation_names, *_vocabulary()["asking"])))


def _listed(name: str) -> frozenset[str]:
    return _cue_stems(_vocabulary()["asking"].get(name, "").split())


def _cue_stems(words: Iterable[str]) -> frozenset[str]:
    """Returns the stems of some words, and of the words that `cues.yaml` pairs with them."""
    stems = frozenset(map(stem, words))
    return stems | {stem(other) for other, word in _vocabulary()["pairs"].items() if stem(word) in stems}


@cache
def _vocabulary() -> Any:
    return yaml.load(files(__package__).joinpath("cues.yaml").read_text(encoding="utf-8"), yaml.CBaseLoader)


class Term(NamedTuple):
    """A word that asks for something, with the entities that word order makes its subjects or objects."""

    word: str
    is_cue: bool
    """The word stands for some relation or property, whatever this world records."""
    subjects: Keys = ()
    """As in `whom did Ann kill`."""
    objects: Keys = ()
    """As in `who killed Ann`, `the father of Ann` and `Ann's father`."""
    unknown_object: str = ""
    """The word that stands where its object would, if that is no name that the viewer knows."""
    kin: str = ""
    """The relation that the word names, if it is one for kin, such as `aunts` or `sister in law`."""

    @property
    def stem(self) -> str:
        return stem(self.word)


class Question(NamedTuple):
    """A parsed question."""

    topics: list[int]
    """The entities that the question names."""
    names: frozenset[str]
    """The stems by which it names them."""
    terms: list[Term]
    weak_cues: frozenset[str]
    """Words such as `where`, which favour some facts."""
    time: Date | None


class _Piece(NamedTuple):
    """A word, or the words of one name."""

    words: Sequence[Word]
    bearers: Keys = ()

    @property
    def text(self) -> str:
        return "_".join(word.slug for word in self.words)


def read_question(
    view: View, caller: View, asked: int, text: str, step: Callable[[Question], Keys]
) -> Question:
    """Parses a question put to the character `asked`. `step` finds whom a phrase such as `Ann's father` means."""
    text, time = _without_time(view, text)
    words = words_in(_COURTESIES.sub(" ", _CONTRACTED.sub(r"\1 is", text)))[:_MOST_WORDS]
    pieces = _pieces(view, asked, words)
    asking = all_cues(view.ontology)
    unplaced = (
        one.words[0] for one in pieces if _asks(one) and not (one.words[1:] or stem(one.text) in asking)
    )
    meant = {word: corrected(view, caller, word) for word in islice(unplaced, _MOST_TERMS)}
    if any(word != other for word, other in meant.items()):
        pieces = _pieces(view, asked, [meant.get(word, word) for word in words])
    return _as_question(view, _after_steps(view, _without_honorifics(pieces), time, step), time)


def _after_steps(
    view: View, pieces: list[_Piece], time: Date | None, step: Callable[[Question], Keys]
) -> list[_Piece]:
    """Makes a name of `Ann's father` or `the ruler of Orr`, if the question goes on to ask something of them."""
    for start, end in _phrases(view, pieces):
        rest = _as_question(view, [*pieces[:start], *pieces[end:]], time)
        asks_more = any(term.is_cue and term.word not in ("called", "named") for term in rest.terms)
        if asks_more and (bearers := step(_as_question(view, pieces[start:end], time))):
            # It goes by its bearer's name, which texts use, and stays a possessive if the phrase was one.
            words = words_in(view.entities[bearers[0]].name() + "'s" * _ends_in_possessive(pieces[end - 1]))
            name = _Piece(words, bearers)
            return _after_steps(view, [*pieces[:start], name, *pieces[end:]], time, step)
    return pieces


def _ends_in_possessive(piece: _Piece) -> bool:
    return piece.words[-1].written.endswith(("'s", "’s"))


def _phrases(view: View, pieces: list[_Piece]) -> Iterator[tuple[int, int]]:
    """Yields the spans of pieces that describe someone by their relation to a name."""
    for place, piece in enumerate(pieces):
        following = [one.text for one in pieces[place + 1 : place + 3]]
        if piece.bearers and following and _asks(pieces[place + 1]) and _is_possessive(view, piece):
            yield place, place + 2
        elif _asks(piece) and following[:1] == ["of"]:
            end = place + 3 + (following[1:] == ["the"])
            yield from [(place, end)] if end <= len(pieces) and pieces[end - 1].bearers else ()


def _as_question(view: View, pieces: list[_Piece], time: Date | None) -> Question:
    topics = list(dict.fromkeys(key for piece in pieces for key in piece.bearers))[:_MOST_TOPICS]
    naming = (word for piece in pieces if piece.bearers for word in piece.words if not _is_filler(word.slug))
    weak_cues = word_list("weak_cues").intersection(piece.text for piece in pieces if not piece.bearers)
    terms = [_term(view, pieces, place) for place, piece in enumerate(pieces) if _asks(piece)]
    terms = terms or _weak_terms(weak_cues, tuple(topics))
    return Question(
        topics, frozenset(stem(word.slug) for word in naming), terms[:_MOST_TERMS], weak_cues, time
    )


def _without_time(view: View, text: str) -> tuple[str, Date | None]:
    if found := _TIME.search(text):
        with suppress(DateError):
            return text[: found.start()], view.setting.parse(found[1])
    for found in _MOMENT.finditer(text) if has_address(text) else ():
        words = found[2].split()[:_LONGEST_ADDRESS]
        for address in (" ".join(words[:end]).rstrip("?!.,;") for end in range(len(words), 0, -1)):
            if is_address(address):
                with suppress(DateError):
                    date = view.story.date(f"{found[1]} {address}")
                    view.place_lives()
                    rest = " ".join(found[2].split()[len(address.split()) :])
                    return f"{text[: found.start()]} {rest}", date
    return text, None


def _pieces(view: View, asked: int, words: list[Word]) -> list[_Piece]:
    names, pieces, start = _names(view, words), [], 0
    while start < len(words):
        end = max((last for first, last in names if first == start), default=start + 1)
        if (start, end) not in names:
            end = _end_of_kin_word(view, words, start)
        bearers = names.get((start, end)) or _pointed_at(view, asked, words[start].slug)
        pieces.append(_Piece(words[start:end], bearers))
        start = end
    return pieces


def _end_of_kin_word(view: View, words: list[Word], start: int) -> int:
    """Returns where a phrase such as `great aunt` ends, or else where the one word does."""
    ends = range(min(start + _LONGEST_KIN_WORD, len(words)), start + 1, -1)
    return next((end for end in ends if _kin_relation(view, _Piece(words[start:end]).text)), start + 1)


def _kin_relation(view: View, text: str) -> str:
    singular = _PLURAL.sub("", text.replace("wives", "wife"))
    name = f"{singular.upper()}_OF"
    return name if view.ontology.relation(name)[0].genders else ""


def _pointed_at(view: View, asked: int, word: str) -> Keys:
    if word == "here":
        homes = (fact for fact in view.links(asked, at=view.calendar.now) if fact.predicate in LIVING)
        return tuple(fact.object for fact in islice(homes, _MOST_BEARERS))
    return (asked,) if word in _SECOND_PERSON else ()


def _names(view: View, words: list[Word]) -> dict[tuple[int, int], Keys]:
    """Finds whole names, and parts of names that few entities have, keyed by their span of words."""
    names: dict[tuple[int, int], Keys] = {}
    for start, end, entity in mentions(view, words):
        # Someone may be called Will, but `will` is seldom them.
        if words[end - 1].written.istitle() or not all(_is_filler(word.slug) for word in words[start:end]):
            names[start, end] = (*names.get((start, end), ()), entity.key)
    guesses = (span for span in _possible_names(view, words) if not any(_cuts(span, name) for name in names))
    for start, end in islice(guesses, _MOST_GUESSES):
        if bearers := _bearing_part(view, words[start:end]):
            names[start, end] = bearers
    return names


def _cuts(span: tuple[int, int], name: tuple[int, int]) -> bool:
    """A guess may swallow a name, as `aldric the younger` does `aldric`, but takes no part of one."""
    overlaps = span[0] < name[1] and name[0] < span[1]
    return overlaps and (span == name or name[0] < span[0] or span[1] < name[1])


def _possible_names(view: View, words: list[Word]) -> Iterator[tuple[int, int]]:
    asking = all_cues(view.ontology)
    for start in range(len(words)):
        for end in range(min(start + _LONGEST_GUESS, len(words)), start, -1):
            first, last = words[start].slug, words[end - 1].slug
            if not (_is_filler(first) or _is_filler(last) or {stem(first), stem(last)} <= asking):
                yield start, end


def _bearing_part(view: View, words: list[Word]) -> Keys:
    """A final s may be a possessive that has lost its apostrophe."""
    *before, last = (word.slug for word in words)
    for ending in dict.fromkeys((last, last.removesuffix("s"))):
        if bearers := view.entities.with_words([*before, ending], _MOST_BEARERS + 1):
            return tuple(bearers) if len(bearers) <= _MOST_BEARERS else ()
    return ()


def _without_honorifics(pieces: list[_Piece]) -> list[_Piece]:
    def is_honorific(place: int) -> bool:
        before_name = any(piece.bearers for piece in pieces[place + 1 : place + 2])
        return before_name and not pieces[place].bearers and pieces[place].text in HONORIFICS

    return [piece for place, piece in enumerate(pieces) if not is_honorific(place)]


def _term(view: View, pieces: list[_Piece], place: int) -> Term:
    asking, nothing = all_cues(view.ontology), _Piece(())
    verb, before = (nothing, nothing, *(piece for piece in pieces[:place] if piece.text != "the"))[-2:]
    after = next((piece for piece in pieces[place + 1 :] if piece.text not in _JOINING), nothing)
    word, kin = pieces[place].text, _kin_relation(view, pieces[place].text)
    term = Term(word, stem(word) in asking or bool(kin), objects=after.bearers, kin=kin)
    if before.bearers and verb.text in ("do", "does", "did"):
        term = term._replace(subjects=before.bearers)
        if pieces[0].text in ("who", "whom"):
            return term
    elif before.bearers and not after.bearers and _is_possessive(view, before):
        return term._replace(objects=before.bearers)
    return (
        term._replace(unknown_object=after.text) if _asks(after) and stem(after.text) not in asking else term
    )


def _is_possessive(view: View, name: _Piece) -> bool:
    last = name.words[-1].slug
    if last in _POSSESSIVE_PRONOUNS or not last.endswith("s"):
        return last in _POSSESSIVE_PRONOUNS
    spellings = (text for key in name.bearers for text in view.entities[key].known_as.names)
    return all(word.slug != last for text in spellings for word in words_in(text))


def _weak_terms(weak_cues: frozenset[str], topics: Keys) -> list[Term]:
    """With no other word to go by, `where is Ann` asks for a place, and `who has the cup` for a holder."""
    if "where" in weak_cues:
        return [Term("where", True, subjects=topics)]
    return [Term(word, True) for word in sorted(weak_cues)[-1:]]


def _asks(piece: _Piece) -> bool:
    return bool(piece.words) and not piece.bearers and not _is_filler(piece.text)


def _is_filler(word: str) -> bool:
    lists = map(word_list, ("common", "question_fillers", "weak_cues"))
    return word == "here" or word in _SECOND_PERSON or any(word in words for words in lists)
