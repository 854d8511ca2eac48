"""Turns a tree of documents, such as a binder or a table of contents, into parts, chapters and scenes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from lore_engine.formats.books.book import Block, Keys, Rank
from lore_engine.formats.scenes.labels import Sort, label_of

_BY_LABEL = {Sort.PART: Rank.PART, Sort.CHAPTER: Rank.CHAPTER, Sort.SCENE: Rank.SCENE}
_BY_WORD = {
    "part": Rank.PART,
    "volume": Rank.PART,
    "act": Rank.PART,
    "book": Rank.PART,
    "chapter": Rank.CHAPTER,
    "scene": Rank.SCENE,
}


@dataclass(eq=False)
class Document:
    """One item of a tree: its title, its own text, and the items under it."""

    title: str
    blocks: list[Block] = field(default_factory=list)
    children: list["Document"] = field(default_factory=list)
    keys: Keys = ()
    kind: str = ""
    """What its format calls it, such as `chapter`."""

    @property
    def stated(self) -> Rank | None:
        """The rank that its title or its kind states."""
        by_word = _BY_WORD.get(self.title.lower()) or _BY_WORD.get("".join(self.kind.lower().split()[:1]))
        return _BY_LABEL.get(label_of(self.title).sort) or by_word

    def descendants(self) -> Iterator["Document"]:
        for one in self.children:
            yield one
            yield from one.descendants()


def ranks(documents: Sequence[Document], above: int = 0) -> Iterator[tuple[Document, Rank]]:
    """Yields each document in order with its rank. Those that state none are ranked by what they hold."""
    for document in documents:
        rank = _rank(document, above)
        yield document, rank
        yield from ranks(document.children, rank)


def _rank(document: Document, above: int) -> Rank:
    if above >= Rank.CHAPTER:
        return Rank.SCENE
    stated, within = document.stated, [one.stated for one in document.descendants()]
    if stated is Rank.CHAPTER and not (document.children and label_of(document.title).sort < Sort.CHAPTER):
        return Rank.CHAPTER
    if Rank.PART in within and Rank.CHAPTER in within and not above:
        return Rank.BOOK
    has_folders = 2 * sum(bool(one.children) for one in document.children) > len(document.children)
    return (
        Rank.PART if stated is Rank.PART or Rank.CHAPTER in within or has_folders else stated or Rank.CHAPTER
    )


def in_order(documents: Sequence[Document]) -> Iterator[Block]:
    """Yields the blocks of a tree, each document's under a heading of its rank."""
    ranked = list(ranks(documents))
    # A folder that holds the whole book is no part of it.
    parts = [one for one, rank in ranked if rank < Rank.CHAPTER]
    whole = parts[0] if len(parts) == 1 and label_of(parts[0].title).sort is not Sort.PART else None
    has_chapters = any(rank is Rank.CHAPTER for _, rank in ranked)
    for document, rank in ranked:
        holds_chapters = any(block.level == Rank.CHAPTER for block in document.blocks)
        only_groups = (
            rank is Rank.SCENE and document.children and not any(one.is_prose for one in document.blocks)
        )
        if document is not whole and not holds_chapters and not only_groups:
            level = rank if has_chapters or rank is not Rank.SCENE else Rank.CHAPTER
            yield Block(document.title or Rank(level).name.title(), level, keys=document.keys)
        yield from document.blocks
