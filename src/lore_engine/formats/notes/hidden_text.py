"""What a reader of a note never sees, and which may run over many lines: comments, spoilers and scripts.

Lines that call themselves secret, as `**GM note:** ...` does, without being a heading or a callout.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from lore_engine.formats.notes.inline import without_links
from lore_engine.formats.secrecy.marks import (
    EMOJI,
    INVISIBLE,
    has_secret_word,
    is_block_label,
    is_secret_label,
    may_have_secret_word,
    secret_words,
    words_in,
)

_DECORATION = re.compile(rf"[{EMOJI}{INVISIBLE}]|</?(?:b|i|u|em|strong|mark|span|p)\b[^<>]*>|~~")
_ITEM = re.compile(r"\s*(?:[-*+]|\d+[.)])\s")
_OPENING = re.compile(
    r"[^\w#\[`\"“]*(?P<label>[^\W_][\w '’\"-]{0,40}?)[*_=) ]*(?::(?!:)| [-–—] |\s*$)(?P<rest>.*)"
)
_ANY_LABEL = re.compile(r"\||\W*\w[\w '’-]{0,30}[*_]*:")
_BARE_WORD = re.compile(r"\w+[^\w:]*")
_LETTER = re.compile(r"[^\W_]")
_WITHIN = re.compile(
    rf"(?:(?<![\[\]])(?P<bracket>[(\[])|(?<=[.!?|] )|(?<=。)|(?<!\S)(?=\*|__|==|[{EMOJI}]))[*_= {EMOJI}]{{0,8}}+"
    rf"(?P<label>[^\W_][\w '’{INVISIBLE}-]{{1,40}}?)[*_= {EMOJI}]{{0,8}}[:\uff1a](?!:)"
)
_WRAPPED_LINES = re.compile(r".*(?:\n(?![ \t>]*(?:$|[-*+#|`:]|\d+[.)] |\w[\w '’-]{0,30}:)).+)*", re.MULTILINE)
_CELL = re.compile(r"(?:\[\[[^\[\]\n]*\]\]|\\\||[^|\n])*+")
_BRACKETED = re.compile(r"\((?:[^()\n]|\([^()\n]*\))*+\)|\[(?:[^\[\]\n]|\[\[[^\[\]\n]*\]\])*+\](?!\()")
RULE = re.compile(r"[ >]*+[ |:]*+-[ |:-]*")
"""The line under a table's head."""


class Reach(Enum):
    """Each also takes whatever is indented under it."""

    PARAGRAPH = auto()
    TABLE = auto()
    SECTION = auto()


class Label(NamedTuple):
    name: str
    reach: Reach

    def runs_into(self, line: str) -> bool:
        """Whether it takes a line that follows with no gap, and is not indented under it."""
        return self.reach is Reach.TABLE or not (_ITEM.match(line) or _ANY_LABEL.match(line))


def label_of(line: str, following: str) -> Label | None:
    if not may_have_secret_word(line):
        return None
    line = _DECORATION.sub("", line).replace("\uff1a", ": ")
    if "|" in line:
        is_head = "|" in following and RULE.fullmatch(following)
        cells = line.strip("| ").split("|")
        for cell in cells if is_head else cells[:1]:
            if is_secret_label(cell) and "[" not in cell:
                return Label(cell.strip("*: "), Reach.TABLE if is_head else Reach.PARAGRAPH)
    item = _ITEM.match(line)
    opening = _OPENING.match(line, item.end() if item else 0)
    if not (opening and is_secret_label(opening["label"])):
        return None
    if item or _LETTER.search(opening["rest"]):
        return Label(opening["label"], Reach.PARAGRAPH)
    # One bare word may be the title of a chapter, or the end of a sentence that was wrapped.
    return None if _BARE_WORD.fullmatch(line.strip()) else Label(opening["label"], Reach.SECTION)


