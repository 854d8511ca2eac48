"""Family trees: a lineage, and members with their parents and spouses."""

from collections import Counter
from collections.abc import Iterator

from lore_engine.formats import terms as frame_keys
from lore_engine.formats.fields import Fields, items
from lore_engine.formats.nodes import Node
from lore_engine.formats.shapes import ENTITY_KEYS, GUARDED_KEYS, Shapes
from lore_engine.model.claim import ID, NAME, TYPE, Claim
from lore_engine.model.names import slug

# The relation that each key makes, and whether the member is its subject.
_KIN = {
    "parents": ("PARENT_OF", False),
    "father": ("PARENT_OF", False),
    "mother": ("PARENT_OF", False),
    "children": ("PARENT_OF", True),
    "spouses": ("SPOUSE_OF", True),
    "spouse": ("SPOUSE_OF", True),
}


def read_family_tree(shapes: Shapes, tree: Fields, line: int) -> Iterator[Claim]:
    if "members" not in tree:
        shapes.problems.error(line, "a family tree has no `members`; add the list")
    lineage = shapes.text(tree.get("lineage"), "`lineage`")
    if lineage:
        line = tree["lineage"].line
        yield from shapes.definition(
            slug(lineage), {NAME: tree["lineage"], TYPE: Node("Lineage", line)}, line
        )

    members = list(_members(shapes, tree))
    ids = _ids_by_name(members)
    for member_id, fields, member_line in members:
        own = {key: node for key, node in fields.items() if key not in _KIN}
        yield from shapes.definition(member_id, {TYPE: Node("Person", member_line)} | own, member_line)
        if lineage:
            yield shapes.link(member_id, "MEMBER_OF", slug(lineage), {}, member_line)
        for key, (relation, member_first) in _KIN.items():
            for node in items(fields.get(key)):
                name, rest = _relative(shapes, key, node)
                pair = (member_id, ids.get(slug(name), name))
                subject, other = pair if member_first else reversed(pair)
                yield shapes.link(subject, relation, other, rest, node.line)


def _members(shapes: Shapes, tree: Fields) -> Iterator[tuple[str, Fields, int]]:
    first_seen: dict[str, int] = {}
    for node in items(tree.get("members")):
        member = Node({NAME: node}, node.line) if isinstance(node.value, str) else node
        fields = shapes.mapping(member, "a member", (*ENTITY_KEYS, *_KIN), (*GUARDED_KEYS, "parents"))
        member_id = shapes.entity_id(fields, node.line)
        if member_id in first_seen and ID not in fields:
            message = f"this member has the name of the one on line {first_seen[member_id]}, so they are one"
            shapes.problems.warn(node.line, f"{message} person; if they are two, give each an `id`")
        first_seen.setdefault(member_id, node.line)
        yield member_id, fields, node.line


def _ids_by_name(members: list[tuple[str, Fields, int]]) -> dict[str, str]:
    """Within a tree, a member's name means that member, whoever else in the world bears it."""
    named = {
        (slug(name), member_id)
        for member_id, fields, _ in members
        if NAME in fields and isinstance(name := fields[NAME].value, str)
    }
    bearers = Counter(name for name, _ in named)
    by_name = {name: member_id for name, member_id in named if bearers[name] == 1}
    return by_name | {member_id: member_id for member_id, _, _ in members if member_id in by_name}


def _relative(shapes: Shapes, key: str, node: Node) -> tuple[str, Fields]:
    """A relative's name alone, or with the keys that date or hide the tie."""
    if not isinstance(node.value, dict):
        return shapes.text(node, f"a name in `{key}`"), {}
    known = (NAME, ID, "value", *frame_keys.KEYS)
    fields = shapes.mapping(node, f"an item of `{key}`", known, frame_keys.KEYS)
    given = next((name for name in (ID, "value") if name in fields), NAME)
    rest = {name: child for name, child in fields.items() if name not in known[:3]}
    return shapes.required(fields, given, f"an item of `{key}`", node.line), rest
