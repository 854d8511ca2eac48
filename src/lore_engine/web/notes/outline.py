"""The outline of a page, read from its HTML so that it lists whichever sections the page has."""

import re
from typing import NamedTuple

from markupsafe import Markup

_HEADING = re.compile(r'<h([2-6]) id="([^"]+)"(?![^<>]*data-unlisted)[^<>]*>(.*?)</h\1>', re.DOTALL)
_DEEPEST = 2


class Entry(NamedTuple):
    """A heading, and how many others it is under."""

    depth: int
    anchor: str
    title: str


def outline_of(html: str) -> list[Entry]:
    entries, above = [], list[str]()
    for level, anchor, title in _HEADING.findall(html):
        above = [one for one in above if one < level]
        if len(above) <= _DEEPEST:
            entries.append(Entry(len(above), Markup(anchor).unescape(), Markup(title).striptags()))
        above.append(level)
    return entries
