"""Our own YAML and JSON: entities, facts and family trees."""

from collections.abc import Iterator
from dataclasses import replace

from lore_engine.formats.context import Context
from lore_engine.formats.exported import MARK, apart_by_quote, is_export
from lore_engine.formats.family_tree import read_family_tree
from lore_engine.formats.fields import FieldReader, items, without_anchor_holders
from lore_engine.formats.images import read_images
from lore_engine.formats.instances import instances_of
from lore_engine.formats.nodes import Node, read_documents
from lore_engine.formats.notes.secrecy import key_audience
from lore_engine.formats.shapes import Shapes
from lore_engine.formats.text import open_text
from lore_engine.model.claim import Batch, Claim, Terms
from lore_engine.model.names import misspelling_of, snake, unknown
from lore_engine.model.passage import NOBODY
from lore_engine.model.problem import Problems

SOURCE_TYPES = ("family_tree", "entities", "facts")
_KEYS = (
    "setting_id",
    "source_type",
    "entities",
    "facts",
    "lineage",
    "members",
    "template",
    "instances",
    "events",
    "images",
    "passages",
    MARK,
)
_TELLING_KEYS = ("setting_id", "source_type", "entities", "facts", "lineage", MARK)

HINT = "it has no `entities:`, `facts:`, `images:`, `instances:` or `source_type: family_tree` at its top"


def read_structured(data: bytes, problems: Problems, context: Context) -> Batch | None:
    """None if this is somebody else's YAML or JSON."""
    text = open_text(data, problems).read()
    # Duplicate keys and tags are no concern of ours until the file proves to be lore.
    found = Problems(problems.source)
    documents = read_documents(text, found, is_json=problems.source.lower().endswith(".json"))
    if documents and not (context.source_type or any(map(_is_ours, documents))):
        return None
    for problem in found.all():
        problems.error(problem.line, problem.message)
    if documents and is_export(documents[0], problems):
        # All of it was accepted once, the dates that notes and tables keep as text included.
        context = replace(context, lenient=True, exported=True)
    claims = (claim for node in documents for claim in read_document(node, problems, Terms(), context))
    return Batch(
        apart_by_quote(claims) if context.exported else claims,
        problems,
        lines=text.count("\n"),
        text=text,
        strict=not context.lenient,
        templates=context.used,
    )


def _is_ours(document: Node) -> bool:
    keys = list(map(snake, document.value if isinstance(document.value, dict) else ()))
    if _lists_images(document):
        return True
    return _is_templated(set(keys)) or any(
        misspelling_of(key, _TELLING_KEYS) or key == "entitys" for key in keys
    )


def _lists_images(document: Node) -> bool:
    """Many other programs' files have `images` too, so an entry must look like one of ours."""
    fields = document.value if isinstance(document.value, dict) else {}
    entries = (entry for key, listing in fields.items() if snake(key) == "images" for entry in items(listing))
    return any(
        isinstance(one.value, dict) and {"file", "entity"} & set(map(snake, one.value)) for one in entries
    )


def _is_templated(keys: set[str]) -> bool:
    return "template" in keys and any(misspelling_of(key, ("instances", "events")) for key in keys)


def read_document(node: Node, problems: Problems, terms: Terms, context: Context) -> Iterator[Claim]:
    reader = FieldReader(problems)
    fields = reader.closed_mapping(without_anchor_holders(node), "a source file", _KEYS)
    if setting := reader.text(fields.get("setting_id"), "`setting_id`"):
        terms = replace(terms, setting=setting, setting_line=fields["setting_id"].line)
    source_type = snake(reader.text(fields.get("source_type"), "`source_type`") or context.source_type)
    if source_type and source_type not in SOURCE_TYPES:
        problems.error(node.line_of(("source_type",)), unknown("source_type", source_type, SOURCE_TYPES))

    shapes = Shapes(problems, terms, key_audience(context.config))
    yield from shapes.entities(fields.get("entities"))
    if source_type == "family_tree" or fields.keys() & {"lineage", "members"}:
        yield from read_family_tree(shapes, fields, node.line)
    if fields.keys() & {"template", "instances", "events"}:
        name = reader.required(fields, "template", "a file of instances or events", node.line)
        instances = name and instances_of(shapes, context, name, node.line_of(("template",)))
        for item in (*items(fields.get("instances")), *items(fields.get("events"))):
            yield from instances.claims(item) if instances else ()
    yield from shapes.passages(NOBODY, fields.get("passages"))
    yield from read_images(reader, fields.get("images"), terms)
    for fact in items(fields.get("facts")):
        yield from shapes.fact(fact)
