"""The `images:` of a source file."""

from collections.abc import Iterator
from dataclasses import replace
from posixpath import dirname

from lore_engine.formats.fields import FieldReader, Fields, items
from lore_engine.formats.nodes import Node
from lore_engine.formats.terms import read_secret
from lore_engine.model.claim import Claim, Terms
from lore_engine.model.image import BLOB_NAME, Image, PictureFile

LONGEST_CAPTION = 4000
MOST_LABELS = 30

_IMAGE_KEYS = ("file", "entity", "caption", "era", "tags", "id", "secret", "blob")


def read_images(reader: FieldReader, listing: Node | None, terms: Terms) -> Iterator[Claim]:
    first_with_id: dict[str, Node] = {}
    for node in items(listing):
        fields = reader.closed_mapping(node, "an image", _IMAGE_KEYS)
        if not isinstance(node.value, dict):
            continue
        image = Image(
            _file(reader, fields, node.line),
            _labels(reader, fields, "entity"),
            _caption(reader, fields.get("caption")),
            _tags(reader, fields),
            reader.text(fields.get("id"), "`id`"),
        )
        if image.id and (first := first_with_id.setdefault(image.id, node)) is not node:
            reader.problems.error(node.line, f'the id "{image.id}" is also on line {first.line}; change one')
        own = replace(terms, audience=read_secret(reader, fields["secret"])) if "secret" in fields else terms
        yield image.claim(node.line, own, reader.text(fields.get("era"), "`era`"))


def _file(reader: FieldReader, fields: Fields, line: int) -> PictureFile:
    path = reader.required(fields, "file", "an image", line).replace("\\", "/")
    blob = reader.text(fields.get("blob"), "`blob`")
    if blob and not BLOB_NAME.fullmatch(blob):
        reader.problems.error(fields["blob"].line, "`blob` is not the name of a stored picture; drop it")
    return PictureFile(path, dirname(reader.problems.source), blob=blob)


def _caption(reader: FieldReader, node: Node | None) -> str:
    if node is None or not isinstance(node.value, str):
        return reader.text(node, "`caption`")
    if len(node.value) > LONGEST_CAPTION:
        reader.problems.error(node.line, f"`caption` is over {LONGEST_CAPTION:,} characters; shorten it")
    return node.value.strip()


def _tags(reader: FieldReader, fields: Fields) -> list[str]:
    """`tags: portrait, noble` is one piece of text to YAML, and two tags to whoever typed it."""
    tags = (tag.strip().lstrip("#") for text in _labels(reader, fields, "tags") for tag in text.split(","))
    return list(dict.fromkeys(filter(None, tags)))


def _labels(reader: FieldReader, fields: Fields, key: str) -> list[str]:
    nodes = items(fields.get(key))
    if len(nodes) > MOST_LABELS:
        reader.problems.error(fields[key].line, f"`{key}` lists over {MOST_LABELS}; keep fewer")
    return [text for node in nodes if (text := reader.text(node, f"`{key}`"))]
