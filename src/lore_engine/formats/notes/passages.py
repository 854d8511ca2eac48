"""A note's lines, gathered into passages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lore_engine.formats.cutting import cut
from lore_engine.formats.notes.links import link_to
from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.model.names import slug
from lore_engine.model.passage import Passage


class Placed(NamedTuple):
    passage: Passage
    line: int
    scope: Scope


def passages_in(note: Note, folder: str, overlap: int = 0) -> Iterator[Placed]:
    """The text on either side of a callout or comment is joined, so that no gap shows where one was."""
    by_scope: dict[Scope, list[Line]] = defaultdict(list)
    for line in note.lines:
        if line.inline.text:
            by_scope[line.scope].append(line)
        # An embed is a passage of its own, which is hidden with what it shows, and takes nothing along.
        for target in line.inline.embeds:
            text = f"See {link_to(target, folder).name}."
            yield Placed(_passage(text, [target], line.scope, note, folder), line.number, line.scope)
    for scope, lines in by_scope.items():
        for text, within in _stretches(lines, overlap):
            targets = [target for line in within for target in line.inline.links]
            first, last = within[0].number, within[-1].number
            passage = _passage(text, targets, scope, note, folder)
            yield Placed(passage._replace(lines=last - first + 1, rows=_rows(text, within)), first, scope)


def _rows(text: str, lines: Sequence[Line]) -> list[int]:
    """As `Passage.rows`. The blank line that parts two paragraphs counts with the first."""
    if text.count("\n") == lines[-1].number - lines[0].number:
        return []
    rows, following = [0], iter(lines[1:])
    for row in text.split("\n")[1:]:
        line = next(following, None) if row else None
        rows.append(line.number - lines[0].number if line else rows[-1])
    return rows


def _stretches(lines: Sequence[Line], overlap: int) -> Iterator[tuple[str, Sequence[Line]]]:
    """A line that is cut gives its links to every part, since any may be hidden by them."""
    parts, starts = [], [0]
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        parts.append(line.inline.text + ("\n\n" if following and following.opens_paragraph else "\n"))
        starts.append(starts[-1] + len(parts[-1]))
    text = "".join(parts)
    for start, end in cut(text, overlap=overlap):
        yield text[start:end].strip(), lines[bisect_right(starts, start) - 1 : bisect_right(starts, end - 1)]


def _passage(text: str, targets: Sequence[str], scope: Scope, note: Note, folder: str) -> Passage:
    titles = [section.title for section in scope if section.title.text not in ("", text)]
    headings = [title.text for title in titles if slug(title.text) != slug(note.name)]
    targets = [*targets, *(target for title in titles for target in title.links)]
    return Passage(text, headings, [link_to(target, folder).reference for target in targets])