def label_within(text: str, start: int, stop: int) -> tuple[int, int] | None:
    """Where a label in the middle of a line, as in `Tall. **Secret:** a lich`, begins and stops hiding.

    It takes its brackets or its table cell, and else the rest of its paragraph.
    """
    if not may_have_secret_word(text[start:stop]):
        return None
    line = text.rfind("\n", 0, start) + 1
    item = _ITEM.match(text, line, stop)
    first_letter = _LETTER.search(text, item.end() if item else line, stop)
    for found in _WITHIN.finditer(text, start, stop):
        if first_letter and first_letter.start() < found.start() and is_secret_label(found["label"]):
            in_table = text[line : first_letter.start()].lstrip("> ").startswith("|")
            reach = _BRACKETED.match(text, found.start()) or (_CELL if in_table else _WRAPPED_LINES).match(
                text, found.start()
            )
            return reach.span() if reach else None
    return None


MACRO_COMMENT = re.compile(r"\{\{\s*(?://|comment:+)", re.IGNORECASE)
"""Opens a `{{// comment}}`, as chat programs have it."""
_BRACES = re.compile(r"\{\{|\}\}")
_OPENER = re.compile(
    r"(?=[`%<>#:|\[{])(?:`[^`]*`|%%|<!--|<%|#\+begin_(?:query|comment)|:logbook:|\|\|"
    rf"|(?P<macro>{MACRO_COMMENT.pattern})"
    r"|(?<![^\s(*_])>!(?:(?=.*!<)|(?=[^\[!]))"
    r"|(?<![\[\]!])\[(?P<code>[a-z][\w '-]{1,30})(?:=[^\[\]]{0,80})?\](?![(\[:])"
    r"|<(?P<element>[a-z][\w-]{0,30})(?![^\s/>]))",
    re.IGNORECASE,
)
_CLOSERS = {
    "%%": "%%",
    "<!--": "-->",
    "<%": "%>",
    ">!": "!<",
    "#+begin_comment": r"#\+end_comment",
    "#+begin_query": r"#\+end_query",
    ":logbook:": ":end:",
}
_CODE = ("<%", "#+begin_query", ":logbook:", "script", "style")
_PARAGRAPH_END = re.compile(r"(?=\n[ \t]*\n|\n#+ |\Z)")

_COMMENT_MARK = re.compile(
    r"^[ \t>]*(```|~~~)+ *(?!ad-|te?xt|plain|md|markdown)\w(?s:.*?)(?:^[ \t>]*\1|\Z)"
    r"|`[^`\n]*`|^%(?:%~|(?!%)).*|(?P<mark>%%)",
    re.MULTILINE,
)
_SHORT_COMMENT = re.compile(r"(?:<!--|%%)([\w\s/:'’!=*-]{2,60}?)(?:-->|%%)")
_STARTS, _ENDS = ("begin", "start"), ("end", "stop")

_LONGEST_ROW = 2000
_BARS = re.compile(r"\|\|")
_SPOILER_IN_TABLE = re.compile(r"(?<![^\s(*_])\|\|[^\s|-](?:\[\[[^\[\]\n]*\]\]|[^|\n])*+\|\|")

_CONTAINERS = ("div", "span", "section", "details", "p")
_EMPTY_ELEMENTS = ("img", "br", "hr", "input", "source", "link", "meta")
# In a quote, each line of a tag that is wrapped begins with the quote's marks.
_ATTRIBUTES = re.compile(r"((?:[^<>\n]|\n[> \t]*(?=[\w-]+=)|\n(?![ \t]*\n)){0,2000}+)(>)?")
_NAMING = re.compile(r"""\b(?:class|id|data-[\w-]+) *= *(?:"[^"\n]*|'[^'\n]*|\S*)""", re.IGNORECASE)
_INVISIBLE = re.compile(
    r"display: *none|visibility: *hidden|(?<!:)\shidden\b|class=[\"']?hidden\b", re.IGNORECASE
)
_SUMMARY = re.compile(r"\s*<summary\b(.{0,300}?)</summary>", re.IGNORECASE | re.DOTALL)


class Aside(NamedTuple):
    text: str
    is_code: bool
    start: int
    end: int
    closed: bool


