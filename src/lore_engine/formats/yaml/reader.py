"""Reads a YAML or JSON source, including the family trees and `images:` that only such a file can hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from posixpath import dirname
from typing import NamedTuple

from lore_engine.formats.context import Context
from lore_engine.formats.notes.secrecy import key_audience
from lore_engine.formats.scenes.listing import lists_scenes, read_scenes
from lore_engine.formats.text import open_text
from lore_engine.formats.yaml.entities import (
    ENTITY_KEYS,
    GUARDED_KEYS,
    MARK,
    ClaimBuilder,
    apart_by_quote,
    is_export,
)
from lore_engine.formats.yaml.fields import FieldReader, Fields, items, without, without_anchor_holders
from lore_engine.formats.yaml.instances import instances_of
from lore_engine.formats.yaml.nodes import Node, read_documents
from lore_engine.formats.yaml.terms import FRAME_KEYS, read_secret
from lore_engine.model.claim import ID, NAME, NOBODY, TOLD, TYPE, Batch, Claim, Terms, claim_keys
from lore_engine.model.image import BLOB_NAME, Image, PictureFile
from lore_engine.model.kin import FEMALE, MALE
from lore_engine.model.names import misspelling_of, slug, snake, unknown
from lore_engine.model.problem import Problems

# The relation that each key makes, and whether the member is its subject.
_KIN = {
    **dict.fromkeys(("parents", "parent", "father", "mother"), ("PARENT_OF", False)),
    **dict.fromkeys(("children", "child"), ("PARENT_OF", True)),
    **dict.fromkeys(("spouses", "spouse", "husband", "wife"), ("SPOUSE_OF", True)),
    **dict.fromkeys(("siblings", "sibling"), ("SIBLING_OF", True)),
}
_GENDERS = {"father": (MALE, ""), "mother": (FEMALE, ""), "husband": ("", MALE), "wife": ("", FEMALE)}
_MEMBER_KEYS = (*ENTITY_KEYS, *_KIN)
_GUARDED_KEYS = (*GUARDED_KEYS, "parents", "children", "spouses", "siblings")
_NAMING_KEYS = (ID, "value", NAME)
_RELATIVE_KEYS = (*_NAMING_KEYS, *FRAME_KEYS)
# Taken as names, these would give every orphan in the world the same father.
_NOBODY = ("unknown", "none", "n_a", "?", "??", "???", "-", "—")
"""Vocabulary: In a family tree, these name no relative."""

LONGEST_CAPTION = 4000
"""Limit: Characters of a caption."""
MOST_LABELS = 30
"""Limit: Tags or entities of an image."""

_IMAGE_KEYS = ("file", "entity", "caption", "era", "tags", "id", "secret", TOLD, "blob")

_SOURCE_TYPES = ("family_tree", "entities", "facts")
_KEYS = (
    *("setting_id", "source_type", "entities", "facts", "lineage", "members", "template"),
    *("instances", "events", "images", "passages", "scenes", MARK),
)
_IDENTIFYING_KEYS = ("setting_id", "source_type", "entities", "facts", "lineage", MARK)

HINT = "it has no `entities:`, `facts:`, `scenes:`, `images:`, `instances:` or `source_type: family_tree` at its top"


class _Member(NamedTuple):
    id: str
    fields: Fields
    line: int


def _read_family_tree(builder: ClaimBuilder, tree: Fields, line: int) -> Iterator[Claim]:
    if "members" not in tree:
        builder.problems.error(line, "a family tree has no `members`; add the list")
    if lineage := slug(builder.text(tree.get("lineage"), "`lineage`")):
        name = tree["lineage"]
        yield from builder.definition(lineage, {NAME: name, TYPE: Node("Lineage", name.line)}, name.line)

    entries = builder.entries(tree.get("members"), "a member", _MEMBER_KEYS, _GUARDED_KEYS)
    members = [_Member(builder.entity_id(*entry), *entry) for entry in entries]
    family = _Family(builder, members)
    for member in members:
        own = {TYPE: Node("Person", member.line)} | without(member.fields, _KIN)
        yield from builder.definition(member.id, own, member.line)
        if lineage:
            yield builder.link(member.id, "MEMBER_OF", lineage, {}, member.line)
        yield from family.relations(member)


@lru_cache(maxsize=256)
def _with_genders(terms: Terms, key: str) -> Terms:
    return replace(terms, genders=_GENDERS[key])


def _sharing_genders(stated: Iterable[Claim]) -> list[Claim]:
    """A tie that both `children` and `father` state is one claim, which must keep the gender."""
    claims = list(stated)
    gendered = [claim for claim in claims if claim.terms.genders]
    if not gendered:
        return claims
    terms = dict(zip(claim_keys(gendered), (claim.terms for claim in gendered), strict=True))
    keyed = zip(claim_keys(claims), claims, strict=True)
    return [claim._replace(terms=terms[key]) if key in terms else claim for key, claim in keyed]


class _Family:
    """Resolves relatives. Within a tree, a member's name means that member, whoever else has the name."""

    def __init__(self, builder: ClaimBuilder, members: list[_Member]) -> None:
        self._builder = builder
        self._ids = {member.id for member in members}
        self._ids_by_name: dict[str, set[str]] = defaultdict(set)
        for member in members:
            if NAME in member.fields and isinstance(name := member.fields[NAME].value, str):
                self._ids_by_name[slug(name)].add(member.id)

    def relations(self, member: _Member) -> Iterator[Claim]:
        for key, (relation, member_first) in _KIN.items():
            for node in items(member.fields.get(key)):
                name, rest = self._relative(key, node)
                if name in self._ids or (name and slug(name) not in _NOBODY):
                    other = self._reference(name, node.line)
                    subject, other = (member.id, other) if member_first else (other, member.id)
                    link = self._builder.link(subject, relation, other, rest, node.line)
                    yield link._replace(terms=_with_genders(link.terms, key)) if key in _GENDERS else link

    def _relative(self, key: str, node: Node) -> tuple[str, Fields]:
        """Returns a relative's name, and any keys that date or hide the relation."""
        what = f"an item of `{key}`"
        if not isinstance(node.value, dict):
            return self._builder.text(node, what), {}
        fields = self._builder.mapping(node, what, _RELATIVE_KEYS, FRAME_KEYS)
        rest = without(fields, _NAMING_KEYS)
        for stray, child in without(rest, (*FRAME_KEYS, TYPE)).items():
            if snake(stray) in _MEMBER_KEYS:
                cause = f"`{stray}` describes a person, and {what} only names one"
                self._builder.problems.error(child.line, f"{cause}; list them under `members`")
        given = next((naming for naming in _NAMING_KEYS if naming in fields), NAME)
        return self._builder.required(fields, given, what, node.line), rest

    def _reference(self, name: str, line: int) -> str:
        if name in self._ids:
            return name
        namesakes = sorted(self._ids_by_name.get(slug(name), ()))
        if len(namesakes) == 1:
            return namesakes[0]
        if namesakes:
            self._builder.problems.warn(
                line, f'several members are "{name}"; use an id: {", ".join(namesakes)}'
            )
        elif "," in name and any(self._is_member(part.strip()) for part in name.split(",")):
            self._builder.problems.warn(line, f'"{name}" is read as one name; for several, write [{name}]')
        return name

    def _is_member(self, name: str) -> bool:
        return name in self._ids or slug(name) in self._ids_by_name


