"""Splits a value into the things that it names, each with what is remarked of it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lore_engine.formats.notes.inline import LINK, plain, read_links, without_html
from lore_engine.formats.notes.structure.words import (
    WORDS,
    has_any,
    has_only,
    is_blank,
    is_doubtful,
    words_of,
)
from lore_engine.formats.secrecy.marks import has_secret_word
from lore_engine.model.binding import Link

# While a value is taken apart, one character of the private use area stands for each link.
_FIRST, _MOST_LINKS = 0xF0000, 1000
_HELD = "[\U000f0000-\U000f03e7]"
_HELD_LINK = re.compile(_HELD)
_BREAK = re.compile(r"<br ?/?>|</li>|</p>|;(?![^()]*\))", re.IGNORECASE)
_EMPHASIS = re.compile(r"\*+|==|(?<!\w)_+|_+(?!\w)")
_ITEM = re.compile(
    rf"[^\w\[~?\U000f0000-\U000f03e7]*(?P<before>(?:[^\W\d_]+[ .-]+){{0,3}}?)(?P<link>{_HELD})"
    r"[\"'”’]?(?P<brackets>(?: *[(\[][^()\[\]]*[)\]])*) *"
)
_NEXT = re.compile(r"(?:[,/&·•+|]|and\b|(?=\s*[\U000f0000-\U000f03e7]))(?: *and\b)?")
_DESCRIPTION = re.compile(
    rf"[^\w?~\U000f0000-\U000f03e7]*$|(?:[-–—:,→]+|\.(?= )|and\b"
    r"|the (?=[A-Z]\w+(?: [A-Z]\w+)?(?:$| *[-–—:,(]))"
    rf"|(?=(?:in|of|at) +(?:the )?{_HELD}|since |until |from \d))(.*)"
)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_PARTS = re.compile(r"[,;/]| [-–—] (?=[^\W\d])(?!present|now)| and |\. ")
_NAME = re.compile(r"(?P<name>[^(\[:]+?)(?P<rest> *(?:[(\[:]| [-–—] ).*)?")
_COMMA = re.compile(r",(?![^()]*\))")
_SPAN = re.compile(
    r"(?:r\. ?|reigned |ruled |served )?(?:"
    r"(?:since|from|joined(?: in)?) (?P<since>(?:(?! to | until ).)+)"
    r"|(?:until|till|left(?: in)?) (?P<until>.+)"
    r"|(?:from )?(?P<start>.+?) ?(?:[–—]| to | until | - |(?<=\w)-) ?(?P<end>.*))",
    re.IGNORECASE,
)
_STILL = ("", "present", "now", "current", "today", "ongoing")
_SECRETLY = frozenset(("secretly", "hidden", "covert", "covertly"))
_BESIDE_A_MARK = frozenset(("in", "kept", "note", "info", "member", "membership", "agent", "ally", "leader"))
_OPENING_WORDS = 3


class Item(NamedTuple):
    """One thing that a value names."""

    target: str
    is_linked: bool
    remarks: Sequence[str] = ()
    """Each part of what stands in its brackets, and the first clause of what follows."""

    @property
    def is_secret(self) -> bool:
        """Whether a remark only marks it, as `secret member` does, unlike `secret meeting hall`."""
        marks = (one for one in self.remarks if has_secret_word(one) or has_any(one, _SECRETLY))
        return any("…" not in one and has_only(one, _SECRETLY | _BESIDE_A_MARK) for one in marks)


def items_in(value: str, remarks: Sequence[str] = ()) -> list[Item]:
    """Returns what a value names for certain. A link within a sentence, or beside a doubt, is left out."""
    targets: list[str] = []

    def held(link: re.Match[str]) -> str:
        found = read_links(link[0]).links
        if link["embed"] or len(targets) == _MOST_LINKS:
            return ""
        # A link to a heading means something within that note.
        targets.append(found[0] if found and "#" not in link[0] else "")
        return chr(_FIRST + len(targets) - 1)

    items: list[Item] = []
    for piece in _BREAK.split(LINK.sub(held, _HELD_LINK.sub("", value))):
        text = plain(_EMPHASIS.sub("", without_html(piece)))
        items += _linked(text, targets) if _HELD_LINK.search(text) else _named(text)
    beside = [part for remark in remarks for part in _parts(plain(_EMPHASIS.sub("", LINK.sub("…", remark))))]
    return [
        item._replace(remarks=(*item.remarks, *beside))
        for item in items
        if not (is_blank(Link(item.target).name) or any(map(_casts_doubt, (*item.remarks, *beside))))
    ]


def _casts_doubt(remark: str) -> bool:
    """Whether a remark doubts its item. Further into a description, a word such as `dream` is about something else."""
    return is_doubtful(" ".join(remark.split()[:2]) if "…" in remark else remark)


def _linked(text: str, targets: Sequence[str]) -> Iterator[Item]:
    start = 0
    while found := _ITEM.match(text, start):
        before = words_of(found["before"])
        former = [word for word in before if word in WORDS.former]
        if not WORDS.titles.issuperset(word for word in before if word not in former):
            return
        remarks = [*former, *_bracketed(found["brackets"])]
        following = _NEXT.match(text, found.end())
        if following and _is_item(text, following.end()):
            start = following.end()
        elif described := _DESCRIPTION.match(text, found.end()):
            if described[0].startswith(".") and is_doubtful(described[1] or ""):  # "Or so she claims."
                return
            remarks, start = [*remarks, *_described(described[1] or "")], len(text)
        else:
            return
        yield Item(targets[ord(found["link"]) - _FIRST], True, remarks)


def _is_item(text: str, start: int) -> bool:
    found = _ITEM.match(text, start)
    return found is not None and (WORDS.titles | WORDS.former).issuperset(words_of(found["before"]))


def _named(text: str) -> Iterator[Item]:
    is_described = re.search(" [-–—] |: ", text)
    for part in [text] if is_described else _COMMA.split(text):
        if found := _NAME.fullmatch(part.strip()):
            yield Item(found["name"].strip(' ."“”'), False, _described((found["rest"] or "").lstrip(" :-–—")))


def _parts(text: str) -> list[str]:
    return [part.strip(" .") for part in _PARTS.split(text) if part.strip(" .")]


def _bracketed(text: str) -> list[str]:
    return [part for inner in _BRACKETS.findall(text) for part in _parts(inner)]


def _described(text: str) -> list[str]:
    """Returns the remarks in a description: its brackets, and its opening. The rest may be about anything."""
    opening = _parts(_BRACKETS.sub("", text))[:1]
    is_long = opening and len(opening[0].split()) > _OPENING_WORDS and not _SPAN.fullmatch(opening[0])
    return [
        *([" ".join(opening[0].split()[:_OPENING_WORDS]) + " …"] if is_long else opening),
        *_bracketed(text),
    ]


def span_in(remarks: Sequence[str], is_date: Callable[[str], bool]) -> tuple[str, str]:
    """Returns the dates in remarks such as `790-801` or `since 790`. An end that cannot be read is unknown."""
    start = end = ""
    for found in filter(None, map(_SPAN.fullmatch, remarks)):
        first, last = found["since"] or found["start"] or "", (found["until"] or found["end"] or "").strip()
        last = "" if last.lower() in _STILL else last
        if (
            first.isdecimal()
            and last[:1].isdecimal()
            and is_date(dated := f"{first} {last.partition(' ')[2]}")
        ):
            first = dated.strip()  # In `790-801 AF`, the era is that of both.
        if not first or is_date(first):
            start, end = first or start, (last if is_date(last) else "unknown") if last else end
    return start, end
