"""Finds a note's entries: the labelled values and list items in its body, each with the titles above it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from lore_engine.formats.notes.inline import plain, read_links, without_html, without_links, without_tags
from lore_engine.formats.notes.note import Note
from lore_engine.formats.notes.outline import Scope, Section, Written
from lore_engine.formats.notes.structure.tables import Table
from lore_engine.formats.notes.structure.words import WORDS, has_only, is_doubtful, is_section, words_of
from lore_engine.model.names import slug

_BOX = re.compile(r"info[- ]?box|stat[- ]?block|sidebar|wiki|fact[- ]?(?:box|sheet)", re.IGNORECASE)
_BULLET = re.compile(r"(?:(?:[-*+•]|\d+[.)])\s+)+")
_BOLD = re.compile(r"</?(?:b|strong)>|(?<!\w)__|__(?!\w)", re.IGNORECASE)
_WRAPPER = re.compile(r"</?(?:p|li|ul|div|span|center|font|i|em|u|small)\b[^<>]*>", re.IGNORECASE)
_ICON = re.compile(r":[A-Za-z][\w-]+:|\((?:e?s)\)|`")
_AROUND = re.compile(r"^[\W_]+|(?:[^\w)?]|_)+$")
_LABELLED = re.compile(
    r"[^\w\[*]{0,4}(?::\w+: )?(?:\*\*\*?(?P<bold>[^*\[\]]{1,50}?)(?::\*\*\*?|\*\*\*? ?(?::| [-–—] | (?=\[\[)))"
    r"|[*_]?(?P<bare>[^\W_][^:*\[\]|.!?\"“]{0,40}?)[*_]?:[*_]?(?=\s|\[|$))(?P<value>.*)"
)
_PHRASE = re.compile(
    r"\**(?P<bold>)(?P<bare>[A-Z][a-z]+(?: [a-z]+)? (?:of|by|in|to|with|for))\** (?P<value>(?:the )?\[.*)"
)
_NEXT_LABEL = re.compile(r"(?:<br ?/?>|[ ·•|;,])+(?=\*\*[^*\[\]]{1,40}(?::\*\*|\*\*:))")
_ALL_BOLD = re.compile(r"\W{0,4}\*\*[^*]+\*\*+")
_CODE_FIELD = re.compile(r"(\w[\w -]{0,30}): +([^|>{&*].*?)(?: +#.*)?")
_LONGEST_LINE, _LONGEST_TITLE = 2000, 200

Form = Literal["line", "box", "code"]


class Title(NamedTuple):
    """A heading, or a line that leads into a list."""

    text: str
    link: str = ""
    """The note that it names, if it is only a link."""
    is_section: bool = False
    """Whether what stands under it still speaks of the note's own subject."""
    is_lead: bool = False


_UNKNOWN = Title("")


class Entry(NamedTuple):
    """A value with its label, or an item of a list, which has none."""

    label: str
    value: str
    """As written, with its links."""
    line: int
    scope: Scope
    over: tuple[Title, ...]
    """Outermost first."""
    form: Form = "line"
    remarks: tuple[str, ...] = ()
    """The other cells of its row."""

    @property
    def is_about_note(self) -> bool:
        return all(title.is_section for title in self.over)


def entries_of(note: Note, is_open: Callable[[Scope], bool] = lambda _scope: True) -> list[Entry]:
    """Returns a note's entries. Each scope is read apart, so hidden text changes no entry outside it."""
    titles = _Titles(note, is_open)
    reader: _ScopeReader | None = None
    readers: dict[Scope, _ScopeReader] = {}
    entries: list[Entry] = []
    for line in note.written:
        if len(line.text) > _LONGEST_LINE or (line.kind == "heading" and "[" not in line.text):
            continue
        reader = reader if reader and reader.scope is line.scope else readers.get(line.scope)
        if reader is None:
            form: Form = "box" if any(map(_is_box, line.scope)) else "line"
            reader = readers[line.scope] = _ScopeReader(line.scope, titles.over(line.scope), form)
            if line.scope and not line.scope[-1].title.text and (outer := readers.get(line.scope[:-1])):
                reader.carry_on(outer, line)
        entries += reader.read(line)
    return entries


@lru_cache(maxsize=4096)
def label_text(written: str) -> str:
    """Returns a label or a title without its emphasis, icons and colon."""
    return _AROUND.sub("", plain(_ICON.sub("", without_tags(without_html(read_links(written).text)))))


def _is_box(section: Section) -> bool:
    return section.kind == "callout" and _names_a_box(section.name)


@lru_cache(maxsize=1024)
def _names_a_box(name: str) -> bool:
    return bool(_BOX.search(name))


@lru_cache(maxsize=4096)
def _title_of(written: str, is_lead: bool = False) -> Title:
    text, links = label_text(written), read_links(written).links
    is_a_link = len(links) == 1 and "#" not in written and not words_of(without_links(written))
    return Title(
        text, links[0] if is_a_link else "", bool(written) and not links and is_section(text), is_lead
    )


