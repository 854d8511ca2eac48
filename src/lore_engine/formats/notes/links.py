"""Wikilinks, Markdown links and embeds."""

import posixpath
import re
from typing import NamedTuple
from urllib.parse import unquote

from lore_engine.model.link import Link

_LINK = re.compile(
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


class Linked(NamedTuple):
    text: str
    """As a reader sees it."""
    links: tuple[str, ...] = ()
    embeds: tuple[str, ...] = ()
    pictures: tuple[tuple[str, str], ...] = ()
    """The path and caption of each that is embedded."""


def read_links(text: str) -> Linked:
    """An embed leaves nothing in the text: what it shows has a secrecy of its own."""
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

    return Linked(_LINK.sub(shown, text), tuple(links), tuple(embeds), tuple(pictures))


def is_picture(path: str) -> bool:
    return bool(_PICTURE.search(path)) and not _ELSEWHERE.match(path)


def without_links(text: str) -> str:
    return _LINK.sub("", text)


def without_extension(path: str) -> str:
    return _NOTE.sub("", path)


def link_to(target: str, folder: str) -> Link:
    """`folder` is that of the note in which the link stands."""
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
