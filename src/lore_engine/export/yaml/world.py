"""A world as our own YAML: one file that carries everything, or a folder that is a world itself."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import yaml

from lore_engine.export.contents import ExportContents
from lore_engine.export.yaml.facts import Item, fact_items
from lore_engine.export.yaml.items import (
    Log,
    bare_template,
    chapter_items,
    entity_items,
    event_items,
    image_items,
    logs_of,
)
from lore_engine.export.yaml.scenes import scene_items
from lore_engine.formats import journal
from lore_engine.formats.registry import FORMATS, MEGABYTE
from lore_engine.formats.yaml.entities import MARK, VERSION
from lore_engine.formats.yaml.writer import Line, dump
from lore_engine.model.claim import TYPE
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER
from lore_engine.model.names import slug, snake
from lore_engine.model.ontology import Ontology, OntologySpec
from lore_engine.model.revision import JOURNAL_FILE, Revision
from lore_engine.store.session import batches
from lore_engine.store.write.revisions import MarkKind
from lore_engine.story.outline import Outline
from lore_engine.templates.catalog import LastGoodTemplates
from lore_engine.time.date import DateError
from lore_engine.view.images import every_image
from lore_engine.view.view import View

_LASTING = {"tiers", "ontology", "checks", "writes"}
"""The sections of lore.yaml to export. The rest is about files that an export no longer has."""
_OF_AN_ACCEPTANCE = {"at", "action", "summary", "setting_id", "dismiss"}
_ONLY_FOR_CHECKS = {"subjects", "objects", "excludes", "description"}
PART_SIZE = 4 * MEGABYTE
"""A YAML file is parsed whole, so a folder's long lists are split."""
_AT_ONCE = 200
_REMARK = (
    "# Exported by Lore Engine. To use it, put it in an empty folder and run: lore ingest --world FOLDER\n"
)
_ENTITY_LISTS = re.compile(r"^entities:.*\n(?:[- ].*\n?|\n)*", re.MULTILINE)
_ENTITY_WITHOUT_ID = re.compile(r"^(entities: |- (?!\{?id: ))", re.MULTILINE)


def _config_files(contents: ExportContents, views: Sequence[View], logs: Sequence[Log]) -> dict[str, str]:
    config = contents.snapshot.config
    if contents.is_authors:
        rest = config.spec.model_dump(mode="json", by_alias=True, exclude_unset=True, include=_LASTING)
        others = LastGoodTemplates.from_json(config.template_files).files | _journal(contents)
        if any(view.calendar.now and not _now(view) for view in views):  # The sessions played say when it is.
            rest["sessions"] = config.spec.model_dump(mode="json", by_alias=True, exclude_unset=True).get(
                "sessions"
            )
    else:
        rest = {"ontology": _ontology(views)}
        others = {
            f"{TEMPLATE_FOLDER}/{snake(name)}.yaml": dump(
                bare_template(contents, [log for log in logs if log.template.id == name])
            )
            for name in sorted({log.template.id for log in logs})
        }
    fields = _settings(views) | {key: part for key, part in rest.items() if part}
    return {CONFIG_FILE: dump(fields)} | others


def _journal(contents: ExportContents) -> dict[str, str]:
    """A journal of the accepted findings, which are the only revisions that a source file cannot express."""
    revisions = contents.snapshot.revisions
    rows = map(revisions.get, dict.fromkeys(mark.revision for mark in revisions.marks(MarkKind.DISMISS)))
    made = (journal.read_entry(journal.Entry(row.line, row.text)).revision for row in rows if row)
    entries = [
        journal.dump(Revision(revision=number, **revision.model_dump(include=_OF_AN_ACCEPTANCE)))
        for number, revision in enumerate(made, 1)
    ]
    return {JOURNAL_FILE: journal.HEADER + "".join(entries)} if entries else {}


def _settings(views: Sequence[View]) -> Item:
    default = views[0].setting
    if len(views) == 1 and default.name == default.id:
        return {"setting": default.id, "calendar": _calendar(views[0])}
    listed = [{"id": one.setting.id, "name": one.setting.name, "calendar": _calendar(one)} for one in views]
    return {"setting": default.id, "settings": listed}


