"""Reads the keys that any claim may carry (window, secrecy, confidence, qualifiers), and writes its secrecy."""

import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from lore_engine.formats.yaml.fields import FieldReader, Fields, hides_within, items
from lore_engine.formats.yaml.nodes import Node
from lore_engine.model.claim import Status, Terms
from lore_engine.model.names import snake
from lore_engine.model.secrecy import AUTHOR_ONLY, EVERYBODY, PUBLIC_TIER, Audience, Grant, Secret

WINDOW_KEYS = ("valid_from", "valid_until", "at")
QUALIFIERS = "lore_qualifiers"
"""How an export lists the qualifiers that cannot be keys, or that come more than once."""
SPELLING = "lore_spelling"
"""How an export keeps a memory graph's own spelling of a type or a relation."""
FRAME_KEYS = (*WINDOW_KEYS, "secret", "believed_by", "confidence", "quote", QUALIFIERS, SPELLING)

_STARTS = ("valid_from", "from", "since", "start", "start_date", "start_year", "valid_since")
_WINDOW_SYNONYMS = {
    **dict.fromkeys(_STARTS, "valid_from"),
    **dict.fromkeys(("until", "end", "end_date", "end_year", "valid_to"), "valid_until"),
    **dict.fromkeys(("date", "when", "year"), "at"),
}
"""Vocabulary: In a table, these columns date a fact. Beside a start, `to` means `valid_until`."""
_TRUE = ("true", "yes", "y", "x", "1")
_FALSE = ("false", "no", "n", "0")


class Frame(NamedTuple):
    """A claim's window, terms and quote: all but its subject, predicate and object."""

    valid_from: str
    valid_until: str
    terms: Terms
    quote: str = ""


def window_key(key: str, beside: Collection[str]) -> str | None:
    """The key of a window that another word stands for. `to` is an end only beside a start."""
    if snake(key) == "to" and any(snake(other) in _STARTS for other in beside):
        return "valid_until"
    return _WINDOW_SYNONYMS.get(snake(key))


def read_frame(reader: FieldReader, fields: Fields, terms: Terms) -> Frame:
    """Reads the keys that remain once a claim's own are taken. Those it does not know are qualifiers."""
    valid_from, valid_until, at = (reader.text(fields.get(key), f"`{key}`") for key in WINDOW_KEYS)
    if at and (valid_from or valid_until):
        reader.problems.error(
            fields["at"].line, "`at` sets both ends; drop it, or drop `valid_from` and `valid_until`"
        )
    if fields.keys() - WINDOW_KEYS:
        terms = _read_terms(reader, fields, terms)
    quote = fields["quote"].value if "quote" in fields else ""
    if not isinstance(quote, str):
        quote = reader.text(fields["quote"], "`quote`")
    return Frame(at or valid_from, at or valid_until, terms, quote)


def _read_terms(reader: FieldReader, fields: Fields, terms: Terms) -> Terms:
    if "secret" in fields:
        terms = replace(terms, audience=read_secret(reader, fields["secret"]))
    if "believed_by" in fields:
        believers = frozenset(_knower(reader, node) for node in items(fields["believed_by"]))
        terms = replace(
            terms, status=terms.status | Status.BELIEF, audience=Audience([*terms.audience, believers])
        )
    if "confidence" in fields:
        terms = replace(terms, confidence=_confidence(reader, fields["confidence"]))
    if SPELLING in fields:
        terms = replace(terms, verbatim=_spelling(reader, fields[SPELLING], terms.relation))
    return replace(terms, qualifiers=tuple(_qualifiers(reader, fields)))


def _spelling(reader: FieldReader, node: Node, of_relation: bool) -> str:
    """Returns a memory graph's own spelling. For a relation it is a JSON object, with the metadata."""
    with suppress(ValueError, RecursionError):
        if isinstance(node.value, str) and (not of_relation or isinstance(json.loads(node.value), dict)):
            return node.value
    reader.problems.error(node.line, f"`{SPELLING}` is not as an export wrote it; drop it")
    return ""


def _qualifiers(reader: FieldReader, fields: Fields) -> Iterator[tuple[str, str]]:
    for key, node in fields.items():
        if key in FRAME_KEYS:
            continue
        if meant := window_key(key, fields):
            reader.problems.error(
                node.line, f'unknown key "{key}"; did you mean "{meant}"? If not, rename it'
            )
        text = node.value if isinstance(node.value, str) else as_json(reader, key, node)
        yield "tier" if snake(key) == "tier" else key, text
    for item in items(fields.get(QUALIFIERS)):
        match item.plain():
            case {"key": str() as key, "value": str() as text}:
                yield key, text
            case _:
                reader.problems.error(item.line, f"write each of `{QUALIFIERS}` as {{key: ..., value: ...}}")


