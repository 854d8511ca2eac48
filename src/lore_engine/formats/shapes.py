"""The shapes that YAML, JSON and table rows share: entities and facts."""

import json
from collections.abc import Iterator
from dataclasses import replace

from lore_engine.formats import terms as frame_keys
from lore_engine.formats.fields import FieldReader, Fields, items
from lore_engine.formats.nodes import Node
from lore_engine.formats.terms import Frame, read_frame, read_secret
from lore_engine.model.claim import ALIAS, EXISTENCE, ID, IDENTITY, NAME, OBSERVATION, TYPE, Claim, Terms
from lore_engine.model.names import slug
from lore_engine.model.problem import Problems

ENTITY_KEYS = (ID, TYPE, NAME, "aliases", "observations", "relations", "secret", "tier", *EXISTENCE)
GUARDED_KEYS = ("aliases", "observations", "relations", "secret")

_PREDICATES = {"aliases": ALIAS, "observations": OBSERVATION}


class Shapes(FieldReader):
    def __init__(self, problems: Problems, terms: Terms) -> None:
        super().__init__(problems)
        self.terms = terms
        self.relation_terms = replace(terms, relation=True)
        self._listed_terms = replace(terms, listed=True)

    def entity(self, node: Node) -> Iterator[Claim]:
        if isinstance(node.value, str):
            node = Node({NAME: node}, node.line)
        fields = self.mapping(node, "an entity", ENTITY_KEYS, GUARDED_KEYS)
        if isinstance(node.value, dict):
            yield from self.definition(self.entity_id(fields, node.line), fields, node.line)

    def entity_id(self, fields: Fields, line: int) -> str:
        if explicit := self.text(fields.get(ID), "`id`"):
            return explicit
        name = next(self._values("", NAME, fields.get(NAME)), None)
        if name is None:
            self.problems.error(line, "an entity has no `name`; add one, or an `id`")
            return ""
        if name.terms.audience != self.terms.audience:
            self.problems.error(
                line, "ids are public, so an entity with a secret name needs an `id`; add one"
            )
        return slug(name.object)

    def definition(self, entity_id: str, fields: Fields, line: int) -> Iterator[Claim]:
        terms = self.terms
        if "secret" in fields:
            terms = replace(terms, audience=read_secret(self, fields["secret"]))
        yield Claim(entity_id, ID, entity_id, "", "", terms, line)
        for key, node in fields.items():
            if key == "relations":
                for relation in items(node):
                    yield from self._relation(entity_id, relation)
            elif key not in (ID, "secret"):
                yield from self._values(entity_id, _PREDICATES.get(key, key), node)

    def fact(self, node: Node) -> Iterator[Claim]:
        parts = ("subject", "relation", "object")
        known = (*parts, *frame_keys.KEYS)
        fields = self.mapping(node, "a fact", known, known)
        if isinstance(node.value, dict):
            subject, relation, other = (self.required(fields, key, "a fact", node.line) for key in parts)
            yield self.link(subject, relation, other, self._without(fields, parts), node.line)

    def link(self, subject: str, relation: str, other: str, rest: Fields, line: int) -> Claim:
        valid_from, valid_until, terms, quote = read_frame(self, rest, self.relation_terms)
        return Claim(subject, relation, other, valid_from, valid_until, terms, line, 0, quote)

    def _relation(self, entity_id: str, node: Node) -> Iterator[Claim]:
        known = (TYPE, "to", *frame_keys.KEYS)
        fields = self.mapping(node, "a relation", known, known)
        if not isinstance(node.value, dict):
            return
        relation = self.required(fields, TYPE, "a relation", node.line)
        rest = self._without(fields, (TYPE, "to"))
        for target in items(fields.get("to")) or [Node(None, node.line)]:
            other = self.required({"to": target} if target.value else {}, "to", "a relation", node.line)
            yield self.link(entity_id, relation, other, rest, node.line)

    def _values(self, entity_id: str, predicate: str, node: Node | None) -> Iterator[Claim]:
        """The claims of one key: a value, the long form that dates or hides it, or a list of either."""
        always_a_list = predicate in (*IDENTITY, OBSERVATION)
        listed = node is not None and isinstance(node.value, list) and not always_a_list
        for index, item in enumerate(items(node)):
            frame = Frame("", "", self._listed_terms if listed else self.terms)
            values = [item]
            if isinstance(item.value, dict) and item.value.keys() & {"value", *frame_keys.KEYS[:2], "secret"}:
                known = ("value", *frame_keys.KEYS)
                fields = self.mapping(item, f"`{predicate}`", known, known)
                values = items(fields.get("value"))
                if not values:
                    self.problems.error(item.line, f"`{predicate}` has no `value`; add one")
                terms = self._listed_terms if len(values) > 1 else frame.terms
                frame = read_frame(self, self._without(fields, ("value",)), terms)
            for offset, value in enumerate(values):
                text, terms = self._value(predicate, value, frame.terms)
                if text:
                    yield Claim(
                        entity_id, predicate, text, *frame[:2], terms, item.line, index + offset, frame.quote
                    )

    def _value(self, predicate: str, node: Node, terms: Terms) -> tuple[str, Terms]:
        if predicate in IDENTITY or predicate in EXISTENCE:
            return self.text(node, f"`{predicate}`"), terms
        if isinstance(node.value, str):
            return node.value.strip(), terms
        if predicate == OBSERVATION:
            self.problems.error(
                node.line, "an observation must be text; put quotes around one that holds `: `"
            )
        elif _mentions_secret(node):
            self.problems.error(
                node.line, f"a `secret` deep inside `{predicate}` hides nothing; give it its own key"
            )
        return json.dumps(node.plain(), ensure_ascii=False), replace(terms, structured=True)

    @staticmethod
    def _without(fields: Fields, taken: tuple[str, ...]) -> Fields:
        return {key: node for key, node in fields.items() if key not in taken}


def _mentions_secret(node: Node) -> bool:
    if isinstance(node.value, dict):
        return "secret" in map(str.lower, node.value) or any(map(_mentions_secret, node.value.values()))
    return isinstance(node.value, list) and any(map(_mentions_secret, node.value))
