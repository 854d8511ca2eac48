"""A note's footnotes, gathered from its passages and numbered as they are first cited."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from markupsafe import Markup

from lore_engine.model.layout import FOOTNOTE, FOOTNOTE_MARK
from lore_engine.web.notes.prose import Prose, SourceLine

_INLINE = re.compile(r"\^\[([^\[\]]+)\]")


class Footnote(NamedTuple):
    """A footnote as HTML, and the passage that has it."""

    number: int
    html: Markup
    prose: Prose


class Footnotes:
    """Takes the footnotes out of some passages' lines."""

    def __init__(self, passages: Sequence[Prose], keeps_uncited: bool) -> None:
        """One that is not cited here may belong to a secret, so it stays in the text only if `keeps_uncited`."""
        self._keeps_uncited = keeps_uncited
        self._defined: dict[tuple[int, str], tuple[Prose, list[SourceLine]]] = {}
        self._order: list[tuple[int, str]] = []
        noted = [(prose.layout.note, prose) for prose in passages if prose.layout]
        self._cited = {
            (note, "".join(label))
            for note, prose in noted
            for line in prose.lines
            for label in FOOTNOTE_MARK.findall(line.text)
        }
        for note, prose in noted:
            prose.linker.renderer.footnote = partial(self._citation, note)
        self.rest = {prose: list(self._without_footnotes(note, prose)) for note, prose in noted}
        """Each passage's other lines."""

    def rendered(self) -> list[Footnote]:
        """Returns those that have been cited so far, and any that they cite in turn."""
        found = []
        for number, key in enumerate(self._order, 1):
            prose, lines = self._defined[key]
            found.append(Footnote(number, prose.html(lines), prose))
        return found

    def _without_footnotes(self, note: int, prose: Prose) -> Iterator[SourceLine]:
        def taken_out(line: SourceLine, inline: re.Match[str]) -> str:
            label = f"^{len(self._defined)}"
            self._defined[note, label] = prose, [_alone(line, inline[1])]
            return f"[^{label}]"

        footnote: list[SourceLine] = []
        for line in prose.lines:
            defined = FOOTNOTE.match(line.text)
            if defined and ((note, defined[1]) in self._cited or not self._keeps_uncited):
                footnote = [_alone(line, line.text[defined.end() :])]
                self._defined.setdefault((note, defined[1]), (prose, footnote))
            elif footnote and not defined and (line.row.indent or not line.opens_paragraph):
                footnote.append(line)
            else:
                footnote = []
                yield line._replace(text=_INLINE.sub(partial(taken_out, line), line.text))

    def _citation(self, note: int, label: str) -> Markup:
        if (key := (note, label)) not in self._defined:
            return Markup("<sup>{}</sup>").format(label)
        anchor = Markup()
        if key not in self._order:
            self._order.append(key)
            anchor = Markup(' id="cite-{}"').format(len(self._order))
        html = Markup('<sup><a href="#footnote-{0}"{1} role="doc-noteref">{0}</a></sup>')
        return html.format(self._order.index(key) + 1, anchor)


def _alone(line: SourceLine, text: str) -> SourceLine:
    return SourceLine(line.row._replace(indent=0, quotes=0, table=""), text, False)


def without_footnotes(text: str) -> str:
    """A passage's text as far as its first footnote, and with none that is inline."""
    above = takewhile(lambda line: not FOOTNOTE.match(line), text.split("\n"))
    return _INLINE.sub("", "\n".join(above)).strip()