def as_json(reader: FieldReader, key: str, node: Node) -> str:
    """Returns a list or mapping as JSON. It is stored whole, so a `secret` inside it is an error."""
    if hides_within(node):
        fix = "give that part a key of its own, as {value: ..., secret: true}"
        reader.problems.error(node.line, f"nothing deep inside `{key}` can be hidden; {fix}")
    return json.dumps(node.plain(), ensure_ascii=False)


def read_secret(reader: FieldReader, node: Node) -> Audience:
    if not isinstance(node.value, dict):
        word = reader.text(node, "`secret`")
        if word.lower() in _FALSE:
            return EVERYBODY
        if not word or word.lower() in _TRUE:
            return AUTHOR_ONLY
        return Audience([frozenset([Grant(tier=word)])])
    if set(node.value) == {"all"}:
        parts = items(node.value["all"])
        return Audience.strictest(read_secret(reader, part) for part in parts) if parts else AUTHOR_ONLY
    fields = reader.closed_mapping(
        node, "`secret`", ("of", "tier", "since", "known_by", "learned_in", "except")
    )
    tier = reader.text(fields.get("tier"), "`tier`")
    groups = [reader.text(group, "`of`") for group in items(fields.get("of"))]
    since = reader.text(fields.get("since"), "`since`")
    if since and not (groups or tier):
        reader.problems.error(
            node.line, "`since` dates `of` and `tier`; for `known_by`, write {who: ..., since: ...}"
        )
    grants = [Grant(group, tier, since) for group in groups or [""]]
    grants += [_knower(reader, knower) for knower in items(fields.get("known_by"))]
    absent = [reader.text(name, "`except`") for name in items(fields.get("except"))]
    scenes = [reader.text(scene, "`learned_in`") for scene in items(fields.get("learned_in"))]
    if absent and not scenes:
        reader.problems.error(node.line, "`except` leaves someone out of `learned_in`; add that, or drop it")
    grants += [Grant.learned_in(scene, absent) for scene in scenes if scene]
    return Audience([frozenset(grant for grant in grants if grant.who or grant.tier)])


def _knower(reader: FieldReader, node: Node) -> Grant:
    fields = {"who": node}
    if isinstance(node.value, dict):
        fields = reader.closed_mapping(node, "someone who knows", Grant._fields)
    who, tier, since = (reader.text(fields.get(key), f"`{key}`") for key in Grant._fields)
    if not (who or tier):
        reader.problems.error(node.line, "someone who knows has no `who`; add one")
    return Grant(who, tier, since)


def _confidence(reader: FieldReader, node: Node) -> float:
    text = reader.text(node, "`confidence`").replace(",", ".") or "1"
    try:
        confidence = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        confidence = -1
    if not 0 <= confidence <= 1:
        reader.problems.error(node.line, f'`confidence` is "{text}"; give a number from 0 to 1')
    return confidence


def secrecy_keys(audience: Audience, is_belief: bool = False) -> dict[str, Any]:
    """Returns the `secret` and `believed_by` keys that give an audience: the reverse of `read_secret`."""
    secrets = sorted(
        audience, key=lambda secret: (not secret, any(one.tier for one in secret), sorted(secret))
    )
    keys: dict[str, Any] = {}
    if is_belief:  # The believers are stored as one more secret, which a reveal to the public takes away.
        believers = secrets.pop(0) if secrets and secrets[0] else [Grant(tier=PUBLIC_TIER)]
        keys["believed_by"] = [_spelled_knower(grant) for grant in sorted(believers)]
    if secrets:
        spelled = list(map(_spelled, secrets))
        keys["secret"] = {"all": spelled} if len(spelled) > 1 else spelled[0]
    return keys


def _spelled(secret: Secret) -> Any:
    match sorted(secret):
        case []:
            return True
        case [Grant(who, tier, since)] if tier:
            return _filled(of=who, tier=tier, since=since)
        case grants:
            learned = [grant for grant in grants if grant.is_learned]
            keys = {
                "known_by": [_spelled_knower(grant) for grant in grants if not grant.is_learned],
                "learned_in": [grant.since for grant in learned],
                "except": sorted({name for grant in learned for name in grant.excepted}),
            }
            return {key: listed for key, listed in keys.items() if listed}


def _spelled_knower(grant: Grant) -> Any:
    return _filled(**grant._asdict()) if grant.tier or grant.since else grant.who


def _filled(**keys: str) -> dict[str, str]:
    return {key: text for key, text in keys.items() if text}
