"""The manual's pages, and the examples on them."""

import doctest
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

_NAMES_A_FILE = re.compile(r"`([\w/-]+\.\w+)`:$")


class Block(NamedTuple):
    place: str
    language: str
    text: str
    file: str | None
    """Its name, if the paragraph before it ends with one, as in "This is `people.yaml`:"."""


def tokens(page):
    return MarkdownIt("js-default").parse((ROOT / page).read_text(encoding="utf-8"))


def inlines(page, kind):
    return [child for token in tokens(page) for child in token.children or () if child.type == kind]


def blocks(page, *languages):
    found = tokens(page)
    fences = ((token, found[place - 2]) for place, token in enumerate(found) if token.type == "fence")
    return [
        Block(
            f"{Path(page).name}:{fence.map[0] + 1}",
            fence.info,
            fence.content,
            next(iter(_NAMES_A_FILE.findall(before.content)), None),
        )
        for fence, before in fences
        if fence.info in languages or not languages
    ]


def shows(output, shown):
    """`...` stands for anything, and lines may be wrapped."""
    return doctest.OutputChecker().check_output(
        shown, output, doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )


def words_of(line):
    return shlex.split(line.replace("\\\n", " "), comments=True)
