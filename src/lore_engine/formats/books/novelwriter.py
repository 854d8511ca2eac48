"""Reads a novelWriter project: its headings give the chapters and scenes, and its tagged notes are entities."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lore_engine.formats.books.archive import Archive, Element, text_of
from lore_engine.formats.books.book import Block, Book, Rank, Sheet, kept_back
from lore_engine.formats.scenes.labels import Sort, label_of
from lore_engine.formats.text import open_text
from lore_engine.model.config_sections import NOVELWRITER_PROJECT
from lore_engine.model.problem import Problems
from lore_engine.story.numerals import size_of
from lore_engine.story.telling.records import PRESENT

_TYPES = {"CHARACTER": "Person", "WORLD": "Location", "OBJECT": "Item", "ENTITY": "Faction"}
_KEYS = {"pov": "pov", "char": PRESENT, "focus": PRESENT, "location": "where"}
_HEADING = re.compile(r"(#{1,4})(!?) +(.*)")
_KEYWORD = re.compile(r"@(\w+)\s*:(.*)")
_COMMENT = re.compile(r"%\s*(?:(synopsis|short|note|story|footnote)(?:\.[^:\s]*)?\s*:)?(.*)", re.IGNORECASE)
_CODE = re.compile(
    r"(?<!\\)\[(?:/?(?:[bisum]|su[bp])|(?:footnote|field|vspace):[^\[\]]*|vspace|new ?page)\]|^>{1,2}\s*|\s*<{1,2}$",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"\[br\]", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![\w\\])(_|~~)(?=\S)(.+?)(?<=\S)\1(?!\w)")
_TITLE_PAGE = -1


@dataclass
class _Section:
    """A heading, with its keywords and its text. What comes before a document's first has level 0."""

    title: str = ""
    level: int = 0
    is_unnumbered: bool = False
    said: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    blocks: list[Block] = field(default_factory=list)

    @property
    def whole(self) -> list[Block]:
        return [Block(self.title, Rank.SECTION), *self.blocks] if self.title else self.blocks


def read(data: bytes) -> Book:
    archive = Archive(data, "open the project in novelWriter, or restore it from a backup")
    root = archive.xml(NOVELWRITER_PROJECT)
    private: list[Block] = []
    sheets: list[Sheet] = []
    novels: list[tuple[str, list[_Section]]] = []
    names: dict[str, str] = {}
    for top, items in _trees(root):
        kind, told = _value(top, "class"), list[_Section]()
        for item in items if kind not in ("TRASH", "TEMPLATE") else ():
            name, sections = text_of(item.find("name")), _sections(archive, item.get("handle", ""))
            if kind == "NOVEL" and _is_active(item) and _value(item, "layout") != "NOTE":
                told += _named(sections, name)
            elif kind in _TYPES and _is_active(item):
                sheets += _sheets(sections, name, _TYPES[kind], names)
            else:
                private += kept_back(f"Notes: {name}", (block for one in sections for block in one.whole))
        novels += [(text_of(top.find("name")), told)] if told else []
    story = [
        block
        for title, sections in novels
        for block in (*[Block(title, Rank.BOOK)] * (len(novels) > 1), *_story(sections, names))
    ]
    return Book([*private, *story], is_ranked=True, sheets=sheets, title=text_of(root.find("project/name")))


def _value(item: Element, key: str) -> str:
    """Older projects have an element where newer ones have an attribute."""
    return item.get(key) or text_of(item.find(key))


def _is_active(item: Element) -> bool:
    name = item.find("name")
    said = "" if name is None else name.get("active") or name.get("exported")
    return (said or _value(item, "exported")).lower() not in ("no", "false")


def _trees(root: Element) -> Iterator[tuple[Element, list[Element]]]:
    """Yields each root folder with its documents in order."""
    children = defaultdict(list)
    for item in sorted(root.iterfind("content/item"), key=lambda one: size_of(one.get("order", ""))):
        children[item.get("parent", "None")].append(item)
    for top in children.pop("None", []):
        items, waiting = [], [top]
        while waiting:
            items.append(item := waiting.pop())
            waiting += reversed(children.pop(item.get("handle", ""), []))
        yield top, [one for one in items if _value(one, "type") == "FILE"]