def _calendar(view: View) -> Item:
    """A setting's calendar in full, even if it came from a file, with this viewer's `now`."""
    calendar = view.calendar
    fields = calendar.spec.model_dump(
        mode="json", exclude_defaults=True, exclude={"file", "name", "now", "events"}
    )
    for key, value in fields.items():
        if isinstance(value, list):
            fields[key] = list(map(Line, value))
    return ({"now": now} if (now := _now(view)) else {}) | fields


def _now(view: View) -> str:
    """The present in words that the export can read. A hidden moment has none, nor have several campaigns."""
    if not (now := view.calendar.now):
        return ""
    try:
        return now.label if not now.moment or view.story.phrase(now.label).anchors else ""
    except DateError:
        return ""


def _ontology(views: Sequence[View]) -> Item:
    """The types and relations that visible facts use. Even the name of another may be a spoiler."""
    usual = Ontology(OntologySpec())
    types = {name: spec for view in views for name, spec in _types(view) if not usual.declares(name)}
    relations = {}
    for view in views:
        for name in view.relations_in_use():
            if (relation := view.ontology.relation(name)[0]) != usual.relation(name)[0]:
                relations[name] = Line(relation.spec.model_dump(exclude_unset=True, exclude=_ONLY_FOR_CHECKS))
    parts = {"types": types, "relations": relations}
    return {key: dict(sorted(part.items())) for key, part in parts.items() if part}


def _types(view: View) -> Iterator[tuple[str, Line]]:
    for name in filter(view.ontology.declares, {fact.value for fact in view.values_of(TYPE)}):
        *kinds, root = chain = view.ontology.ancestry(name)
        yield from ((kind, Line(is_a=parent)) for kind, parent in zip(kinds, chain[1:], strict=True))
        yield root, Line()


class _Listing(NamedTuple):
    head: Item  # The keys that open the document that holds the list.
    key: str
    items: Iterator[Item]


def as_file(contents: ExportContents) -> Iterator[str]:
    size = 0
    for text in _documents(contents):
        size += len(text.encode())
        yield text
    if size > (largest := FORMATS[".yaml"].largest):
        contents.notes.append(
            f"This file is over the {largest // MEGABYTE} MB that `lore ingest` reads; for that, export to a folder."
        )


def recognise(_extract: ExportContents, lines: Iterator[str]) -> bool:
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


def _documents(contents: ExportContents) -> Iterator[str]:
    views = contents.views(beliefs=True)
    files, listings = _files_and_listings(contents, views)
    if any(map(every_image, views)):
        contents.notes.append("One file holds no images; to take those too, export to a folder.")
    yield _REMARK + dump({MARK: {"version": VERSION, "files": files}})
    open_head = None
    for head, key, items in listings:
        for number, batch in enumerate(batches(items, _AT_ONCE)):
            if head != open_head:
                yield ("---\n" if open_head else "") + dump(open_head := head)
            yield dump(batch if number else {key: batch})


def as_folder(contents: ExportContents) -> Iterator[tuple[str, str | bytes]]:
    views = contents.views(beliefs=True)
    files, listings = _files_and_listings(contents, views)
    listings += [
        _Listing({"setting_id": view.setting.id}, "images", image_items(contents, view)) for view in views
    ]
    yield from files.items()
    yield from contents.pictures({shown.blob for view in views for shown in every_image(view)})
    several = len(contents.snapshot.config.settings) > 1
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


def _files_and_listings(
    contents: ExportContents, views: Sequence[View]
) -> tuple[dict[str, str], list[_Listing]]:
    logs = [log for view in views for log in logs_of(contents, view)]
    if contents.is_authors and contents.snapshot.revisions.in_force():
        contents.notes.append(
            "History, and proposals that await review, stay behind; `lore backup` keeps them."
        )
    return _config_files(contents, views, logs), list(_listings(contents, views, logs))


def _listings(contents: ExportContents, views: Sequence[View], logs: Sequence[Log]) -> Iterator[_Listing]:
    for view in views:
        head = {"setting_id": view.setting.id}
        yield _Listing(head, "entities", entity_items(contents, view))
        yield _Listing(head, "facts", fact_items(contents, view))
        outline = view.story.outline if view.story.exists else Outline()
        yield _Listing(
            head, "passages", chapter_items(contents, view, outline.claims.difference(outline.outside))
        )
        yield _Listing(head, "scenes", scene_items(contents, view, outline))
    for log in logs:
        head = {"setting_id": log.view.setting.id, "template": log.template.id}
        yield _Listing(head, "events", event_items(contents, log))