class _Titles:
    """Turns the sections of one note into titles. Its own title, and its infobox's, may say anything."""

    def __init__(self, note: Note, is_open: Callable[[Scope], bool]) -> None:
        self._name, self._name_words = slug(note.name), frozenset(words_of(note.name)) - WORDS.fillers
        headings = [line for line in note.written if line.kind == "heading"]
        self._written = {line.scope[-1]: line for line in headings if "[" in line.text}
        self._titles: dict[Section, Title | None] = {}
        scopes = [line.scope for line in headings]
        tops = [scope[0] for scope in scopes if len(scope) == 1 and is_open(scope)]
        firsts = [one for one in tops if one.rank == 1]
        self._own = {
            one for one in tops[:1] if self._name_words <= set(words_of(one.name)) or firsts == [one]
        }
        boxes = {
            one
            for scope in {id(line.scope): line.scope for line in note.written}.values()
            for place, one in enumerate(scope[:2])
            if _is_box(one) and self._own.issuperset(scope[:place]) and is_open(scope[: place + 1])
        }
        if len(boxes) == 1:
            in_box = (scope[-1] for scope in scopes if scope[1:] and scope[-2] in boxes and is_open(scope))
            self._own |= {*boxes, *[one for one in in_box if one.rank < 3][:1]}

    def over(self, scope: Scope) -> tuple[Title, ...]:
        self._titles.update({one: self._title(one) for one in scope if one not in self._titles})
        return tuple(filter(None, map(self._titles.get, scope)))

    def _title(self, section: Section) -> Title | None:
        if section.kind == "callout" and is_doubtful(section.name):
            return Title(section.name)
        if not section.title.text:
            return None
        written = self._written.get(section)
        title = _title_of(written.text if written else section.title.text)
        is_named = not self._name_words.isdisjoint(words_of(title.text))
        if slug(title.text.rpartition(": ")[2]) == self._name or (
            is_named and has_only(title.text, self._name_words)
        ):
            return None
        if section in self._own and not title.is_section:
            # A lone `# Members` or `# Rumours` is a heading like any other, but it hides no label.
            return title._replace(link="", is_section=not is_doubtful(title.text))
        is_its_part = is_named and has_only(title.text, self._name_words | WORDS.sections | {"s"})
        return title._replace(is_section=True) if is_its_part else title


@dataclass
class _ScopeReader:
    """Reads the lines of one section, and remembers those that lead into others."""

    scope: Scope
    headings: tuple[Title, ...]
    form: Form
    bold: tuple[Title, ...] = ()
    """A line in bold, which is a heading in all but its marks."""
    leads: list[tuple[int, str, bool]] = field(default_factory=list)
    """The lines that a list may hang from: the margin that its items must pass, the text, and any colon."""
    table: Table = field(default_factory=Table)
    last_line: int = 0
    awaits_value: bool = False

    def carry_on(self, outer: "_ScopeReader", line: Written) -> None:
        """Starts a comment or a plain callout where the text around it has got to."""
        self.bold, self.leads = outer.bold, [lead for lead in outer.leads if lead[0] < 0]
        if outer.last_line == line.number and outer.awaits_value:
            self.leads = [(-1, text, is_lead) for _, text, is_lead in outer.leads]
        elif outer.last_line == line.number:
            self.headings += (_UNKNOWN,)  # It is an aside on the line that it stands in.

    def read(self, line: Written) -> Iterator[Entry]:
        self.last_line, self.awaits_value = line.number, False
        text = _BOLD.sub("**", line.text).strip()
        if line.kind == "heading":
            if (found := _LABELLED.fullmatch(text)) and "[" in found["value"]:
                yield from self._labelled(found, line.number, self.headings[:-1])
            elif text.lstrip("*_").startswith("["):
                yield Entry("", text, line.number, self.scope, self.headings[:-1], self.form)
        elif line.kind == "code":
            if found := _CODE_FIELD.fullmatch(line.text.rstrip()):
                yield Entry(found[1], found[2].strip("\"'"), line.number, self.scope, self.headings, "code")
        elif self.table.takes(text):
            yield from self._rows(text, line.number)
        else:
            self.table = Table()
            yield from self._line(_WRAPPER.sub("", text.replace("<li>", "- ")).strip(), line)

    def _over(self) -> tuple[Title, ...]:
        return (*self.headings, *self.bold, *(_title_of(text, is_lead) for _, text, is_lead in self.leads))

    def _rows(self, text: str, number: int) -> Iterator[Entry]:
        self.leads = [lead for lead in self.leads if lead[0] < 0]
        for cell in self.table.read(text, number, is_boxed=self.form == "box"):
            over = (*self._over(), *([_title_of(cell.subject)] if cell.subject else []))
            label = "" if "[" in cell.label else label_text(cell.label)
            if label or not cell.label:
                yield Entry(label, cell.value, cell.line, self.scope, over, self.form, cell.remarks)

    def _line(self, text: str, line: Written) -> Iterator[Entry]:
        bullet = _BULLET.match(text)
        text = text[bullet.end() :] if bullet else text
        found = _LABELLED.fullmatch(text)
        is_listed = bullet or (not found and text.lstrip("*_").startswith("[") and not text.endswith(":"))
        self.leads = [lead for lead in self.leads if is_listed and lead[0] < line.margin]
        over = self._over()
        if text.endswith((":", ":**", ":*")) or (found and not found["value"].strip("* ")):
            self.leads.append((line.margin if bullet else -1, text, True))
            self.awaits_value = True
        elif not bullet and _ALL_BOLD.fullmatch(text):
            if "[" in text:
                yield Entry("", text, line.number, self.scope, self.headings, self.form)
            self.bold, self.leads = (_title_of(text),), []
        else:
            if found:
                for part in _NEXT_LABEL.split(text):
                    if one := _LABELLED.fullmatch(part):
                        yield from self._labelled(one, line.number, over)
            elif phrase := _PHRASE.fullmatch(text):
                yield from self._labelled(phrase, line.number, over)
            elif is_listed:
                yield Entry("", text, line.number, self.scope, over, self.form)
            if is_listed:
                self.leads.append((line.margin, text if len(text) < _LONGEST_TITLE else "", False))

    def _labelled(self, found: re.Match[str], number: int, over: tuple[Title, ...]) -> Iterator[Entry]:
        if label := label_text(found["bold"] or found["bare"]):
            yield Entry(label, found["value"].strip(), number, self.scope, over, self.form)
