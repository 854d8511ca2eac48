"""Reads the rows of a Markdown or HTML table as labelled values and list items."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.formats.notes.labels import RULE
from lore_engine.formats.notes.structure.words import WORDS, has_any, has_only, words_of

_CELL = re.compile(r"((?:\[\[[^\[\]]*\]\]|\\\||[^|])*+)(?:\||$)")
_LINKS = re.compile(r"\[\[[^\[\]]*\]\]|\\\|")
_TAG = re.compile(r"<(/?)(table|tr|td|th|dt|dd)\b[^<>]*>", re.IGNORECASE)
_LONGEST_CELL = 2000
_DATE_COLUMNS = {"from": "from", "joined": "from", "since": "from", "start": "from"}
_DATE_COLUMNS |= {"to": "until", "until": "until", "left": "until", "end": "until"}
_LIFE_COLUMNS = frozenset(("age", "born", "life", "lifespan", "lived", "level", "page"))
_REMARK_COLUMNS = frozenset(("note", "description", "detail", "comment", "summary"))


class Cell(NamedTuple):
    """A value in a table. It is about the row's `subject`, if there is one."""

    label: str
    value: str
    line: int
    subject: str = ""
    remarks: tuple[str, ...] = ()


class Table:
    """Takes the lines of a table one at a time."""

    def __init__(self) -> None:
        self._head: Sequence[str] = ()
        self._previous: tuple[Sequence[str], int] = (), 0
        self._html: list[str] | None = None
        self._html_is_head, self._html_line = True, 0

    def takes(self, text: str) -> bool:
        if self._html or ("<" in text and _TAG.search(text)):
            return True
        is_row = "|" in text and "|" in _LINKS.sub("", text)
        return is_row and (
            text.startswith("|") or not re.search(r":\*\*|\*\*:|: ", text.partition("|")[0][:-2])
        )

    def read(self, text: str, line: int, is_boxed: bool) -> Iterator[Cell]:
        if self._html or ("<" in text and _TAG.search(text)):
            yield from self._read_html(text, line, is_boxed)
        elif RULE.fullmatch(text):
            self._head = self._previous[0]
            if _is_first_pair(self._head) and (is_boxed or self._head[1][0].isdigit()):
                yield Cell(self._head[0], self._head[1], self._previous[1])
        else:
            cells = [cell.strip() for cell in _CELL.findall(text.removeprefix("|").removesuffix("|"))[:-1]]
            self._previous = cells, line
            yield from self._row(cells, line, is_boxed)

    def _read_html(self, text: str, line: int, is_boxed: bool) -> Iterator[Cell]:
        parts = _TAG.split(text)
        if self._html:
            self._html[-1] = f"{self._html[-1]} {parts[0]}"[:_LONGEST_CELL]
        for closes, tag, content in zip(parts[1::3], map(str.lower, parts[2::3]), parts[3::3], strict=True):
            if tag in ("tr", "table") or (tag, closes) in (("dt", ""), ("dd", "/")):
                cells, self._html = [cell.strip() for cell in self._html or ()], None
                if cells[1:] and self._html_is_head:
                    self._head = cells
                else:
                    yield from self._row(cells, self._html_line, is_boxed)
                self._html_is_head = True
            if not closes and tag not in ("tr", "table"):
                self._html, self._html_line = self._html or [], line
                self._html.append(content)
                self._html_is_head &= tag == "th"

    def _row(self, cells: Sequence[str], line: int, is_boxed: bool) -> Iterator[Cell]:
        if not cells:
            return
        head = [*self._head, *[""] * len(cells)][: len(cells)]
        named = next((place for place, name in enumerate(head) if _is_name_column(name)), None)
        subject = cells[named or 0]
        if len(cells) > 2 and is_boxed and named is None and all(head):
            yield from (Cell(label, cell, line) for label, cell in zip(head, cells, strict=True))
        elif named is not None or "[" in subject or len(cells) == 1:
            others = [
                (head[place], cell) for place, cell in enumerate(cells) if place != (named or 0) and cell
            ]
            yield Cell("", subject, line, remarks=tuple(_remarks(others)))
            if "[" in subject:
                yield from (Cell(label, cell, line, subject) for label, cell in others if label)
        elif len(cells) == 2 or all(cell.startswith("**") for cell in cells[::2]):
            pairs = zip(cells[::2], cells[1::2], strict=False)
            yield from (Cell(label, value, line) for label, value in pairs if _is_pair(label, value, head))


def _is_name_column(name: str) -> bool:
    return bool(words_of(name)) and has_only(name, WORDS.name_columns) and has_any(name, WORDS.name_columns)


def _is_pair(label: str, value: str, head: Sequence[str]) -> bool:
    """Whether two cells are a label and its value. A head is read before it is known to be one."""
    if not (label and value):
        return False
    return any(head) or "[" in value or (label.startswith("**") and not value.startswith("**"))


def _is_first_pair(head: Sequence[str]) -> bool:
    """Whether the head of an infobox's table is a row like the others, and has not been read as one."""
    if len(head) != 2 or not all(head) or "[" in head[0] or _is_pair(head[0], head[1], ()):
        return False
    return not (head[1].startswith("**") or has_only(head[1], WORDS.value_columns))


def _remarks(cells: Sequence[tuple[str, str]]) -> Iterator[str]:
    """Yields a row's other cells as they would be written in brackets."""
    for label, cell in cells:
        words = words_of(label)
        if len(words) == 1 and words[0] in _DATE_COLUMNS:
            yield f"{_DATE_COLUMNS[words[0]]} {cell}"
        elif has_any(label, _REMARK_COLUMNS):
            opening = re.split(r"[,;.]", cell)[0].split()
            yield " ".join(opening if len(opening) <= 3 else [*opening[:3], "…"])
        elif not has_any(label, _LIFE_COLUMNS):
            yield cell
