"""Reads the index note of an Obsidian Longform project. Its scenes are notes, and stay sources of their own."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from lore_engine.formats.books.binder import Document, ranks
from lore_engine.formats.books.book import Rank
from lore_engine.formats.context import Listed
from lore_engine.formats.notes.meanings import folded
from lore_engine.formats.notes.note import read_front_matter
from lore_engine.formats.text import open_text
from lore_engine.model.problem import Problems

_KEY = re.compile(rb"\A\W*?---.*?^longform *:", re.DOTALL | re.MULTILINE)
_SINGLE = re.compile(_KEY.pattern + rb".{0,200}?\bformat: *\W?single", _KEY.flags)
_HEAD_BYTES = 20_000


class Index(NamedTuple):
    """A project of several scenes."""

    name: str
    title: str
    folder: str
    """Where its scenes are."""
    documents: list[Document]

    def scenes(self, names: Collection[str]) -> Iterator[tuple[Document, Rank, str]]:
        """Yields each scene in order, with its file among `names`, or with none."""
        files = {folded(name): name for name in names if name.startswith(self.folder)}
        for document, rank in ranks(self.documents):
            yield document, rank, files.pop(folded(posixpath.join(self.folder, f"{document.title}.md")), "")

    def is_beside(self, name: str) -> bool:
        """Whether a note lies among its scenes. At the top of a vault, notes of every kind do."""
        return bool(self.folder) and posixpath.dirname(name) == self.folder


def _head(data: bytes) -> bytes:
    """Returns the start of a note, with its ASCII as it would be in any encoding and with any line ending."""
    return data[:_HEAD_BYTES].replace(b"\0", b"").replace(b"\r", b"\n")


def is_single(data: bytes) -> bool:
    """Whether a note is a project of one scene, and so its own text."""
    return bool(_SINGLE.match(_head(data)))


def read_index(name: str, data: bytes) -> Index | None:
    """Returns the project that a note lists, if any. One that cannot be read lists no scene, so shows none."""
    if not _KEY.match(_head(data)):
        return None
    problems = Problems(name)
    front = read_front_matter(open_text(data, problems).read(), problems)
    said = front.fields["longform"].plain() if "longform" in front.fields else None
    if front.readable and not (isinstance(said, dict) and said.get("format") != "single"):
        return None
    said = said if isinstance(said, dict) else {}
    folder = posixpath.join("/", posixpath.dirname(name), str(said.get("sceneFolder") or "").strip("/"))
    title = str(said.get("title") or "")
    return Index(name, title, posixpath.normpath(folder).lstrip("/"), _documents(said.get("scenes")))


def _documents(scenes: Any) -> list[Document]:
    """A list within the list is indented under the scene before it."""
    documents: list[Document] = []
    for scene in scenes if isinstance(scenes, list) else ():
        if isinstance(scene, list):
            (documents[-1].children if documents else documents).extend(_documents(scene))
        elif isinstance(scene, str):
            documents.append(Document(scene))
    return documents


def listed_by(
    index: Index, names: Collection[str], read: Callable[[str], bytes]
) -> Iterator[tuple[str, Listed]]:
    """Yields the place of each scene's file in its book."""
    of_all = _front_matter(index.name, read)
    above: dict[Rank, tuple[str, str]] = {}
    chapter = 0
    for place, (document, rank, file) in enumerate(index.scenes(names), 1):
        if rank <= Rank.CHAPTER or Rank.CHAPTER not in above:
            chapter, above = (
                place,
                {one: said for one, said in above.items() if one < min(rank, Rank.CHAPTER)},
            )
        if document.children and rank <= Rank.CHAPTER:
            above[rank] = document.title, _front_matter(file, read) if file else ""
        if file:
            parts = tuple(title for one, (title, _) in above.items() if one < Rank.CHAPTER)
            title, of_chapter = above.get(Rank.CHAPTER, ("", ""))
            fronts = (of_all, *(front for _, front in above.values()))
            is_head = bool(document.children)
            yield file, Listed(index.name, place, chapter, title, parts, is_head, fronts, of_chapter)


def _front_matter(name: str, read: Callable[[str], bytes]) -> str:
    """Returns a note's front matter without its list of scenes, which bears on no one scene."""
    problems = Problems(name)
    text = open_text(read(name), problems).read()
    front = read_front_matter(text, problems)
    return re.sub(r"(?m)^longform *:.*\n(?:[ \t].*\n)*", "", text[: front.length]) if front.readable else text