def _read_images(reader: FieldReader, listing: Node | None, terms: Terms) -> Iterator[Claim]:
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
        if told := reader.text(fields.get(TOLD), f"`{TOLD}`"):
            own = replace(own, qualifiers=((TOLD, told),))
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
    """Returns an image's tags. `tags: portrait, noble` is one text to YAML, and two tags to its author."""
    tags = (tag.strip().lstrip("#") for text in _labels(reader, fields, "tags") for tag in text.split(","))
    return list(dict.fromkeys(filter(None, tags)))


def _labels(reader: FieldReader, fields: Fields, key: str) -> list[str]:
    nodes = items(fields.get(key))
    if len(nodes) > MOST_LABELS:
        reader.problems.error(fields[key].line, f"`{key}` lists over {MOST_LABELS}; keep fewer")
    return [text for node in nodes if (text := reader.text(node, f"`{key}`"))]


def read_structured(data: bytes, problems: Problems, context: Context) -> Batch | None:
    """Returns the claims in a YAML or JSON file, or None if it is another program's."""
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
    if _lists_images(document) or lists_scenes(document):
        return True
    return _is_templated(set(keys)) or any(
        misspelling_of(key, _IDENTIFYING_KEYS) or key == "entitys" for key in keys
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
    if source_type and source_type not in _SOURCE_TYPES:
        problems.error(node.line_of(("source_type",)), unknown("source_type", source_type, _SOURCE_TYPES))

    builder = ClaimBuilder(problems, terms, key_audience(context.config))
    yield from builder.entities(fields.get("entities"))
    if source_type == "family_tree" or fields.keys() & {"lineage", "members"}:
        yield from _sharing_genders(_read_family_tree(builder, fields, node.line))
    if fields.keys() & {"template", "instances", "events"}:
        name = reader.required(fields, "template", "a file of instances or events", node.line)
        instances = name and instances_of(builder, context, name, node.line_of(("template",)))
        for item in (*items(fields.get("instances")), *items(fields.get("events"))):
            yield from instances.claims(item) if instances else ()
    yield from builder.passages(NOBODY, fields.get("passages"))
    yield from read_scenes(builder, fields.get("scenes"))
    yield from _read_images(reader, fields.get("images"), terms)
    for fact in items(fields.get("facts")):
        yield from builder.fact(fact)
