"""Reads what a heading, a file's name or a folder's says: `Part II`, `Chapter 3: The Storm`, `07 - Arrival`."""

import re
from enum import IntEnum
from typing import NamedTuple

from lore_engine.formats.notes.note import name_of
from lore_engine.story.address import CHAPTER_WORD, NAMED_WORD, PART_WORD, VOLUME, Part, usual_word
from lore_engine.story.numerals import CHINESE, DIGITS, IN_WORDS, NUMBER, ROMAN, number_in

_GAP = r"(?:[\s._#-]+|(?=\d))"
_BETWEEN = " \t.,:;_|)—–-\u3000\uff1a、·"
# A pattern with a number in it is slow to compile, so that waits for its first use.
_PART = rf"(?i:({PART_WORD}){_GAP}({NUMBER}))"
_CHAPTER = rf"(?i:({CHAPTER_WORD}){_GAP}({NUMBER}))"
_WITHIN_A_NAME = rf"(?i:(?<![^\W_])(?:{_CHAPTER}|[sc](?=\d)({NUMBER})))"
_NAMED = rf"(?i:(?:the )?({NAMED_WORD})(?:{_GAP}({NUMBER}))?(?=$|\s*[.:(—–-]|_))"
_SCENE = rf"(?i:(?<![^\W_])scene{_GAP}({NUMBER}))"
_SESSION = re.compile(r"\W*(?:sess|ep(?!il))", re.IGNORECASE)
_IN_CAPITALS = re.compile(rf"[A-Z]{{3,}} (\d{{1,3}}|(?i:{ROMAN}))[.:](?!\S)")
_BARE = (
    rf"(?i:({DIGITS})(?=$|[.:)_]|\s*[—–-])|({IN_WORDS})(?=\.?$|:| [—–-]))"
    rf"|(?=[IVXLC]+\b)(?i:({ROMAN}))(?=$|[.:]| [—–-])"
)
_LEADING = re.compile(r"(\d{1,3}[a-z]?|0\d+)[ ._-]", re.IGNORECASE)
_CHINESE = re.compile(rf"第 ?({CHINESE}) ?[章回](?!合)")
_BARE_CHINESE = re.compile(rf"(?!\d){CHINESE}(?=$|、)")
_CHINESE_PART = re.compile(rf"第 ?({CHINESE}) ?([卷部篇])(?!分)|卷({CHINESE})(?!\w)")
_CHINESE_NAMES = {
    **dict.fromkeys(("楔子", "序章", "序幕", "引子"), "prologue"),
    **dict.fromkeys(("序", "序言", "前言", "自序"), "preface"),
    **dict.fromkeys(("尾声", "尾聲", "终章", "終章"), "epilogue"),
    **dict.fromkeys(("后记", "後記"), "afterword"),
}
CHINESE_NAMED = re.compile(rf"({'|'.join(' ?'.join(name) for name in _CHINESE_NAMES)})(?!\w|[。\uff0c])")
_DATE = re.compile(r"\d{4}[-._]\d\d?[-._]\d\d?|\d\d?[-._]\d\d?[-._]\d{4}")


class Sort(IntEnum):
    """How plainly a label says that a chapter begins."""

    TITLE = 0
    PART = 1
    SCENE = 2
    NUMBER = 3
    """A number with no word before it, which may be a chapter's or a scene's."""
    CHAPTER = 4


class Label(NamedTuple):
    """What a heading or a name says of the text under it."""

    sort: Sort
    word: str = ""
    """Set for a prologue and its like."""
    number: str = ""
    title: str = ""
    parts: tuple[Part, ...] = ()

    def is_like(self, other: "Label") -> bool:
        """Whether both are of the same chapter, whatever their titles."""
        return (self.word, self.number) == (other.word, other.number)


UNLABELLED = Label(Sort.TITLE)


def label_of(heading: str) -> Label:
    text, parts = heading.replace("\u3000", " ").replace("\xa0", " ").strip("*_ "), []
    if part := _CHINESE_PART.match(text):
        parts.append(Part(VOLUME if part[2] in (None, "卷") else "part", number_in(part[1] or part[3])))
        text = text[part.end() :].lstrip(_BETWEEN)
    while part := re.match(_PART, text):
        parts.append(Part(usual_word(part[1]), number_in(part[2])))
        text = text[part.end() :].lstrip(_BETWEEN)
    label = _unit(text)
    if parts and label.sort < Sort.CHAPTER:
        return Label(Sort.PART, title=text, parts=tuple(parts))
    return label._replace(parts=tuple(parts))


def label_in_session(heading: str, name: Label) -> Label:
    """Reads a heading of a session's note, where `Chapter 2` or `Session 6 recap` begins no other session."""
    label = label_of(heading)
    begins_one = bool(_SESSION.match(heading)) and (name.sort < Sort.NUMBER or label.is_like(name))
    return label if begins_one or label.sort is Sort.SCENE else Label(Sort.TITLE, title=heading)


def _unit(text: str) -> Label:
    def label(sort: Sort, found: re.Match[str], number: str | None, word: str = "") -> Label:
        return Label(sort, word, number_in(number) if number else "", text[found.end() :].lstrip(_BETWEEN))

    if found := re.match(_CHAPTER, text):
        return label(Sort.CHAPTER, found, found[2])
    if found := re.match(_NAMED, text):
        return label(Sort.CHAPTER, found, found[2], usual_word(found[1]))
    if found := CHINESE_NAMED.match(text):
        return label(Sort.CHAPTER, found, None, _CHINESE_NAMES[found[1].replace(" ", "")])
    if found := re.match(_SCENE, text):
        return label(Sort.SCENE, found, found[1])
    if found := _IN_CAPITALS.match(text) or _CHINESE.match(text):
        return label(Sort.CHAPTER, found, found[1])
    found = re.match(_BARE, text) or _BARE_CHINESE.match(text)
    if found and not _DATE.match(text) and not re.fullmatch(r"[1-9]\d{3,}", found[0]):
        return label(Sort.NUMBER, found, found[0])
    return Label(Sort.TITLE, title=text)


def label_of_name(name: str) -> Label:
    """Reads a file's or folder's name, where a number may stand anywhere, and `01 Prologue` is no chapter 1."""
    name = _DATE.sub("", name).strip(_BETWEEN)
    leading = _LEADING.match(name)
    rest = name[leading.end() :].lstrip(_BETWEEN) if leading else name
    label = label_of(rest)
    if label.sort in (Sort.TITLE, Sort.PART) and (found := re.search(_WITHIN_A_NAME, rest)):
        title = rest[found.end() :].lstrip(_BETWEEN)
        label = Label(Sort.CHAPTER, "", number_in(found[2] or found[3]), title, label.parts)
    elif leading and label.sort in (Sort.TITLE, Sort.NUMBER):
        whole = label_of(name)
        label = whole if "." in whole.number else Label(Sort.NUMBER, "", number_in(leading[1]), rest)
    return label._replace(title=_as_title(label.title))


def stem_of(path: str) -> str:
    """Returns a file's name without its folders, its extension or what other programs add."""
    return re.sub(r"(?i)\.(?:txt|docx|epub|scrivx|scriv(?:\.zip)?)$", "", name_of(path))


def names_a_scene(name: str) -> bool:
    """Whether the rest of a chapter file's name is such as `scene 2` or `part 2`."""
    return bool(re.search(_SCENE, name) or re.fullmatch(_PART, name))


def _as_title(text: str) -> str:
    """Returns `The lantern walk` for `the-lantern-walk`."""
    if " " not in text:
        text = re.sub(r"[_-]+", " ", text)
    return text.capitalize() if text.islower() else text
