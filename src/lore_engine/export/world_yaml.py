"""A world as our own YAML: one file that carries everything, or a folder that is a world itself."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import yaml

from lore_engine.export.configuration import world_files
from lore_engine.export.definitions import chapter_items, entity_items
from lore_engine.export.extract import Extract
from lore_engine.export.frames import Item
from lore_engine.export.logs import Log, event_items, logs_of
from lore_engine.export.pictures import image_items, picture_files
from lore_engine.export.telling import fact_items
from lore_engine.export.yaml_text import dump
from lore_engine.formats.exported import MARK, VERSION
from lore_engine.formats.registry import FORMATS, MEGABYTE
from lore_engine.model.names import slug
from lore_engine.store.session import batches
from lore_engine.view.images import every_image
from lore_engine.view.view import View

PART_SIZE = 4 * MEGABYTE
"""A YAML file is parsed whole, so a folder's long lists are split."""

_AT_ONCE = 200
_REMARK = (
    "# Exported by Lore Engine. To use it, put it in an empty folder and run: lore ingest --world FOLDER\n"
)
_ENTITY_LISTS = re.compile(r"^entities:.*\n(?:[- ].*\n?|\n)*", re.MULTILINE)
_ENTITY_WITHOUT_ID = re.compile(r"^(entities: |- (?!\{?id: ))", re.MULTILINE)


class _Listing(NamedTuple):
    head: Item
    """What its document must say of it."""
    key: str
    items: Iterator[Item]


def as_file(extract: Extract) -> Iterator[str]:
    size = 0
    for text in _documents(extract):
        size += len(text.encode())
        yield text
    if size > (largest := FORMATS[".yaml"].largest):
        extract.notes.append(
            f"This file is over the {largest // MEGABYTE} MB that `lore ingest` reads; for that, export to a folder."
        )


def recognise(_extract: Extract, lines: Iterator[str]) -> bool:
    """Whether a file begins as an export does, and has no comment or entity of anyone's own."""
    if (next(lines, ""), next(lines, "")) != (_REMARK, f"{MARK}:\n"):
        return False
    text, end = "".join(chain([f"{MARK}:\n"], lines)), 0
    if any(map(_ENTITY_WITHOUT_ID.search, _ENTITY_LISTS.findall(text))):
        return False
    try:
        for token in yaml.scan(text, yaml.CSafeLoader):
            if "#" in text[end : token.start_mark.index]:
                return False
            end = max(end, token.end_mark.index)
    except yaml.YAMLError:
        return False
    return True


def _documents(extract: Extract) -> Iterator[str]:
    views = extract.views(beliefs=True)
    files, listings = _contents(extract, views)
    if any(map(every_image, views)):
        extract.notes.append("One file holds no images; to take those too, export to a folder.")
    yield _REMARK + dump({MARK: {"version": VERSION, "files": files}})
    open_head = None
    for head, key, items in listings:
        for number, batch in enumerate(batches(items, _AT_ONCE)):
            if head != open_head:
                yield ("---\n" if open_head else "") + dump(open_head := head)
            yield dump(batch if number else {key: batch})


def as_folder(extract: Extract) -> Iterator[tuple[str, str | bytes]]:
    views = extract.views(beliefs=True)
    files, listings = _contents(extract, views)
    listings += [
        _Listing({"setting_id": view.setting.id}, "images", image_items(extract, view)) for view in views
    ]
    yield from files.items()
    yield from picture_files(extract, views)
    several = len(extract.snapshot.config.settings) > 1
    for head, key, items in listings:
        stem = f"logs/{slug(head['template'])}" if "template" in head else key
        stem = f"settings/{slug(head['setting_id'])}/{stem}" if several else stem
        part, room = 0, 0
        for batch in batches(items, _AT_ONCE):
            if is_new := room <= 0:
                part, room = part + 1, PART_SIZE
            text = dump({MARK: {"version": VERSION}} | head | {key: batch} if is_new else batch)
            room -= len(text)
            yield f"{stem}_{part:04}.yaml" if part > 1 else f"{stem}.yaml", text


def _contents(extract: Extract, views: Sequence[View]) -> tuple[dict[str, str], list[_Listing]]:
    logs = [log for view in views for log in logs_of(extract, view)]
    if extract.is_authors and extract.snapshot.revisions.in_force():
        extract.notes.append(
            "History, and proposals that await review, stay behind; `lore backup` keeps them."
        )
    return world_files(extract, views, logs), list(_listings(extract, views, logs))


def _listings(extract: Extract, views: Sequence[View], logs: Sequence[Log]) -> Iterator[_Listing]:
    for view in views:
        head = {"setting_id": view.setting.id}
        yield _Listing(head, "entities", entity_items(extract, view))
        yield _Listing(head, "facts", fact_items(extract, view))
        yield _Listing(head, "passages", chapter_items(extract, view))
    for log in logs:
        head = {"setting_id": log.view.setting.id, "template": log.template.id}
        yield _Listing(head, "events", event_items(extract, log))