def next_aside(text: str, start: int, stop: int) -> Aside | None:
    """The first that opens between two places. One that is never closed takes the rest of the text."""
    asides = (_opened_by(opener, text) for opener in _OPENER.finditer(text, start, stop))
    aside = next(filter(None, asides), None)
    if labelled := label_within(text, start, aside.start if aside else stop):
        begin, end = labelled
        return Aside(text[begin:end].strip("()[] "), False, begin, end, True)
    return aside


def without_asides(text: str) -> str:
    kept, done = [], 0
    while aside := next_aside(text, done, len(text)):
        kept.append(text[done : aside.start])
        done = aside.end
    return "".join(kept) + text[done:]


def _opened_by(opener: re.Match[str], text: str) -> Aside | None:
    mark = opener[0].lower()
    if opener["element"]:
        return _element(opener, text)
    if opener["code"]:
        return _bracketed(opener, text)
    if opener["macro"]:
        return macro_comment(opener, text)
    if mark == "||":
        return _spoiler(opener, text)
    if mark not in _CLOSERS:
        return None
    if mark == "%%" and _is_unpaired(text, opener.start()):
        return _between(opener, None, text)
    if mark in ("%%", "<!--") and (block := _between_comments(opener.start(), text)):
        return block
    closer = re.compile(_CLOSERS[mark], re.IGNORECASE).search(text, opener.end())
    return _between(opener, closer, text)._replace(is_code=mark in _CODE)


def macro_comment(opener: re.Match[str], text: str) -> Aside:
    """Returns the comment that `MACRO_COMMENT` opens. It may hold other macros."""
    depth = 1
    for braces in _BRACES.finditer(text, opener.end()):
        depth += 1 if braces[0] == "{{" else -1
        if not depth:
            return _between(opener, braces, text)
    return _between(opener, None, text)


def _between(opener: re.Match[str], closer: re.Match[str] | None, text: str) -> Aside:
    inside = text[opener.end() : closer.start() if closer else None]
    return Aside(inside, False, opener.start(), closer.end() if closer else len(text), bool(closer))


def _is_unpaired(text: str, start: int) -> bool:
    """Whether an odd number of `%%` follow. Any of them may lack its partner, so none can be trusted to close."""
    marks = _comment_marks(text)
    return (len(marks) - bisect_left(marks, start)) % 2 == 1


@lru_cache(maxsize=8)
def _comment_marks(text: str) -> list[int]:
    return [found.start() for found in _COMMENT_MARK.finditer(text) if found["mark"]]


def _between_comments(start: int, text: str) -> Aside | None:
    """What stands between `<!-- gm-only -->` and `<!-- /gm-only -->`."""
    opener = _SHORT_COMMENT.match(text, start)
    if not opener or _as_boundary(opener[1])[1] != 1:
        return None
    if closer := _closing_comments(text).get(start):
        return _between(opener, closer, text)
    # Within a sentence, and with nothing to close it, it is a remark like any other.
    before, after = _line_around(opener, text)
    return None if before.strip(" \t>") and after.strip() else _between(opener, None, text)


@lru_cache(maxsize=8)
def _closing_comments(text: str) -> dict[int, re.Match[str]]:
    """The comment that closes each block, by the place of the one that opens it."""
    opened: dict[str, list[int]] = defaultdict(list)
    closers = {}
    for mark in re.finditer("<!--|%%", text):
        if comment := _SHORT_COMMENT.match(text, mark.start()):
            label, step = _as_boundary(comment[1])
            if step == 1:
                opened[label].append(comment.start())
            elif step and opened[label]:
                closers[opened[label].pop()] = comment
    return closers


@lru_cache(maxsize=1024)
def _as_boundary(comment: str) -> tuple[str, int]:
    """The label of a comment that is only that, with 1 if it opens a block and -1 if it closes one."""
    words = words_in(comment)
    name = " ".join(word for word in words if word not in (*_STARTS, *_ENDS, "of"))
    if not is_block_label(name):
        return "", 0
    closes = comment.lstrip().startswith("/") or any(word in _ENDS for word in words)
    return min(secret_words(name), default=name), -1 if closes else 1


