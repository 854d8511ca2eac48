"""Turns entities, facts and passages into claims, whether they come from YAML, JSON, a table or an export."""

import json
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import takewhile

from lore_engine.formats.chunks import cut
from lore_engine.formats.secrecy.keys import KeyAudience, by_secret_words, imposed_on, within_json
from lore_engine.formats.secrecy.marks import hides_its_owner, means_to_hide, says_no
from lore_engine.formats.yaml.fields import FieldReader, Fields, Keys, items, unlinked, without
from lore_engine.formats.yaml.nodes import Node, read_documents
from lore_engine.formats.yaml.terms import FRAME_KEYS, Frame, as_json, read_frame, read_secret
from lore_engine.model.claim import (
    ALIAS,
    EXISTENCE,
    ID,
    IDENTITY,
    NAME,
    OBSERVATION,
    OF_SCENES,
    TOLD,
    TYPE,
    Claim,
    Passage,
    Terms,
)
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience
from lore_engine.model.template import LOG_PREFIX

MARK = "lore_export"
VERSION = "1"
VERBATIM = "lore_values"
"""Notes and tables may use a key, such as `hidden`, that means something else in our own YAML."""

_OWN_KEYS = ("key", "value", "listed", "json")

TRIPLE = ("subject", "relation", "object")
FACT_KEYS = (*TRIPLE, *FRAME_KEYS)
ENTITY_KEYS = (
    *(ID, TYPE, NAME, "aliases", "observations", "passages", "relations"),
    *("secret", "tier", VERBATIM, *EXISTENCE),
)
GUARDED_KEYS = ("aliases", "observations", "relations", "secret")

_RELATION_KEYS = (TYPE, "to", *FRAME_KEYS)
_LONG_FORM_KEYS = ("value", *FRAME_KEYS)
_PROSE_KEYS = ("value", "headings", "links")
_LONG_FORM_SIGNS = ("value", "valid_from", "valid_until")
_PREDICATES = {"aliases": ALIAS, "observations": OBSERVATION}
_SHORT_TEXTS = frozenset((*IDENTITY, *EXISTENCE))
_ALWAYS_MANY = frozenset((*IDENTITY, OBSERVATION))
_KEY_WITHOUT_SPACE = re.compile(r"(name|id|type):[^ ]", re.IGNORECASE)


def is_export(document: Node, problems: Problems) -> bool:
    mark = document.value.get(MARK) if isinstance(document.value, dict) else None
    if mark and not (isinstance(said := mark.plain(), dict) and said.get("version") == VERSION):
        problems.error(mark.line, f"this is not version {VERSION} of the export format; upgrade Lore Engine")
    return mark is not None


def carried_files(lines: Iterable[str]) -> dict[str, str]:
    """The lore.yaml and templates at the top of an export. The rest of it, which may be huge, is not read."""
    said = (line for line in lines if not line.startswith("#"))
    if next(said, "").strip() != f"{MARK}:":
        return {}
    head = "".join(takewhile(lambda line: line[:1].isspace(), said))
    match [document.plain() for document in read_documents(head, Problems(MARK))]:
        case [{"files": dict() as files}]:
            return {name: text for name, text in files.items() if isinstance(text, str)}
    return {}


