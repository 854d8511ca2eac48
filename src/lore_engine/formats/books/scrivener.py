"""Reads a Scrivener 2 or 3 project: its draft is the story, and all else but its sheets is the author's."""

import posixpath
import re
from collections.abc import Iterator

from lore_engine.formats.books.archive import Archive, Element, text_of
from lore_engine.formats.books.binder import Document, in_order
from lore_engine.formats.books.book import Block, Book, Keys, Rank, Sheet, kept_back, paragraphs
from lore_engine.formats.books.matter import is_matter
from lore_engine.formats.books.rtf import read_rtf
from lore_engine.formats.books.sheets import aliases_in, key_of_field, type_of_folder
from lore_engine.formats.scenes.keys import names_in
from lore_engine.formats.scenes.labels import Sort, label_of
from lore_engine.model.names import slug
from lore_engine.story.telling.records import PRESENT

_IN_VERSION_3 = {
    "text": "content.rtf",
    "synopsis": "synopsis.txt",
    "notes": "notes.rtf",
    "comments": "content.comments",
}
_IN_VERSION_2 = {"text": ".rtf", "synopsis": "_synopsis.txt", "notes": "_notes.rtf", "comments": ".comments"}
_POV_LABEL = re.compile(r"(?:pov\W+(.+)|(.+?)(?:['’]s)?\W+pov\W*)", re.IGNORECASE)
_BLANK_SHEET = re.compile(
    r"(?:character|setting|location|place) (?:sketch|sheet|template)|untitled.*", re.IGNORECASE
)
_LONGEST_HEADING = 60


def read(data: bytes) -> Book:
    archive = Archive(data, "open the project in Scrivener, or restore it from a backup")
    binders = [name for name in archive.names if name.lower().endswith(".scrivx") and "__MACOSX" not in name]
    if not binders:
        raise archive.damaged("it has no binder (.scrivx)")
    return _Project(archive, min(binders, key=lambda name: (name.count("/"), name))).book()


def _children(item: Element) -> list[Element]:
    return item.findall("Children/BinderItem")


def _title(item: Element) -> str:
    return text_of(item.find("Title"))


def _id(item: Element) -> str:
    return item.get("ID") or item.get("UUID", "")