def _line_around(found: re.Match[str], text: str) -> tuple[str, str]:
    """What stands before and after it on its line, as far as a table's row could reach."""
    before = text[max(0, found.start() - _LONGEST_ROW) : found.start()]
    return before.rpartition("\n")[2], text[found.end() : found.end() + _LONGEST_ROW].partition("\n")[0]


def _spoiler(opener: re.Match[str], text: str) -> Aside | None:
    """`||text||`. In a table, two bars may also stand around an empty cell."""
    before, after = _line_around(opener, text)
    closer = _BARS.search(text, opener.end())
    if "|" in without_links(f"{before} {after}").replace("||", ""):
        return _between(opener, closer, text) if _SPOILER_IN_TABLE.match(text, opener.start()) else None
    if not after.strip("|-: \t") or (after[0].isspace() and "||" not in after):
        return None
    bars, ends = _places(_BARS, text), _places(_PARAGRAPH_END, text)
    end = ends[bisect_left(ends, opener.end())]
    is_paired = (bisect_left(bars, end) - bisect_left(bars, opener.end())) % 2 == 1
    return _between(opener, closer if is_paired else None, text)


@lru_cache(maxsize=16)
def _places(mark: re.Pattern[str], text: str) -> list[int]:
    return [found.start() for found in mark.finditer(text)]


def _bracketed(opener: re.Match[str], text: str) -> Aside | None:
    """A forum's `[spoiler]text[/spoiler]`. Any other label, such as `[GM]`, may mark only its paragraph."""
    name = opener["code"]
    if not is_block_label(name):
        return None
    closer = re.compile(rf"\[/{re.escape(name)}\]", re.IGNORECASE).search(text, opener.end())
    if not closer and name.lower() != "spoiler":
        closer = _PARAGRAPH_END.search(text, opener.end() + 2)
    return _between(opener, closer, text)


def _element(opener: re.Match[str], text: str) -> Aside | None:
    """An HTML element that is code or hidden, or a tag that is wrapped over lines, which is dropped."""
    element, tag = opener["element"].lower(), _ATTRIBUTES.match(text, opener.end())
    assert tag is not None
    if (element in _CODE and tag[2]) or _is_hidden(element, tag, text):
        aside = _between(tag if tag[2] else opener, _end_tag(element, text, tag.end()), text)
        # The lines of the tag still count, so that those after it keep their numbers.
        wrapped = "\n" * tag[0].count("\n") if tag[2] else ""
        return aside._replace(text=wrapped + aside.text, is_code=element in _CODE, start=opener.start())
    if tag[2] and "\n" in tag[1] and "=" in tag[1]:
        return Aside(tag[0], True, opener.start(), tag.end(), True)
    return None


def _is_hidden(element: str, tag: re.Match[str], text: str) -> bool:
    """Whether a tag keeps its content from view, as `<div class="secret">` does. The tag itself is dropped."""
    attributes, is_whole = tag[1], bool(tag[2])
    if element in _EMPTY_ELEMENTS or (attributes.endswith("/") and element not in _CONTAINERS):
        return False
    if is_block_label(element) or any(map(has_secret_word, _NAMING.findall(attributes))):
        return True
    if is_whole and element in _CONTAINERS:
        summary = _SUMMARY.match(text, tag.end())
        return has_secret_word(attributes + (summary[1] if summary else "")) or bool(
            _INVISIBLE.search(attributes)
        )
    return (
        is_whole
        and ("=" in attributes or attributes.strip() == "hidden")
        and bool(_INVISIBLE.search(attributes))
    )


def _end_tag(element: str, text: str, start: int) -> re.Match[str] | None:
    depth = 1
    for tag in re.compile(rf"<(/?){element}(?![\w-])[^<>]*>", re.IGNORECASE).finditer(text, start):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag
    return None
