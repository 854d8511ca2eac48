"""Cuts the text of a note into passages, each with the scope that decides who may read it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from lore_engine.formats.chunks import cut
from lore_engine.formats.notes.inline import Inline, link_to
from lore_engine.formats.notes.layout import layout_of
from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.model.claim import Passage
from lore_engine.model.names import slug
from lore_engine.model.paragraphs import boundaries

_slug = lru_cache(maxsize=1024)(slug)


def passages_in(
    note: Note, folder: str, overlap: int = 0, apart: Sequence[Sequence[str]] = ()
) -> Iterator[tuple[Passage, int, Scope]]:
    """Yields each passage with its line and scope. Text around a callout or comment is joined, to show no gap."""
    by_scope: dict[Scope, list[Line]] = defaultdict(list)
    for line in note.lines:
        if line.inline.text:
            by_scope[line.scope].append(line)
        # An embed is a passage of its own, which is hidden with what it shows, and takes nothing along.
        for target in line.inline.embeds:
            text = f"See {link_to(target, folder).name}."
            passage = _passage(text, [target], line.scope, note, folder)
            shown = Line(Inline(text, written=f"See [[{target}]]."), line.number, line.scope, True)
            layout = layout_of(passage, [shown], 0, note.name, folder)
            yield passage._replace(layout=layout), line.number, line.scope
    for scope, lines in by_scope.items():
        for text, within, skipped, repeated in _chunks(lines, overlap, apart):
            targets = [target for line in within for target in line.inline.links]
            first, last = within[0].number, within[-1].number
            passage = _passage(text, targets, scope, note, folder)
            passage = passage._replace(lines=last - first + 1, rows=_rows(text, within), overlap=repeated)
            yield (
                passage._replace(layout=layout_of(passage, within, skipped, note.name, folder)),
                first,
                scope,
            )


def _rows(text: str, lines: Sequence[Line]) -> list[int]:
    """Returns `Passage.rows`. The blank line between two paragraphs counts with the first."""
    if text.count("\n") == lines[-1].number - lines[0].number:
        return []
    rows, following = [0], iter(lines[1:])
    for row in text.split("\n")[1:]:
        line = next(following, None) if row else None
        rows.append(line.number - lines[0].number if line else rows[-1])
    return rows


def _chunks(
    lines: Sequence[Line], overlap: int, apart: Sequence[Sequence[str]]
) -> Iterator[tuple[str, Sequence[Line], int, int]]:
    """Yields each passage's text and lines, how far into the first it starts, and its overlap.

    Each part of a cut line gets its links, as any may hide it.
    """
    parts, starts = [], [0]
    for line, following in zip(lines, [*lines[1:], None], strict=True):
        parts.append(line.inline.text + ("\n\n" if following and following.opens_paragraph else "\n"))
        starts.append(starts[-1] + len(parts[-1]))
    text, done = "".join(parts), 0
    for start, end in _spans(text, overlap, apart):
        first, chunk = bisect_right(starts, start) - 1, text[start:end]
        within, skipped = (
            lines[first : bisect_right(starts, end - 1)],
            end - len(chunk.lstrip()) - starts[first],
        )
        yield chunk.strip(), within, skipped, len(text[start:done].strip())
        done = end


def _spans(text: str, overlap: int, apart: Sequence[Sequence[str]]) -> Iterator[tuple[int, int]]:
    """Cuts a text to size, and around each group of paragraphs that must stand `apart`."""
    for start, end in cut(text, overlap=overlap):
        offsets = boundaries(text[start:end], apart) if apart else []
        yield from pairwise([start, *(start + offset for offset in offsets), end])


def _passage(text: str, targets: Sequence[str], scope: Scope, note: Note, folder: str) -> Passage:
    titles = [section.title for section in scope if section.title.text not in ("", text)]
    headings = [title.text for title in titles if _slug(title.text) != _slug(note.name)]
    targets = [*targets, *(target for title in titles for target in title.links)]
    return Passage(text, headings, [link_to(target, folder).reference for target in targets])