class _Project:
    def __init__(self, archive: Archive, binder: str) -> None:
        self._archive, self._folder = archive, posixpath.dirname(binder)
        self._root = root = archive.xml(binder)
        self._templates = text_of(root.find(".//TemplateFolderUUID")) or text_of(
            root.find(".//TemplateFolderID")
        )
        self._kinds = {
            one.get("ID"): text_of(one) for one in root.iterfind("SectionTypes/TypeDefinitions/Type")
        }
        self._labels = {one.get("ID"): text_of(one) for one in root.iterfind("LabelSettings/Labels/Label")}
        self._fields = {
            one.get("ID", ""): one for one in root.iterfind("CustomMetaDataSettings/MetaDataField")
        }
        self._keywords = {
            one.get("ID"): (key, _title(one))
            for group in root.iterfind("Keywords/Keyword")
            if (key := key_of_field(_title(group)))
            for one in group.iterfind("Children//Keyword")
        }
        # A project in which nothing is ticked has not used the box.
        self._has_ticks = any(map(_is_ticked, root.iterfind("Binder/*[@Type='DraftFolder']//BinderItem")))
        self._private: list[Block] = []
        self._sheets: list[Sheet] = []
        self._researched: list[Sheet] = []

    def book(self) -> Book:
        items = self._root.findall("Binder/BinderItem")
        draft = next((one for one in items if one.get("Type") == "DraftFolder"), None)
        if draft is None:
            raise self._archive.damaged("its binder has no draft folder")
        for item in items:
            if item is not draft and item.get("Type") != "TrashFolder":
                self._beside(item, "", item.get("Type") == "ResearchFolder")
        self._private += self._remarks(draft)
        story = list(in_order([one for item in _children(draft) for one in self._documents(item, True)]))
        told = "\n".join(block.text for block in story if not block.aside)
        sheets = [*self._sheets, *(one for one in self._researched if one.name in told)]
        return Book([*self._private, *story], is_ranked=True, sheets=sheets)

    def _beside(self, item: Element, of_type: str, is_research: bool) -> None:
        """Reads an item outside the draft. A sheet among the research gives only its name, if the story has it."""
        title, children = _title(item), _children(item)
        if _id(item) == self._templates or slug(title) in (
            "template_sheets",
            "templates",
            "front_matter",
            "back_matter",
        ):
            return
        blocks = [*self._text(item), *self._remarks(item)]
        own_type = of_type or type_of_folder(
            text_of(item.find("MetaData/IconFileName")).removesuffix(" Sheet")
        )
        is_sheet = own_type and title and item.get("Type") == "Text" and not _BLANK_SHEET.fullmatch(title)
        if is_sheet and not is_research:
            self._sheets.append(Sheet(title, own_type, blocks, aliases_in(blocks)))
        else:
            self._researched += [Sheet(title, own_type, [])] if is_sheet else []
            self._private += kept_back(f"Research: {title}", blocks)
        for inner in children:
            is_apart = is_research or slug(title) in ("research", "notes")
            self._beside(inner, type_of_folder(title) or of_type, is_apart)

    def _documents(self, item: Element, is_at_top: bool = False) -> Iterator[Document]:
        """Yields an item of the draft. One that is not compiled is the author's, though those under it may be."""
        title, is_told = _title(item), _is_ticked(item) or not self._has_ticks
        if is_at_top and is_matter(title):
            return
        children = [one for inner in _children(item) for one in self._documents(inner)]
        text, remarks = list(self._text(item)), list(self._remarks(item))
        if not is_told:
            self._private += kept_back(f"Not compiled: {title}", [*text, *remarks])
        if is_told:
            kind = self._kinds.get(text_of(item.find("MetaData/SectionType")), "")
            text = _with_headings(text)
            yield Document(title, [*remarks, *text], children, self._keys(item), kind)
        elif children:
            yield Document(title, [], children, self._keys(item))

    def _file(self, item: Element, what: str) -> str:
        newer = f"Files/Data/{item.get('UUID')}/{_IN_VERSION_3[what]}"
        paths = [
            posixpath.join(self._folder, one)
            for one in (newer, f"Files/Docs/{_id(item)}{_IN_VERSION_2[what]}")
        ]
        return next(filter(self._archive.__contains__, paths), "")

    def _rtf(self, item: Element, what: str, linked: dict[str, Block]) -> Iterator[Block]:
        data = self._archive.optional(self._file(item, what))
        if data.strip() and not (b"{\\rtf" in data[:16] and data.rstrip(b"\0 \r\n").endswith(b"}")):
            raise self._archive.damaged(f'the {what} of "{_title(item)}" is cut short, or is not RTF')
        return read_rtf(data, linked)

    def _text(self, item: Element) -> Iterator[Block]:
        name, linked = self._file(item, "comments"), {}
        for comment in self._archive.xml(name).iter("Comment") if name else ():
            blocks = list(read_rtf((comment.text or "").encode()))
            is_told = comment.get("Footnote") == "Yes" and not any(one.aside for one in blocks)
            if text := " ".join(one.text for one in blocks):
                linked[comment.get("ID", "")] = Block(text, aside="" if is_told else "Comment")
        return self._rtf(item, "text", linked)

    def _remarks(self, item: Element) -> Iterator[Block]:
        synopsis = self._archive.optional(self._file(item, "synopsis")).decode("utf-8-sig", "replace")
        yield from kept_back("Synopsis", paragraphs(synopsis))
        yield from kept_back("Notes", self._rtf(item, "notes", {}))

    def _keys(self, item: Element) -> Keys:
        """Returns what an item's label, keywords and custom metadata say of its scene."""
        return list(
            dict.fromkeys([*self._by_metadata(item), *self._by_label(item), *self._by_keywords(item)])
        )

    def _by_metadata(self, item: Element) -> Iterator[tuple[str, str]]:
        for one in item.iterfind("MetaData/CustomMetaData/MetaDataItem"):
            field_id, value = (
                text_of(one.find("FieldID")) or one.get("FieldID", ""),
                text_of(one.find("Value")),
            )
            field = self._fields.get(field_id)
            key = key_of_field(field_id if field is None else _title(field) or text_of(field))
            if field is not None:
                value = {option.get("ID"): text_of(option) for option in field.iter("Option")}.get(
                    value, value
                )
                value = value[:10] if field.get("Type") == "Date" else value
            if key and value and value != "-1":
                yield from ((key, text) for text in (names_in(value) if key == PRESENT else [value]))

    def _by_label(self, item: Element) -> Iterator[tuple[str, str]]:
        label_id = text_of(item.find("MetaData/LabelID"))
        label = self._labels.get(label_id, "") if label_id != "-1" else ""
        key = key_of_field(text_of(self._root.find("LabelSettings/Title")))
        if named := _POV_LABEL.fullmatch(label):
            key, label = "pov", named[1] or named[2]
        if key and label and key not in dict(self._by_metadata(item)):
            yield key, label

    def _by_keywords(self, item: Element) -> Iterator[tuple[str, str]]:
        """A keyword counts if it is filed under one such as `Characters`."""
        for keyword_id in map(text_of, item.iterfind("Keywords/KeywordID")):
            if said := self._keywords.get(keyword_id):
                yield said


def _is_ticked(item: Element) -> bool:
    return text_of(item.find("MetaData/IncludeInCompile")).lower() == "yes"


def _with_headings(blocks: list[Block]) -> list[Block]:
    """Makes chapters of the lines such as `Chapter 3` in one document, if it has several."""
    labels = {
        place: label
        for place, block in enumerate(blocks)
        if block.is_prose
        and len(block.text) < _LONGEST_HEADING
        and (label := label_of(block.text)).sort is Sort.CHAPTER
    }
    places = {place for place, label in labels.items() if not label.title[:1].islower()}
    return [
        one._replace(level=Rank.CHAPTER) if place in places and len(places) > 1 else one
        for place, one in enumerate(blocks)
    ]
