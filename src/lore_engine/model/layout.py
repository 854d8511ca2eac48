"""How a passage was set out in its note: what a page needs, beyond the words, to draw it as an editor would.

A layout is no part of a claim's key, so emphasis can come and go without disturbing a reveal or a hold. It is not
searched for secret names either, so none of its author's words may be shown from it to anyone else.
"""

import json
import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

FOOTNOTE = re.compile(r"\[\^([^\[\]\s]+)\]: *")
"""What opens a footnote's own text."""
FOOTNOTE_MARK = re.compile(r"\[\^([^\[\]\s]+)\](?!:)|(?<=.)\[\^([^\[\]\s]+)\]")


class Frame(NamedTuple):
    """A heading, callout or comment that a passage lies within."""

    line: int
    kind: Literal["heading", "callout", "comment"]
    is_titled: bool = False
    """Whether it has the next of the passage's headings."""
    style: str = ""
    """A heading's level, or one of the known types of callout."""
    fold: str = ""
    """`+` for a callout that can be folded, and `-` for one that starts so."""


class Row(NamedTuple):
    """One line of a passage that is not blank. Its `line` puts it in order, and is never shown."""

    line: int
    indent: int = 0
    quotes: int = 0
    table: str = ""
    """`CELLS` for a row of a table. For its head, `l`, `c` or `r` for the alignment of each column."""
    follows_rule: bool = False


CELLS = "|"


class Span(NamedTuple):
    """Some characters of a passage that were emphasised or linked."""

    start: int
    end: int
    kind: Literal["strong", "em", "mark", "u", "s", "sub", "sup", "link", "url"]
    link: int = -1
    """A link's place among its passage's links, or -1 if it leads to a heading of the same note."""
    address: str = ""
    """The slug of the heading that a link leads to, or a `url` itself."""


class Layout(NamedTuple):
    """The frames around a passage or a picture, outermost first, and its rows and spans."""

    note: int
    """A hash that tells its note from the others of an entity."""
    frames: Sequence[Frame]
    rows: Sequence[Row]
    spans: Sequence[Span] = ()
    overlap: int = 0
    """How many of its first characters repeat the passage before, as a chapter's may."""

    def as_text(self) -> str:
        return _encode(self)

    def without_links(self) -> "Layout":
        return self._replace(spans=[span for span in self.spans if span.kind not in ("link", "url")])


def read_layout(text: str) -> Layout | None:
    if not text:
        return None
    note, frames, rows, spans, overlap = json.loads(text)
    return Layout(
        note,
        [Frame(*one) for one in frames],
        [Row(*one) for one in rows],
        [Span(*one) for one in spans],
        overlap,
    )


_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