def _sections(archive: Archive, handle: str) -> list[_Section]:
    name = next((one for one in (f"content/{handle}.md", f"content/{handle}.nwd") if one in archive), "")
    problems = Problems(name)
    text = open_text(archive.optional(name), problems).read()
    if problems.failed:
        raise archive.damaged(f"{name} is not text")
    if text.startswith("+++\n"):  # Its name and dates.
        text = text.partition("\n+++\n")[2]
    sections, runs_on = [_Section()], False
    for line in map(str.strip, text.split("\n")):
        blocks, is_prose = sections[-1].blocks, False
        if heading := _HEADING.fullmatch(line):
            level = _TITLE_PAGE if heading[1] + heading[2] == "#!" else len(heading[1]) + 1
            sections.append(_Section(_plain(heading[3]), level, bool(heading[2])))
        elif line.startswith("@"):
            if keyword := _KEYWORD.fullmatch(line):
                sections[-1].said[keyword[1].lower()] += filter(None, map(str.strip, keyword[2].split(",")))
        elif comment := _COMMENT.fullmatch(line):
            if comment[2].strip() and not line.startswith("%%~"):
                blocks.append(Block(comment[2].strip("~ "), aside=(comment[1] or "Comment").title()))
        elif is_prose := bool(prose := _plain(line)):
            blocks.append(Block(f"{blocks.pop().text}\n{prose}" if runs_on else prose))
        runs_on = is_prose
    return sections


def _plain(line: str) -> str:
    return _EMPHASIS.sub(r"\2", _LINE_BREAK.sub("\n", _CODE.sub("", line))).strip()


def _named(sections: list[_Section], name: str) -> list[_Section]:
    """Returns a novel document's sections. A title page is the author's, and `Prologue` needs no heading."""
    first, *rest = sections
    if rest and rest[0].level == _TITLE_PAGE:
        page = kept_back("Title page", [*first.blocks, *rest[0].whole])
        return [_Section(blocks=list(page)), *rest[1:]]
    if not rest and label_of(name).sort is Sort.CHAPTER:
        first.title, first.level = name, Rank.CHAPTER
    return sections


def _story(sections: Sequence[_Section], names: Mapping[str, str]) -> Iterator[Block]:
    for section in sections:
        keys = [
            (key, names.get(tag.casefold(), tag))
            for keyword, key in _KEYS.items()
            for tag in section.said[keyword][: None if key == PRESENT else 1]
        ]
        # novelWriter does not count it, and only a named chapter takes no number.
        is_apart = (
            section.is_unnumbered and section.level == Rank.CHAPTER and not label_of(section.title).word
        )
        title = f"Interlude: {section.title}" if is_apart else section.title.removeprefix("*")
        if section.level > 0:
            yield Block(title if any(map(str.isalnum, title)) else "Untitled", section.level, keys=keys)
        yield from section.blocks


def _sheets(sections: Sequence[_Section], name: str, of_type: str, names: dict[str, str]) -> list[Sheet]:
    """Returns an entity for each tag, or one for a note that has none. Adds each tag's name to `names`."""
    if not any(one.said["tag"] for one in sections):
        return [Sheet(name, of_type, [block for one in sections for block in one.whole])]
    sheets: list[Sheet] = []
    blocks: list[Block] = []
    for section in sections:
        if section.said["tag"]:
            tag, _, shown = map(str.strip, ", ".join(section.said["tag"]).partition("|"))
            blocks = [] if sheets else blocks
            names[tag.casefold()] = section.title or shown or name
            sheets.append(Sheet(names[tag.casefold()], of_type, blocks, [tag, shown]))
        blocks += section.blocks if section.said["tag"] else section.whole
    return sheets
