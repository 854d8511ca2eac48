"""Reads one line of a note: its words, and the fields, tags, links and embeds among them."""

import html
import posixpath
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from lore_engine.formats.secrecy.marks import EMOJI, INVISIBLE
from lore_engine.model.binding import Link

LINK = re.compile(
    r"(?P<embed>!)?(?:\[\[(?P<wiki>(?:[^\[\]\n]++|\[[^\[\]\n]*\])*+)\]\]"
    r"|\[(?P<label>[^\[\]\n]*)\]\((?P<address><[^<>\n]*>|(?:[^()\n]++|\([^()\n]*\))*+)\))"
)
_TITLE = re.compile(r""" ["'][^"']*["']$""")
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:\S|//|www\.", re.IGNORECASE)
_NOTE = re.compile(r"\.(md|markdown)$", re.IGNORECASE)
_PICTURE = re.compile(r"\.(png|jpe?g|gif|webp|avif|bmp|svg)$", re.IGNORECASE)
_SIZE = re.compile(r"(^|\|) *\d+(x\d+)?$")
_ATTACHMENT = re.compile(
    r"\.(tiff?|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv"
    r"|canvas|base|excalidraw|html?|docx?|xlsx?|csv|json|ya?ml|txt|zip)$",
    re.IGNORECASE,
)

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
_MAY_BE_DECORATED = re.compile('[*_="“^]')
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


class Linked(NamedTuple):
    """A text with its links and embeds taken out."""

    text: str
    """The text as a reader sees it."""
    links: tuple[str, ...] = ()
    embeds: tuple[str, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()
    """The path and caption of each embedded picture."""


def read_links(text: str) -> Linked:
    """Separates a text from its links. An embed leaves no text, as what it shows has its own secrecy."""
    if "[" not in text:
        return Linked(text)
    links: list[str] = []
    embeds: list[str] = []
    pictures: list[tuple[str, str]] = []

    def shown(found: re.Match[str]) -> str:
        target, label = _wikilink(found["wiki"]) if found["wiki"] is not None else _markdown_link(found)
        if is_picture(target):
            if found["embed"]:
                pictures.append((target, "" if is_picture(label) else _SIZE.sub("", label)))
        elif target and not _ATTACHMENT.search(target):
            (embeds if found["embed"] else links).append(target)
        return "" if found["embed"] else label

    return Linked(LINK.sub(shown, text), tuple(links), tuple(embeds), tuple(pictures))


def is_picture(path: str) -> bool:
    return bool(_PICTURE.search(path)) and not _ELSEWHERE.match(path)


def without_links(text: str) -> str:
    return LINK.sub("", text)


def without_extension(path: str) -> str:
    return _NOTE.sub("", path)


def link_to(target: str, folder: str) -> Link:
    """Returns the link to a target, resolving a relative path from the linking note's `folder`."""
    if not target.startswith(("./", "../", "/")):
        return Link(target, folder)
    path = posixpath.normpath(posixpath.join("/", folder, target)).lstrip("/")
    return Link(path or target, posixpath.dirname(path))


def _wikilink(written: str) -> tuple[str, str]:
    address, _, label = written.replace("\\|", "|").partition("|")
    path, _, anchor = address.partition("#")
    target = without_extension(path.strip())
    return target, label.strip() or Link(target).name or anchor


def _markdown_link(found: re.Match[str]) -> tuple[str, str]:
    address = _TITLE.sub("", found["address"].strip()).strip("<>")
    if _ELSEWHERE.match(address):
        return "", found["label"]
    return without_extension(unquote(address.partition("#")[0]).strip()), found["label"]


class Inline(NamedTuple):
    """One line's readable text, and the links, tags and fields found in it."""

    text: str
    """Empty if there is nothing to read in the line."""
    links: tuple[str, ...] = ()
    embeds: tuple[str, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()
    tags: tuple[str, ...] = ()
    fields: tuple[tuple[str, str], ...] = ()
    written: str = ""
    """The text with its links and emphasis still marked."""


# Notes made from one template have most of their lines in common.
@lru_cache(maxsize=4096)
def read_inline(written: str, is_secret_key: Callable[[str], bool]) -> Inline:
    text, widgets = _WIDGET.subn("", written)
    if "#[[" in text:
        text = _LINKED_TAG.sub(lambda tag: f"#{as_tag(tag[1])}", text)
    text, fields = _fields(text, is_secret_key) if "::" in text else (text, [])
    marked = text
    text, links, embeds, pictures = read_links(text)
    text = without_html(text)
    tags = _tags_in(text) + [tag for _, value in fields for tag in _tags_in(read_links(value).text)]
    # A label is nothing without the widget that stood beside it.
    if widgets and not links and _ONLY_A_LABEL.fullmatch(text):
        text = ""
    if not _LETTER.search(without_tags(text) if tags else text):
        text = ""
    return Inline(plain(text), links, embeds, pictures, tuple(tags), tuple(fields), text and marked)


def without_code(text: str) -> str:
    return _WIDGET.sub("", text)


def without_html(text: str) -> str:
    return _HTML.sub("", _BREAK.sub(" ", text)) if "<" in text else text


def without_tags(text: str) -> str:
    return _TAG.sub("", text)


def as_tag(name: str) -> str:
    """Returns a name as a tag. Logseq's tags are links, and may have spaces."""
    return "-".join(name.split())


def _tags_in(text: str) -> list[str]:
    if "#" not in text and "\uff03" not in text:
        return []
    return [_AROUND_TAG.sub("", tag) for tag in _TAG.findall(_CODE.sub("", text))]


def plain(text: str) -> str:
    text = _DECORATION.sub("", text) if _MAY_BE_DECORATED.search(text) else text
    return " ".join((unescaped(text) if "&" in text else text).split())


def unescaped(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def _fields(text: str, is_secret_key: Callable[[str], bool]) -> tuple[str, list[tuple[str, str]]]:
    """Returns the text and its `key:: value` fields. One within a sentence stays, unless its key is secret."""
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
