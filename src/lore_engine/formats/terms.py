"""The keys that any claim may carry: its window, its secrecy and its standing."""

import json
from dataclasses import replace
from typing import NamedTuple

from lore_engine.formats.fields import FieldReader, Fields, items
from lore_engine.formats.nodes import Node
from lore_engine.model.claim import Status, Terms
from lore_engine.model.names import snake
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, Audience, Grant

KEYS = ("valid_from", "valid_until", "at", "secret", "believed_by", "confidence", "quote")

WINDOW_SYNONYMS = {
    **dict.fromkeys(("from", "since", "start", "start_date", "valid_since"), "valid_from"),
    **dict.fromkeys(("until", "end", "end_date", "valid_to"), "valid_until"),
    **dict.fromkeys(("date", "when"), "at"),
}
_SECRECY_SYNONYMS = ("known_by", "secrecy", "hidden", "private")
_TRUE = ("true", "yes", "y", "x", "1")
_FALSE = ("false", "no", "n", "0", "")


class Frame(NamedTuple):
    """Everything about a claim but what it says."""

    valid_from: str
    valid_until: str
    terms: Terms
    quote: str = ""


def read_frame(reader: FieldReader, fields: Fields, terms: Terms) -> Frame:
    """Reads the keys that remain once a claim's own are taken. Those it does not know are qualifiers."""
    valid_from, valid_until, at = (reader.text(fields.get(key), f"`{key}`") for key in KEYS[:3])
    if at and (valid_from or valid_until):
        reader.problems.error(
            fields["at"].line, "`at` sets both ends; drop it, or drop `valid_from` and `valid_until`"
        )
    if fields.keys() - KEYS[:3]:
        terms = _read_terms(reader, fields, terms)
    quote = fields["quote"].value if "quote" in fields else ""
    return Frame(at or valid_from, at or valid_until, terms, quote if isinstance(quote, str) else "")


def _read_terms(reader: FieldReader, fields: Fields, terms: Terms) -> Terms:
    if "secret" in fields:
        terms = replace(terms, audience=read_secret(reader, fields["secret"]))
    if "believed_by" in fields:
        believers = frozenset(_knower(reader, node) for node in items(fields["believed_by"]))
        terms = replace(terms, status=Status.BELIEF, audience=Audience([*terms.audience, believers]))
    if "confidence" in fields:
        terms = replace(terms, confidence=_confidence(reader, fields["confidence"]))
    qualifiers = []
    for key, node in fields.items():
        if meant := WINDOW_SYNONYMS.get(snake(key)):
            reader.problems.error(node.line, f'unknown key "{key}"; did you mean "{meant}"?')
        elif snake(key) in _SECRECY_SYNONYMS:
            reader.problems.error(
                node.line, f"`{key}` hides nothing here; use `secret: true` or `secret: {{known_by: [...]}}`"
            )
        elif key not in KEYS:
            text = node.value if isinstance(node.value, str) else json.dumps(node.plain(), ensure_ascii=False)
            qualifiers.append(("tier" if snake(key) == "tier" else key, text))
    return replace(terms, qualifiers=tuple(qualifiers))


def read_secret(reader: FieldReader, node: Node) -> Audience:
    if not isinstance(node.value, dict):
        word = reader.text(node, "`secret`")
        if word.lower() in _FALSE:
            return EVERYBODY
        return AUTHOR_ONLY if word.lower() in _TRUE else Audience([frozenset([Grant(tier=word)])])
    fields = reader.closed_mapping(node, "`secret`", ("of", "tier", "known_by"))
    tier = reader.text(fields.get("tier"), "`tier`")
    grants = [Grant(reader.text(group, "`of`"), tier) for group in items(fields.get("of"))] or [
        Grant(tier=tier)
    ]
    grants += [_knower(reader, knower) for knower in items(fields.get("known_by"))]
    return Audience([frozenset(grant for grant in grants if grant.who or grant.tier)])


def _knower(reader: FieldReader, node: Node) -> Grant:
    fields = {"who": node}
    if isinstance(node.value, dict):
        fields = reader.closed_mapping(node, "someone who knows", ("who", "since"))
    who = reader.required(fields, "who", "someone who knows", node.line)
    return Grant(who, since=reader.text(fields.get("since"), "`since`"))


def _confidence(reader: FieldReader, node: Node) -> float:
    text = reader.text(node, "`confidence`").replace(",", ".")
    try:
        confidence = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        confidence = -1
    if not 0 <= confidence <= 1:
        reader.problems.error(node.line, f'`confidence` is "{text}"; give a number from 0 to 1')
    return confidence
