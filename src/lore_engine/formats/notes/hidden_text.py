"""Finds the text that a note's readers never see, which may span lines: comments, spoilers and scripts."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from lore_engine.formats.notes.inline import without_links
from lore_engine.formats.notes.labels import label_within
from lore_engine.formats.secrecy.marks import (
    has_secret_word,
    is_block_label,
    may_have_secret_word,
    secret_words,
    words_in,
)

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


class HiddenSpan(NamedTuple):
    """A comment, spoiler or script: its content, and its place in the text."""

    text: str
    is_code: bool
    start: int
    end: int
    closed: bool


def next_hidden_span(text: str, start: int, stop: int) -> HiddenSpan | None:
    """Returns the first hidden span that opens between two offsets. An unclosed one runs to the text's end."""
    spans = (_opened_by(opener, text) for opener in _OPENER.finditer(text, start, stop))
    span = next(filter(None, spans), None)
    if labelled := label_within(text, start, span.start if span else stop):
        begin, end = labelled
        return HiddenSpan(text[begin:end].strip("()[] "), False, begin, end, True)
    return span


# Notes made from one template have most of their lines in common.
@lru_cache(maxsize=4096)
def may_hide(line: str) -> bool:
    """Whether a hidden span could open in a line. Most have no mark at all, or only code."""
    return may_have_secret_word(line) or any(opener[0][0] != "`" for opener in _OPENER.finditer(line))


def without_hidden_text(text: str) -> str:
    kept, done = [], 0
    while span := next_hidden_span(text, done, len(text)):
        kept.append(text[done : span.start])
        done = span.end
    return "".join(kept) + text[done:]


def _opened_by(opener: re.Match[str], text: str) -> HiddenSpan | None:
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


def macro_comment(opener: re.Match[str], text: str) -> HiddenSpan:
    """Returns the comment that `MACRO_COMMENT` opens. It may hold other macros."""
    depth = 1
    for braces in _BRACES.finditer(text, opener.end()):
        depth += 1 if braces[0] == "{{" else -1
        if not depth:
            return _between(opener, braces, text)
    return _between(opener, None, text)


def _between(opener: re.Match[str], closer: re.Match[str] | None, text: str) -> HiddenSpan:
    inside = text[opener.end() : closer.start() if closer else None]
    return HiddenSpan(inside, False, opener.start(), closer.end() if closer else len(text), bool(closer))


def _is_unpaired(text: str, start: int) -> bool:
    """Whether an odd number of `%%` follow. Any of them may lack its partner, so none can be trusted to close."""
    marks = _comment_marks(text)
    return (len(marks) - bisect_left(marks, start)) % 2 == 1


@lru_cache(maxsize=8)
def _comment_marks(text: str) -> list[int]:
    return [found.start() for found in _COMMENT_MARK.finditer(text) if found["mark"]]


def _between_comments(start: int, text: str) -> HiddenSpan | None:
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
    """Returns a comment's label, with 1 if it opens a secret block, -1 if it closes one, and otherwise 0."""
    words = words_in(comment)
    name = " ".join(word for word in words if word not in (*_STARTS, *_ENDS, "of"))
    if not is_block_label(name):
        return "", 0
    closes = comment.lstrip().startswith("/") or any(word in _ENDS for word in words)
    return min(secret_words(name), default=name), -1 if closes else 1


def _line_around(found: re.Match[str], text: str) -> tuple[str, str]:
    """Returns the text before and after a match on its line, up to the length of a table row."""
    before = text[max(0, found.start() - _LONGEST_ROW) : found.start()]
    return before.rpartition("\n")[2], text[found.end() : found.end() + _LONGEST_ROW].partition("\n")[0]


def _spoiler(opener: re.Match[str], text: str) -> HiddenSpan | None:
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


def _bracketed(opener: re.Match[str], text: str) -> HiddenSpan | None:
    """A forum's `[spoiler]text[/spoiler]`. Any other label, such as `[GM]`, may mark only its paragraph."""
    name = opener["code"]
    if not is_block_label(name):
        return None
    closer = re.compile(rf"\[/{re.escape(name)}\]", re.IGNORECASE).search(text, opener.end())
    if not closer and name.lower() != "spoiler":
        closer = _PARAGRAPH_END.search(text, opener.end() + 2)
    return _between(opener, closer, text)


def _element(opener: re.Match[str], text: str) -> HiddenSpan | None:
    """An HTML element that is code or hidden, or a tag that is wrapped over lines, which is dropped."""
    element, tag = opener["element"].lower(), _ATTRIBUTES.match(text, opener.end())
    assert tag is not None
    if (element in _CODE and tag[2]) or _is_hidden(element, tag, text):
        span = _between(tag if tag[2] else opener, _end_tag(element, text, tag.end()), text)
        # The lines of the tag still count, so that those after it keep their numbers.
        wrapped = "\n" * tag[0].count("\n") if tag[2] else ""
        return span._replace(text=wrapped + span.text, is_code=element in _CODE, start=opener.start())
    if tag[2] and "\n" in tag[1] and "=" in tag[1]:
        return HiddenSpan(tag[0], True, opener.start(), tag.end(), True)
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
        is_marked = has_secret_word(attributes + (summary[1] if summary else ""))
        return is_marked or bool(_INVISIBLE.search(attributes))
    has_attributes = "=" in attributes or attributes.strip() == "hidden"
    return is_whole and has_attributes and bool(_INVISIBLE.search(attributes))


def _end_tag(element: str, text: str, start: int) -> re.Match[str] | None:
    depth = 1
    for tag in re.compile(rf"<(/?){element}(?![\w-])[^<>]*>", re.IGNORECASE).finditer(text, start):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag
    return None
