"""What a reader of a note never sees, and which may run over many lines: comments and scripts."""

import re
from typing import NamedTuple

from lore_engine.formats.marks import has_secret_word

_OPENER = re.compile(
    r"(?=[`%<>#:|\[])(?:`[^`]*`|%%|<!--|<%|#\+begin_(?:query|comment)|:logbook:|(?<!\[)\[spoiler\](?![(\[:])"
    r"|(?<![^\s(*_])\|\|(?=[^\s|-][^|\n]*\|\|)|(?<![^\s(*_])>!(?=.*!<)"
    r"|<(?P<element>script|style|div|span|section|details|p)\b(?P<attributes>[^<>]*)>)",
    re.IGNORECASE,
)
_CLOSERS = {
    "%%": "%%",
    "<!--": "-->",
    "<%": "%>",
    "||": r"\|\|",
    ">!": "!<",
    "[spoiler]": r"\[/spoiler\]",
    "#+begin_comment": r"#\+end_comment",
    "#+begin_query": r"#\+end_query",
    ":logbook:": ":end:",
}
_CODE = ("<%", "#+begin_query", ":logbook:", "script", "style")
_INVISIBLE = re.compile(r"display: *none|visibility: *hidden|(?<!:)\shidden\b", re.IGNORECASE)
_SUMMARY = re.compile(r"\s*<summary\b(.{0,300}?)</summary>", re.IGNORECASE)


class Aside(NamedTuple):
    text: str
    is_code: bool
    start: int
    end: int
    closed: bool


def next_aside(text: str, start: int, stop: int) -> Aside | None:
    """The first that opens between two places. One that is never closed takes the rest of the text."""
    for opener in _OPENER.finditer(text, start, stop):
        mark, element = opener[0].lower(), (opener["element"] or "").lower()
        if mark in _CLOSERS:
            closer = re.compile(_CLOSERS[mark], re.IGNORECASE).search(text, opener.end())
        elif element and (element in _CODE or _is_hidden(opener, text)):
            closer = _end_tag(element, text, opener.end())
        else:
            continue
        inside = text[opener.end() : closer.start() if closer else None]
        end = closer.end() if closer else len(text)
        return Aside(inside, (element or mark) in _CODE, opener.start(), end, bool(closer))
    return None


def without_asides(text: str) -> str:
    kept, done = [], 0
    while aside := next_aside(text, done, len(text)):
        kept.append(text[done : aside.start])
        done = aside.end
    return "".join(kept) + text[done:]


def _is_hidden(opener: re.Match[str], text: str) -> bool:
    """Its tag is about to be dropped, and with it what kept `<div class="secret">` from view."""
    summary = _SUMMARY.match(text, opener.end())
    name = opener["attributes"] + (summary[1] if summary else "")
    return has_secret_word(name) or bool(_INVISIBLE.search(opener["attributes"]))


def _end_tag(element: str, text: str, start: int) -> re.Match[str] | None:
    depth = 1
    for tag in re.compile(rf"<(/?){element}\b[^<>]*>", re.IGNORECASE).finditer(text, start):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag
    return None
