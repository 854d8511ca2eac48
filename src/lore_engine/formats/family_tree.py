"""Family trees: a lineage, and members with their parents and spouses."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lore_engine.formats.fields import Fields, items, without
from lore_engine.formats.nodes import Node
from lore_engine.formats.shapes import ENTITY_KEYS, GUARDED_KEYS, Shapes
from lore_engine.formats.terms import FRAME_KEYS
from lore_engine.model.claim import ID, NAME, TYPE, Claim
from lore_engine.model.names import slug, snake

# The relation that each key makes, and whether the member is its subject.
_KIN = {
    **dict.fromkeys(("parents", "parent", "father", "mother"), ("PARENT_OF", False)),
    **dict.fromkeys(("children", "child"), ("PARENT_OF", True)),
    **dict.fromkeys(("spouses", "spouse", "husband", "wife"), ("SPOUSE_OF", True)),
    **dict.fromkeys(("siblings", "sibling"), ("SIBLING_OF", True)),
}
_MEMBER_KEYS = (*ENTITY_KEYS, *_KIN)
_GUARDED_KEYS = (*GUARDED_KEYS, "parents", "children", "spouses", "siblings")
_NAMING_KEYS = (ID, "value", NAME)
_RELATIVE_KEYS = (*_NAMING_KEYS, *FRAME_KEYS)
# Taken as names, these would give every orphan in the world the same father.
_NOBODY = ("unknown", "none", "n_a", "?", "??", "???", "-", "—")


class _Member(NamedTuple):
    id: str
    fields: Fields
    line: int


def read_family_tree(shapes: Shapes, tree: Fields, line: int) -> Iterator[Claim]:
    if "members" not in tree:
        shapes.problems.error(line, "a family tree has no `members`; add the list")
    if lineage := slug(shapes.text(tree.get("lineage"), "`lineage`")):
        name = tree["lineage"]
        yield from shapes.definition(lineage, {NAME: name, TYPE: Node("Lineage", name.line)}, name.line)

    entries = shapes.entries(tree.get("members"), "a member", _MEMBER_KEYS, _GUARDED_KEYS)
    members = [_Member(shapes.entity_id(*entry), *entry) for entry in entries]
    family = _Family(shapes, members)
    for member in members:
        own = {TYPE: Node("Person", member.line)} | without(member.fields, _KIN)
        yield from shapes.definition(member.id, own, member.line)
        if lineage:
            yield shapes.link(member.id, "MEMBER_OF", lineage, {}, member.line)
        yield from family.ties(member)


class _Family:
    """Within a tree, a member's name means that member, whoever else in the world bears it."""

    def __init__(self, shapes: Shapes, members: list[_Member]) -> None:
        self._shapes = shapes
        self._ids = {member.id for member in members}
        self._bearers: dict[str, set[str]] = defaultdict(set)
        for member in members:
            if NAME in member.fields and isinstance(name := member.fields[NAME].value, str):
                self._bearers[slug(name)].add(member.id)

    def ties(self, member: _Member) -> Iterator[Claim]:
        for key, (relation, member_first) in _KIN.items():
            for node in items(member.fields.get(key)):
                name, rest = self._relative(key, node)
                if name in self._ids or (name and slug(name) not in _NOBODY):
                    other = self._reference(name, node.line)
                    subject, other = (member.id, other) if member_first else (other, member.id)
                    yield self._shapes.link(subject, relation, other, rest, node.line)

    def _relative(self, key: str, node: Node) -> tuple[str, Fields]:
        """A relative's name alone, or with the keys that date or hide the tie."""
        what = f"an item of `{key}`"
        if not isinstance(node.value, dict):
            return self._shapes.text(node, what), {}
        fields = self._shapes.mapping(node, what, _RELATIVE_KEYS, FRAME_KEYS)
        rest = without(fields, _NAMING_KEYS)
        for stray, child in without(rest, (*FRAME_KEYS, TYPE)).items():
            if snake(stray) in _MEMBER_KEYS:
                cause = f"`{stray}` describes a person, and {what} only names one"
                self._shapes.problems.error(child.line, f"{cause}; list them under `members`")
        given = next((naming for naming in _NAMING_KEYS if naming in fields), NAME)
        return self._shapes.required(fields, given, what, node.line), rest

    def _reference(self, name: str, line: int) -> str:
        if name in self._ids:
            return name
        bearers = sorted(self._bearers.get(slug(name), ()))
        if len(bearers) == 1:
            return bearers[0]
        if bearers:
            self._shapes.problems.warn(line, f'several members are "{name}"; use an id: {", ".join(bearers)}')
        elif "," in name and any(self._is_member(part.strip()) for part in name.split(",")):
            self._shapes.problems.warn(line, f'"{name}" is read as one name; for several, write [{name}]')
        return name

    def _is_member(self, name: str) -> bool:
        return name in self._ids or slug(name) in self._bearers