def apart_by_quote(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Keeps an export's equal claims apart if their quotes differ, since they came from different files."""
    for claim in claims:
        yield (
            claim._replace(terms=replace(claim.terms, stamp=f"quote {claim.quote}")) if claim.quote else claim
        )


def _verbatim_values(reader: FieldReader, entity_id: str, listing: Node, terms: Terms) -> Iterator[Claim]:
    what = f"an item of `{VERBATIM}`"
    for place, item in enumerate(items(listing)):
        fields = reader.mapping(item, what, (*_OWN_KEYS, *FRAME_KEYS))
        key = reader.required(fields, "key", what, item.line)
        text = fields["value"].value if "value" in fields else None
        own = replace(terms, listed="listed" in fields, structured="json" in fields)
        if key in (ID, *OF_SCENES) or key.startswith(LOG_PREFIX):
            reader.problems.error(item.line, f'"{key}" cannot be a key here; rename it')
        elif not isinstance(text, str) or (own.structured and not _is_json(text)):
            reader.problems.error(
                item.line, f"{what} needs a `value`: text, or JSON in quotes if `json` is set"
            )
        else:
            start, end, own, quote = read_frame(reader, without(fields, _OWN_KEYS), own)
            yield Claim(entity_id, key, text, start, end, own, item.line, place, quote)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


class ClaimBuilder(FieldReader):
    """Builds the claims of entities, facts and passages from their nodes, starting from the source's `terms`."""

    def __init__(self, problems: Problems, terms: Terms, of_key: KeyAudience = by_secret_words) -> None:
        super().__init__(problems)
        self.of_key = of_key
        self.terms = terms
        self.relation_terms = replace(terms, relation=True)
        self._frame = Frame("", "", terms)
        self._listed_frame = Frame("", "", replace(terms, listed=True))
        self._first_named: dict[str, int] = {}

    def entities(self, listing: Node | None) -> Iterator[Claim]:
        for fields, line in self.entries(listing, "an entity", ENTITY_KEYS, GUARDED_KEYS):
            yield from self.definition(self.entity_id(fields, line), fields, line)

    def entries(
        self, listing: Node | None, what: str, known: Keys, guarded: Keys
    ) -> Iterator[tuple[Fields, int]]:
        """The fields and line of each entity in a list, or in a mapping from their ids."""
        for node in _keyed_by_id(listing, known) or items(listing):
            if isinstance(node.value, str):
                if _KEY_WITHOUT_SPACE.match(node.value):
                    self.problems.error(node.line, "a key needs a plain space after its colon; add one")
                yield {NAME: node}, node.line
                continue
            fields = self.mapping(node, what, known, guarded)
            for key in fields.keys() & {"valid_from", "valid_until"}:
                fix = "use `born` and `died` or their like, or move it under a value or relation"
                self.problems.error(fields[key].line, f"`{key}` does not date {what}; {fix}")
            if isinstance(node.value, dict):
                yield fields, node.line

    def entity_id(self, fields: Fields, line: int) -> str:
        if explicit := self.text(fields.get(ID), "`id`"):
            return explicit
        name = self._first_name(fields[NAME], line) if NAME in fields else ""
        if not name:
            self.problems.error(line, "an entity has no `name`; add one, or an `id`")
            return ""
        entity_id = slug(name)
        if (first := self._first_named.setdefault(entity_id, line)) != line:
            cause = f'"{name}" is also on line {first}, so the two are one entity'
            self.problems.warn(line, f"{cause}; if they are not, give each an `id`")
        return entity_id

    def _first_name(self, node: Node, line: int) -> str:
        if isinstance(node.value, str):
            return self.text(node, "`name`")
        name = next(self._values("", NAME, node), None)
        if name and name.terms.audience != self.terms.audience:
            self.problems.error(
                line, "ids are public, so an entity with a secret name needs an `id`; add one"
            )
        return name.object if name else ""

    def definition(
        self, entity_id: str, fields: Fields, line: int, declared: Container[str] = ()
    ) -> Iterator[Claim]:
        """Yields an entity's claims. `declared` are a template's fields, whose secrecy the template decides."""
        terms = self.terms
        if "secret" in fields:
            terms = replace(terms, audience=read_secret(self, fields["secret"]))
        marks = [key for key in fields if key != "secret" and self.of_key(key) and key not in declared]
        if any(hides_its_owner(key, fields[key].value) for key in marks):
            terms = replace(terms, audience=AUTHOR_ONLY)
        yield Claim(entity_id, ID, entity_id, "", "", terms, line)
        for key, node in fields.items():
            if key == "relations":
                for relation in items(node):
                    yield from self._relation(entity_id, relation)
            elif key == "passages":
                yield from self.passages(entity_id, node)
            elif key == VERBATIM:
                yield from _verbatim_values(self, entity_id, node, self.terms)
            elif key not in (ID, "secret"):
                predicate = _PREDICATES.get(key, key)
                if key in marks or not isinstance(node.value, str):
                    audience = self.of_key(key) if key in marks else EVERYBODY
                    yield from (
                        self._marked(one, audience) for one in self._values(entity_id, predicate, node)
                    )
                elif text := self._value(predicate, node, self.terms)[0]:  # Most are so, and this is faster.
                    yield Claim(entity_id, predicate, text, "", "", self.terms, node.line)

    def _marked(self, claim: Claim, audience: Audience = EVERYBODY) -> Claim:
        """Adds the secrecy of a value's key, unless it has a `secret` of its own, and of any keys within it."""
        if claim.terms.audience == self.terms.audience:
            claim = imposed_on(claim, audience)
        if claim.terms.structured:
            claim = imposed_on(claim, within_json(claim.object, self.of_key))
        for key, text in claim.terms.qualifiers:
            hidden = Audience.strictest([self.of_key(key), within_json(text, self.of_key)])
            if hidden and not says_no(text):
                claim = imposed_on(claim, hidden)
                if not hides_its_owner(key, text):
                    cause = f"`{key}` hides all that it belongs to, as part of a fact cannot hide"
                    self.problems.warn(claim.line, f"{cause}; to hide only that, move it to an entity")
        return claim

    def fact(self, node: Node) -> Iterator[Claim]:
        fields = self.mapping(node, "a fact", FACT_KEYS, FACT_KEYS)
        if isinstance(node.value, dict):
            subject, relation, other = (self.required(fields, key, "a fact", node.line) for key in TRIPLE)
            yield self.link(subject, relation, other, without(fields, TRIPLE), node.line)

    def link(self, subject: str, relation: str, other: str, rest: Fields, line: int) -> Claim:
        valid_from, valid_until, terms, quote = read_frame(self, rest, self.relation_terms)
        claim = Claim(subject, relation, other, valid_from, valid_until, terms, line, 0, quote)
        return self._marked(claim) if terms.qualifiers else claim

    def _relation(self, entity_id: str, node: Node) -> Iterator[Claim]:
        if not (isinstance(node.value, dict) and {TYPE, "to"} & set(map(snake, node.value))):
            self.problems.error(node.line, "write each relation as {type: MEMBER_OF, to: Some Name}")
            return
        fields = self.mapping(node, "a relation", _RELATION_KEYS, _RELATION_KEYS)
        relation = self.required(fields, TYPE, "a relation", node.line)
        rest = without(fields, (TYPE, "to"))
        for target in items(fields.get("to")) or [Node("", node.line)]:
            other = self.required({"to": target}, "to", "a relation", node.line)
            yield self.link(entity_id, relation, other, rest, node.line)

    def passages(self, owner: str, listing: Node | None) -> Iterator[Claim]:
        for place, node in enumerate(items(listing)):
            yield from (claim._replace(item=place) for claim in self._passage(owner, node))

    def _passage(self, entity_id: str, node: Node) -> Iterator[Claim]:
        fields = {"value": node}
        if isinstance(node.value, dict):
            fields = self.closed_mapping(node, "a passage", (*_PROSE_KEYS, TOLD, *FRAME_KEYS))
        text = fields["value"].value if "value" in fields else None
        if not isinstance(text, str):
            self.problems.error(
                node.line, "a passage is text, or has it as `value`; quote text that holds `: `"
            )
        elif text.strip():
            headings = [self._whole(heading, "a heading") for heading in items(fields.get("headings"))]
            links = [self._whole(link, "a link") for link in items(fields.get("links"))]
            start, end, terms, _ = read_frame(self, without(fields, _PROSE_KEYS), self.terms)
            yield Passage(text.strip("\n"), headings, links).claim(entity_id, node.line, terms, start, end)

    def _whole(self, node: Node, what: str) -> str:
        """Text of any length."""
        return node.value if isinstance(node.value, str) else self.text(node, what)

    def _values(self, entity_id: str, predicate: str, node: Node) -> Iterator[Claim]:
        """The claims of one key: a value, the long form that dates or hides it, or a list of either."""
        listed = isinstance(node.value, list) and predicate not in _ALWAYS_MANY and unlinked(node) is node
        plain = self._listed_frame if listed else self._frame
        for index, item in enumerate(items(node)):
            values, frame = [item], plain
            if isinstance(item.value, dict) and _is_long_form(item.value):
                values, frame = self._long_form(predicate, item, plain)
            valid_from, valid_until, terms, quote = frame
            for place, value in enumerate(values, index):
                text, own = self._value(predicate, value, terms)
                if text:
                    yield Claim(
                        entity_id, predicate, text, valid_from, valid_until, own, item.line, place, quote
                    )

    def _long_form(self, predicate: str, node: Node, frame: Frame) -> tuple[list[Node], Frame]:
        fields = self.mapping(node, f"`{predicate}`", _LONG_FORM_KEYS, _LONG_FORM_KEYS)
        values = items(fields.pop("value", None))
        if not values:
            self.problems.error(node.line, f"`{predicate}` is dated or hidden, but has no `value`; add one")
        return values, read_frame(self, fields, (self._listed_frame if len(values) > 1 else frame).terms)

    def _value(self, predicate: str, node: Node, terms: Terms) -> tuple[str, Terms]:
        if predicate in _SHORT_TEXTS:
            return self.text(node, f"`{predicate}`"), terms
        if isinstance(node.value, str):
            return node.value.strip(), terms
        if predicate == OBSERVATION:
            self.problems.error(
                node.line, "an observation must be text; put quotes around one that holds `: `"
            )
        return as_json(self, predicate, node), replace(terms, structured=True)


def _is_long_form(fields: Fields) -> bool:
    return any(snake(key) in _LONG_FORM_SIGNS or means_to_hide(key) for key in fields)


def _keyed_by_id(listing: Node | None, known: Keys) -> list[Node]:
    """The entries of `{aldric: {...}, vex: {...}}`, each given its id. Any other shape has none."""
    if listing is None or not isinstance(listing.value, dict):
        return []
    entries = []
    for key, (fields, line) in listing.value.items():
        if snake(key) in known or isinstance(fields, str | list):
            return []
        entries.append(Node({ID: Node(key, line)} | (fields or {}), line))
    return entries


def passage_claims(owner: str, text: str, line: int, terms: Terms, valid_from: str = "") -> Iterator[Claim]:
    """Cuts one text, such as a note in a family tree, into passages of its owner."""
    for place, (start, end) in enumerate(cut(text)):
        if chunk := text[start:end].strip():
            yield Passage(chunk).claim(owner, line, terms, valid_from)._replace(item=place)
