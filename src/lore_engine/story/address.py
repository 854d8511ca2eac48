"""The shape of an address, such as `The Glass Coast, volume 2, chapter 12 scene 2`."""

import re
from functools import lru_cache
from typing import NamedTuple

from lore_engine.model.names import slug
from lore_engine.story.numerals import CHINESE, NUMBER, number_in, size_of
from lore_engine.time.date import DateError

CHAPTER, SESSION, VOLUME, BOOK = "chapter", "session", "volume", "book"
OPENINGS = ("foreword", "preface", "introduction", "prelude", "prologue")
CLOSINGS = ("epilogue", "afterword")
_SPELLINGS = {
    **dict.fromkeys(("chap", "chp", "ch", "chapitre", "kapitel", "capitulo", "capitolo", "глава"), CHAPTER),
    **dict.fromkeys(("sess", "episode", "ep"), SESSION),
    "prolog": "prologue",
    "epilog": "epilogue",
    "vol": VOLUME,
    "bk": BOOK,
    "pt": "part",
}

CHAPTER_WORD = "(?:chapter|chapitre|chap|chp|ch|kapitel|cap[ií]tulo|capitolo|глава|session|sess|episode|ep)"
NAMED_WORD = f"(?:{'|'.join((*OPENINGS, *CLOSINGS))}|prolog|epilog|interlude)"
PART_WORD = "(?:volume|vol|book|bk|part|pt|act|arc|season)"
PIN = re.compile(r"@[cs][0-9a-v]{11,40}\b")
"""The fingerprint that follows an address which a tool recorded."""

_MOST_CACHED = 20_000
"""An outline is read again after each write, and with it every address."""
_GAP = r"(?: ?#| |(?=\d))"
# A pattern with a number in it is slow to compile, so that waits for its first use.
_PART = rf"({PART_WORD}){_GAP}({NUMBER}) ?"
_SCENE = rf" (?:scene|sc){_GAP}({NUMBER})$"
_SCENE_FIRST = rf"scene{_GAP}({NUMBER}) (?:of|in) (.+)"
_UNIT = rf"(?:({CHAPTER_WORD}){_GAP}({NUMBER})|(?:the )?({NAMED_WORD})(?:{_GAP}({NUMBER}))?)"
_UNIT_OF = rf"({_UNIT}) (?:of|in) (?P<story>.+)"
_TITLED = rf"(?i:(.*\b{CHAPTER_WORD}\.? ?{NUMBER})(?::| [-–—]) .*)"
_TWIN = re.compile(r" ?\((\d{1,4})\)")
_CHINESE_UNITS = {"章": CHAPTER, "回": CHAPTER, "卷": VOLUME, "部": "part", "篇": "part"}
_IN_CHINESE = re.compile(rf"第 ?({CHINESE}) ?([{''.join(_CHINESE_UNITS)}])(?=$|[\W第])")
_POINT = re.compile(r"(?<=\d)\.(?=\d)")
_OF_TIME = re.compile(r"\b(?:before|after|during|between|until|since)\b|^(?:by|from|about|in|at) ")


class AddressError(DateError):
    """An address that fits no scene, or several. The message lists the nearest."""


class AmbiguousAddressError(AddressError):
    """An address that fits several scenes."""


class Part(NamedTuple):
    """A volume, book, part or act."""

    word: str
    number: str

    def __str__(self) -> str:
        return f"{self.word} {self.number}"


class Address(NamedTuple):
    """An address within a story. It has a `word` or a `title`, or neither if it names a whole part."""

    parts: tuple[Part, ...] = ()
    word: str = ""
    number: str = ""
    title: str = ""
    scene: int = 0
    twin: int = 0
    """Which of several chapters that nothing else tells apart, as in `interlude (2)`."""

    @property
    def is_shaped(self) -> bool:
        """Whether it could be nothing but an address, as a title could."""
        return bool(self.word or (self.parts and not self.title))


def usual_word(written: str) -> str:
    """Returns `chapter` for `Ch`, and so on."""
    word = slug(written)
    return _SPELLINGS.get(word, word)


def plain(text: str) -> str:
    """Returns a name as addresses compare it: in lower case, with no punctuation and no leading article."""
    words = slug(_POINT.sub("·", text)).replace("_", " ").replace("·", ".")
    return words.removeprefix("the ")


@lru_cache(maxsize=_MOST_CACHED)
def normalised(text: str) -> tuple[str, int]:
    """Returns an address in plain words, widest part first, and the number of its twin."""
    text = _IN_CHINESE.sub(lambda unit: f" {_CHINESE_UNITS[unit[2]]} {number_in(unit[1])} ", text)
    twin = _TWIN.search(text)
    text = _TWIN.sub("", text) if twin else text
    words, scene = plain(titled[1] if (titled := re.fullmatch(_TITLED, text)) else text), ""
    if first := re.fullmatch(_SCENE_FIRST, words):
        words, scene = first[2], f" scene {first[1]}"
    if within := re.fullmatch(_UNIT_OF, words):
        words = f"{within['story'].removeprefix('the ')} {within[1]}"
    return words + scene, int(twin[1]) if twin else 0


@lru_cache(maxsize=_MOST_CACHED)
def parse(words: str, twin: int = 0) -> Address:
    """Parses what `normalised` gave, once any story's name is taken off its front."""
    parts = []
    while part := re.match(_PART, words):
        parts.append(Part(usual_word(part[1]), number_in(part[2])))
        words = words[part.end() :]
    scene = 0
    if found := re.search(_SCENE, words):
        words, scene = words[: found.start()], size_of(number_in(found[1]))[0] or -1
    if twin and words in (CHAPTER, SESSION):  # It has no number, and no title that this viewer may know.
        return Address(tuple(parts), words, scene=scene, twin=twin)
    if not (unit := re.fullmatch(_UNIT, words)):
        return Address(tuple(parts), title=words.removeprefix("the "), scene=scene, twin=twin)
    number = unit[2] or unit[4]
    return Address(
        tuple(parts), usual_word(unit[1] or unit[3]), number_in(number) if number else "", "", scene, twin
    )


def after_a_name(text: str) -> tuple[str, Address] | None:
    """Splits `The Glass Coast, chapter 3` into a name that may be a story's, and the address within it."""
    for comma in re.finditer("[,:]", text):
        name, address = text[: comma.start()].strip(), parse(*normalised(text[comma.end() :]))
        if address.is_shaped:
            return None if _OF_TIME.search(plain(name)) else (name, address)
    return None


def is_address(text: str) -> bool:
    """Whether a text is an address by its shape alone. A chapter's title is none, and nor is `after chapter 3`."""
    if pin := PIN.search(text):
        return not text[pin.end() :].strip() and len(text[: pin.start()].split()) <= words_before(pin[0])
    return parse(*normalised(text)).is_shaped or after_a_name(text) is not None


def words_before(pin: str) -> int:
    """Returns how many words the address before a pin has, which tells where it begins within a phrase."""
    return int(pin[2], 32)
