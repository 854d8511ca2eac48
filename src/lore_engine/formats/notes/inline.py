"""One line of a note: its words, and the fields, tags and links among them."""

import html
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from lore_engine.formats.marks import EMOJI, INVISIBLE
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
_IN_TAG = rf"[\w/{EMOJI}{INVISIBLE}-]"
_COLOUR = r"(?:[0-9a-fA-F]{3}){1,2}\b"
_TAG = re.compile(
    rf"[#\uff03](?:(?<![^\s,].)|(?<![^\W_].)(?<![&/#\\].)(?!{_COLOUR}))\*{{0,3}}({_IN_TAG}*[^\W\d]{_IN_TAG}*)"
)
_AROUND_TAG = re.compile(rf"(?<![^/])[{EMOJI}{INVISIBLE}]+|[{EMOJI}{INVISIBLE}]+(?![^/])")
_LINKED_TAG = re.compile(r"#\[\[([^\[\]]+)\]\]")
_LETTER = re.compile(r"[^\W_]")
_ONLY_A_LABEL = re.compile(r"[^|:]{0,60}:\W*|\W*\*\*[^*]*\*\*\W*|\W*+[^|]*+\|\W*")

_KEY = r"[*_]{0,2}(?P<key>[^\W_][\w /'’-]{0,59}?)[*_]{0,2} ?::(?:\*\*|__)?"
_IN_BRACKETS = r"(?:[^\[\]]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\])*+"
_IN_PARENTHESES = r"(?:[^()]|\([^()]*\))*+"
_LINE_FIELD = re.compile(rf"(?:(?:[-*+]|\d+[.)]) +(?:\[.\] +)?)?[^\w\[(`|]{{0,4}}{_KEY}(?P<value>.*)")
_KEY_WITHIN = re.compile(
    rf"(?<![\w'’-])_{{0,3}}(?P<key>[^\W_][\w /'’{INVISIBLE}-]{{0,59}}+)[*=~`)\]\s{EMOJI}]{{0,8}}::"
)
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
    if "#" not in text and "\uff03" not in text:
        return []
    return [_AROUND_TAG.sub("", tag) for tag in _TAG.findall(_CODE.sub("", text))]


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
    whole = _LINE_FIELD.fullmatch(text.strip())
    if whole and is_secret_key(whole["key"].strip()):  # What stands within it is as secret as it is.
        return "", [(whole["key"].strip(), whole["value"].strip())]
    # Dataview would not read a field in the middle of a line, but its author meant it to be secret.
    if within := next((one for one in _KEY_WITHIN.finditer(text) if is_secret_key(one["key"])), None):
        secret = within["key"].strip("_ "), text[within.end() :].strip("*_ ")
        fields = [
            (key, value) for key, value in fields if value in text[: within.start()] or is_secret_key(key)
        ]
        text, fields = text[: within.start()].rstrip("*_=~([ "), [*fields, secret]
        whole = _LINE_FIELD.fullmatch(text.strip())
    if whole:
        return "", [(whole["key"].strip(), whole["value"].strip()), *fields]
    return text, fields
