"""Parses a note's front matter and body as written, before lore.yaml gives their parts a meaning."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from lore_engine.formats.notes.hidden_text import without_hidden_text
from lore_engine.formats.notes.inline import (
    as_tag,
    read_links,
    without_code,
    without_extension,
    without_html,
    without_links,
)
from lore_engine.formats.notes.outline import Line, Outline, Scope, Section, Written
from lore_engine.formats.secrecy.marks import INVISIBLE, has_secret_word
from lore_engine.formats.yaml.fields import LONGEST_NAME
from lore_engine.formats.yaml.nodes import Node, read_documents, values_under
from lore_engine.model.names import snake
from lore_engine.model.problem import Problems
from lore_engine.model.revision import UPLOAD_PREFIX

OPENING = re.compile(r"\s*(---|\+\+\+)[ \t]*\n")
CLOSING = re.compile(r"^(---+|\.\.\.|\+\+\+)[ \t]*$\n?", re.MULTILINE)
_KEY = re.compile(r"^[\w\"'][^:=\n]{0,60}[:=]", re.MULTILINE)
_TAGS = re.compile(r"^tags? *:.*(\n[ \t-].*)*", re.MULTILINE | re.IGNORECASE)
_BARE_HASH = re.compile(r"(?<=[\s\[,])#(?=\w)")

TAG_KEYS = ("tags", "tag")

NOTION_ID = re.compile(r" [0-9a-f]{32}\b")
"""What Notion adds to the name of each file and folder that it exports."""

_OWN_NAME = re.compile(r"`= ?this\.file\.(?:name|link)`|<% ?tp\.file\.title ?%>|\{\{title\}\}")
_EMBEDDED_FILE = re.compile(r"(?m)^\[[^\[\]\n]*\]: <?data:[\w/+.-]+;base64,\S*|(?<=;base64,)[\w+/=]+")
_INVISIBLE = re.compile(f"[{INVISIBLE}]")
_INVISIBLE_IN_MARK = re.compile(rf"(?:^|(?<=[#%|>\[!:]))[{INVISIBLE}]++(?=[!-~ ])", re.MULTILINE)
_BETWEEN_LINKS = re.compile(r"(?:\W|\band\b)*")
_ITEM = r'"(?:[^"\\]|\\.)*+"|!?\[\[[^\[\]]*+\]\]|-?\d++(?:\.\d++)?|true|false'
_LIST = re.compile(rf"(?:(?:{_ITEM})\s*+,\s*+)++(?:{_ITEM})?")
_DATE_PARTS = ("year", "month", "day", "hour", "minute", "second")
_BETWEEN_TAGS = re.compile(r"[\s,#]+")


class FrontMatter(NamedTuple):
    """The YAML at the top of a note."""

    fields: dict[str, Node]
    length: int = 0
    """How many characters of the note it takes up."""
    readable: bool = True


def read_front_matter(text: str, problems: Problems) -> FrontMatter:
    opening = OPENING.match(text)
    if not opening:
        return FrontMatter({})
    first_line = opening[0].count("\n") + 1
    closing = CLOSING.search(text, opening.end())
    if not closing:
        if not _KEY.match(text[opening.end() :].lstrip()):
            return FrontMatter({})  # It was only a rule.
        return _unreadable(text, problems, first_line - 1, "it has no end; put `---` on a line below it")

    # To YAML, the tag in `tags: #secret` would be a comment.
    written = _TAGS.sub(lambda tags: _BARE_HASH.sub("", tags[0]), text[opening.end() : closing.start()])
    found = Problems(problems.source)
    root, *more = read_documents(written, found, first_line=first_line) or [Node({}, first_line)]
    if found.failed:
        return _unreadable(written, problems, found.all()[0].line, found.all()[0].message)
    if more or not isinstance(root.value, dict):
        return _unreadable(
            written, problems, first_line, "it must be `key: value` pairs, with a space after each colon"
        )
    return FrontMatter(root.value, closing.end())


def _unreadable(text: str, problems: Problems, line: int, cause: str) -> FrontMatter:
    cause += ". If the `---` at the top is only a break, write it as `***`"
    problems.warn(line, f"the front matter cannot be read, so only the author sees this note: {cause}")
    # Its other names must go on hiding what uses them.
    aliases = [
        Node(name, line) for name in values_under(("alias", "aliases"), text) if len(name) <= LONGEST_NAME
    ]
    return FrontMatter({"aliases": Node(aliases, line)} if aliases else {}, readable=False)


class Value(NamedTuple):
    """One value of a field."""

    text: str
    """The text as a reader sees it."""
    links: tuple[str, ...]
    line: int
    is_only_links: bool = False


class Field(NamedTuple):
    """A key of the front matter, a `key:: value` in the body, or a labelled value there."""

    key: str
    values: list[Value]
    line: int
    node: Node
    scope: Scope = ()
    is_front_matter: bool = True
    label_form: str = ""
    """For a labelled value: whether it stands in a `line`, an info`box` or the `code` of a statblock."""


class Note(NamedTuple):
    """A parsed note: its fields, tags, lines and sections."""

    name: str
    fields: list[Field]
    tagged: list[tuple[str, int, Scope]]
    """Each tag, without its #, and where it stands."""
    lines: list[Line]
    sections: list[Section]
    readable: bool
    """Whether the front matter, if any, could be read."""
    breaks: Sequence[Line] = ()
    written: Sequence[Written] = ()

    @property
    def tags(self) -> list[str]:
        return list(dict.fromkeys(tag for tag, _, _ in self.tagged))

    @property
    def headings(self) -> list[str]:
        return [section.name for section in self.sections if section.kind == "heading"]

    @property
    def callouts(self) -> list[str]:
        return [section.name for section in self.sections if section.kind == "callout"]


