"""One line of a note: its words, and the fields, tags and links among them."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from lore_engine.formats.notes.links import read_links

# Meta Bind, inline Dataview, the dice roller and their like live in code spans.
_WIDGET = re.compile(
    r"`(?:(?:INPUT|VIEW|BUTTON)\[|\$?=|(?:dice(?:[+-]|-mod)?|encounter|button|fas?|ris?)[:-])[^`]*`"
    r"|\{\{[^{}]*\}\}|<%[^<]*?%>|\(\([0-9a-f-]{36}\)\)"
)
_CODE = re.compile(r"`[^`]*`")
_BREAK = re.compile(r"</?(?:br|p|div|li|td|th|tr)\b[^<>]*>", re.IGNORECASE)
_HTML = re.compile(r"</?[a-zA-Z][a-zA-Z0-9-]*(?:\s[^<>]*)?/?>")
_ENTITY = re.compile(r"&#?\w{1,30};")
_DECORATION = re.compile(r'\*\*|(?<!\w)__|__(?!\w)|==|""|“”|(?:^|\s)\^[\w-]+$')
_TAG = re.compile(r"(?<![^\s,])#([\w/-]*[^\W\d][\w/-]*)")
_LINKED_TAG = re.compile(r"#\[\[([^\[\]]+)\]\]")
_LETTER = re.compile(r"[^\W_]")
_ONLY_A_LABEL = re.compile(r"[^|:]{0,60}:\W*|\W*\*\*[^*]*\*\*\W*|\W*+[^|]*+\|\W*")

_KEY = r"[*_]{0,2}(?P<key>[^\W_][\w /'’-]{0,59}?)[*_]{0,2} ?::(?:\*\*|__)?"
_IN_BRACKETS = r"(?:[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\])*+"
_IN_PARENTHESES = r"(?:[^()]|\([^()]*\))*+"
_LINE_FIELD = re.compile(rf"(?:(?:[-*+]|\d+[.)]) +(?:\[.\] +)?)?[^\w\[(`|]{{0,4}}{_KEY}(?P<value>.*)")
_ENCLOSED_FIELD = re.compile(
    rf"(?:(?P<bracket>\[)|\(){_KEY}(?P<value>(?(bracket){_IN_BRACKETS}|{_IN_PARENTHESES}))(?:[\])]|$)"
)


class Inline(NamedTuple):
    text: str
    """Empty if there is nothing to read in the line."""
    links: tuple[str, ...] = ()
    embeds: tuple[str, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()
    tags: tuple[str, ...] = ()
    fields: tuple[tuple[str, str], ...] = ()


# Notes made from one template have most of their lines in common.
@lru_cache(maxsize=4096)
def read_inline(written: str, is_secret_key: Callable[[str], bool]) -> Inline:
    text, widgets = _WIDGET.subn("", written)
    if "#[[" in text:
        text = _LINKED_TAG.sub(lambda tag: f"#{as_tag(tag[1])}", text)
    text, fields = _fields(text, is_secret_key) if "::" in text else (text, [])
    text, links, embeds, pictures = read_links(text)
    text = without_html(text)
    tags = tags_in(text) + [tag for _, value in fields for tag in tags_in(read_links(value).text)]
    # A label is nothing without the widget that stood beside it.
    if widgets and not links and _ONLY_A_LABEL.fullmatch(text):
        text = ""
    if not _LETTER.search(without_tags(text) if tags else text):
        text = ""
    return Inline(plain(text), links, embeds, pictures, tuple(tags), tuple(fields))


def without_code(text: str) -> str:
    return _WIDGET.sub("", text)


def without_html(text: str) -> str:
    return _HTML.sub("", _BREAK.sub(" ", text)) if "<" in text else text


def without_tags(text: str) -> str:
    return _TAG.sub("", text)


def as_tag(name: str) -> str:
    """Logseq's tags are links, and may have spaces."""
    return "-".join(name.split())


def tags_in(text: str) -> list[str]:
    return _TAG.findall(_CODE.sub("", text)) if "#" in text else []


def plain(text: str) -> str:
    return " ".join(unescaped(_DECORATION.sub("", text)).split())


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _fields(text: str, is_secret_key: Callable[[str], bool]) -> tuple[str, list[tuple[str, str]]]:
    """A field within a sentence stays there as Dataview shows it, unless its key is secret."""
    fields = []

    def shown(field: re.Match[str]) -> str:
        key, value = field["key"].strip(), field["value"].strip()
        fields.append((key, value))
        if is_secret_key(key):
            return ""
        return f"{key}: {value}" if field["bracket"] else value

    text = _ENCLOSED_FIELD.sub(shown, text)
    if whole := _LINE_FIELD.fullmatch(text.strip()):
        key = whole["key"].strip()
        if is_secret_key(key):  # What stands within it is as secret as it is.
            return "", [(key, whole["value"].strip())]
        return "", [(key, whole["value"].strip()), *fields]
    return text, fields
