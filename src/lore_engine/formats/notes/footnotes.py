"""Keeps a footnote as secret as the text that cites it, though it stands at the foot of the note."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Line, Scope
from lore_engine.model.layout import FOOTNOTE, FOOTNOTE_MARK


def with_secret_footnotes(note: Note, is_secret: Callable[[Scope], object]) -> Note:
    """Moves each footnote that only secret sections cite into the first of them."""
    footnotes = list(_footnotes(note.lines))
    cited = _citations(note.lines) if footnotes else {}
    moved: dict[tuple[int, Scope], Scope] = {}
    # One footnote may cite another, so each move can bring more.
    while due := [
        (lines, scopes[0])
        for label, lines in footnotes
        if (scopes := [moved.get(place, place[1]) for place in cited.get(label, ())])
        and (lines[0].number, lines[0].scope) not in moved
        and all(map(is_secret, scopes))
    ]:
        for lines, citing in due:
            own = lines[0].scope
            scope = tuple(dict.fromkeys((*citing, *own))) if is_secret(own) else citing
            moved |= {(line.number, own): scope for line in lines}
    return _rescoped(note, moved) if moved else note


def _footnotes(lines: Sequence[Line]) -> Iterator[tuple[str, list[Line]]]:
    """Yields each footnote's label and lines. It goes on over what is indented, or follows with no gap."""
    for place, first in enumerate(lines):
        if defined := FOOTNOTE.match(first.inline.text):
            own = [first]
            for line in (lines[later] for later in range(place + 1, len(lines))):
                if any(section.kind == "comment" for section in line.scope[len(first.scope) :]):
                    continue
                is_apart = line.scope != first.scope or (line.opens_paragraph and not line.shape[0])
                if is_apart or FOOTNOTE.match(line.inline.text):
                    break
                own.append(line)
            yield defined[1].casefold(), own


def _citations(lines: Sequence[Line]) -> dict[str, list[tuple[int, Scope]]]:
    """Returns the line and scope of each place that cites a label, in the text or in a title."""
    cited = defaultdict(list)
    for line in lines:
        titles = [(one.title.text, one.line, line.scope[: at + 1]) for at, one in enumerate(line.scope)]
        for text, number, scope in (*titles, (line.inline.text, line.number, line.scope)):
            for label in FOOTNOTE_MARK.findall(text):
                cited["".join(label).casefold()].append((number, scope))
    return cited


def _rescoped(note: Note, moved: Mapping[tuple[int, Scope], Scope]) -> Note:
    def scope_of(number: int, scope: Scope) -> Scope:
        return moved.get((number, scope), scope)

    return note._replace(
        lines=[one._replace(scope=scope_of(one.number, one.scope)) for one in note.lines],
        written=[one._replace(scope=scope_of(one.number, one.scope)) for one in note.written],
        fields=[one._replace(scope=scope_of(one.line, one.scope)) for one in note.fields],
        tagged=[(tag, line, scope_of(line, scope)) for tag, line, scope in note.tagged],
    )