def name_of(path: str) -> str:
    """Returns a note's name: its file name, less what other programs add. Logseq writes a slash as `___`."""
    *folders, file = without_extension(path.removeprefix(UPLOAD_PREFIX)).split("/")
    if folders and file in ("index", "_index"):
        file = folders[-1]
    return unquote(NOTION_ID.sub("", file).rpartition("___")[2]).strip() or file


def read_note(
    text: str,
    problems: Problems,
    is_secret_key: Callable[[str], bool] = has_secret_word,
) -> Note:
    """Parses the note at `problems.source`. Mistakes are only warnings, as it was written for another tool."""
    name, front = name_of(problems.source), read_front_matter(text, problems)
    outline = Outline(problems, is_secret_key)
    body = _OWN_NAME.sub(lambda _: name, text[front.length :])
    if ";base64," in body:  # Google Docs and some editors put a picture's bytes in the note itself.
        body = _EMBEDDED_FILE.sub("", body)
    if not body.isascii() and _INVISIBLE.search(body):
        body = _INVISIBLE_IN_MARK.sub("", body)
    outline.read(body, text.count("\n", 0, front.length) + 1)

    fields = [_field(key, node) for key, node in front.fields.items()]
    for line in outline.lines:
        fields += [_field(key, Node(value, line.number), line.scope) for key, value in line.inline.fields]
    tagged = [(tag, line.number, line.scope) for line in outline.lines for tag in line.inline.tags]
    tagged = [*_listed_tags(fields), *tagged]
    return Note(
        name, fields, tagged, outline.lines, outline.sections, front.readable, outline.breaks, outline.written
    )


def _field(key: str, node: Node, scope: Scope | None = None) -> Field:
    texts = _texts(node) if scope is None else ((item, node.line) for item in _items(str(node.value)))
    values = (_value(text, line) for text, line in texts)
    return Field(key, [value for value in values if value.text], node.line, node, scope or (), scope is None)


def _items(written: str) -> list[str]:
    """Splits a field as Dataview does: it is a list if each item is in quotes, a link or a number."""
    if '"' not in written or not _LIST.fullmatch(written):
        return [written]
    items = re.findall(_ITEM, written)
    return [re.sub(r'\\(["\\])', r"\1", item[1:-1]) if item[0] == '"' else item for item in items]


def date_in(node: Node) -> str:
    """Returns the date in a mapping of `year`, `month` and `day`, as Calendarium writes one; else nothing."""
    parts = (
        {snake(key): part.value for key, part in node.value.items()} if isinstance(node.value, dict) else {}
    )
    year, month, day = (parts.get(key) or "" for key in _DATE_PARTS[:3])
    if not (isinstance(year, str) and isinstance(month, str) and isinstance(day, str)):
        return ""
    if not re.fullmatch(r"-?\d+", year) or parts.keys() - _DATE_PARTS:
        return ""
    if not month:
        return year
    year = year.zfill(4 + year.startswith("-"))  # Or it could be taken for a day.
    return f"{year}-{month:0>2}-{day:0>2}" if month.isdecimal() else f"{day} {month} {year}".strip()


def _texts(node: Node) -> Iterator[tuple[str, int]]:
    match node.value:
        case str(text):
            yield text, node.line
        case [Node([Node(str()), *_] as parts)]:
            # Without quotes, YAML takes `[[Vex, the Silent]]` for a list in a list.
            yield "[[" + ", ".join(str(part.value) for part in parts) + "]]", node.line
        case dict() if date := date_in(node):
            yield date, node.line
        case list(listed):
            for item in listed:
                yield from _texts(item)


def _value(written: str, line: int) -> Value:
    text, links, is_only_links = _read_value(written)
    return Value(text, links, line, is_only_links)


@lru_cache(maxsize=4096)
def _read_value(written: str) -> tuple[str, tuple[str, ...], bool]:
    written = without_code(without_hidden_text(written))
    text, links, _, pictures = read_links(written)
    text = text.strip() or next((path for path, _ in pictures), "")
    is_only_links = bool(links) and bool(_BETWEEN_LINKS.fullmatch(without_links(written)))
    return without_html(text).strip(), links, is_only_links


def _listed_tags(fields: list[Field]) -> Iterator[tuple[str, int, Scope]]:
    for field in fields:
        for value in field.values if snake(field.key) in TAG_KEYS else ():
            text = value.text
            for name in value.links:
                text = text.replace(name, as_tag(name))
            yield from ((tag, value.line, field.scope) for tag in _BETWEEN_TAGS.split(text) if tag)
