"""The files of MCP memory servers: one JSON object to a line, each an entity or a relation."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from lore_engine.formats.context import Context
from lore_engine.formats.text import open_text
from lore_engine.model.claim import ID, NAME, OBSERVATION, TYPE, Batch, Claim, Terms
from lore_engine.model.graph import METADATA
from lore_engine.model.names import slug
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY

HINT = 'none of its lines is a memory server\'s, such as {"type": "entity", "name": ...}'

Record = dict[str, Any]

_REQUIRED = {"entity": ("name",), "relation": ("from", "to", "relationType")}
_TELLING_TYPE = re.compile(r'"type"\s*:\s*"(entity|relation|_\w+)"', re.IGNORECASE)
_UNNAMED_RELATION = "RELATED_TO"


def is_memory(data: bytes) -> bool:
    """Whether a .json file holds such lines, as those of the first memory servers do."""
    # Without its null bytes, the ASCII in UTF-16 reads as itself.
    lines = data[:1_000_000].replace(b"\0", b"").decode("ascii", "ignore").split("\n", 20)[:20]
    return any(
        line.startswith("{") and _TELLING_TYPE.search(line) and _is_ours(line.strip()) for line in lines
    )


def _is_ours(line: str) -> bool:
    try:
        _record(line)
    except ValueError:
        return False
    return True


def read_memory(data: bytes, problems: Problems, _context: Context) -> Batch | None:
    """None if these are somebody else's lines."""
    text = open_text(data, problems).read()
    if text.strip() and not _TELLING_TYPE.search(text):
        return None
    records = dict(_records(text, problems))
    ids = ids_for({record["name"] for record in records.values() if record["type"] == "entity"})
    reader = RecordReader(Terms())

    def claims() -> Iterator[Claim]:
        for line, record in records.items():
            if record["type"] == "entity":
                yield from reader.entity(ids[record["name"]], record, line)
            else:
                yield reader.relation(record, {}, line)

    return Batch(claims(), problems, strict=False, lines=len(records))


def _records(text: str, problems: Problems) -> Iterator[tuple[int, Record]]:
    for line, written in enumerate(text.split("\n"), 1):
        try:
            if written.strip() and (record := _record(written)):
                yield line, record
        except ValueError as error:
            problems.warn(line, f"this line is passed over: {error}")


def _record(written: str) -> Record | None:
    """None for a marker, such as `{"type": "_aim"}`. Raises `ValueError` with what is wrong."""
    try:
        record = json.loads(written)
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON; check its brackets, commas and quotes") from None
    if "\\ud" in written or "\\uD" in written:
        # JavaScript can cut an emoji in half, and half of one cannot be stored.
        record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    kind = str(record.get("type")).strip().lower() if isinstance(record, dict) else ""
    if kind.startswith("_"):
        return None
    if kind not in _REQUIRED:
        raise ValueError('its `type` must be "entity" or "relation"')
    for key in _REQUIRED[kind]:
        if not isinstance(record.get(key), str):
            raise ValueError(f"give it a `{key}`, as text")
    if not isinstance(record.get("entityType") or "", str):
        raise ValueError("its `entityType` must be text")
    observations = record.get("observations") or []
    if not (isinstance(observations, list) and all(isinstance(one, str) for one in observations)):
        raise ValueError("its `observations` must be a list of texts")
    return {**record, "type": kind}


def ids_for(names: set[str]) -> dict[str, str]:
    """The id that each name would make in any file; but `Bob` and `bob` are two, so each is its own id."""
    slugs = {name: slug(name) for name in names}
    bearers = Counter(slugs.values())
    return {
        name: made if made and bearers[made] == 1 else name or "(unnamed)" for name, made in slugs.items()
    }


class RecordReader:
    """Turns sound records into claims. The journal holds them too, with the ids that were chosen for them."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._structured = replace(terms, structured=True)
        self._type_terms = cache(lambda spelling: replace(terms, verbatim=spelling))
        self._relation_terms = cache(lambda spelling: replace(terms, relation=True, verbatim=spelling))

    def journalled(self, written: str, line: int, problems: Problems) -> Iterator[Claim]:
        try:
            record = _record(written) or {}
        except ValueError as error:
            problems.error(line, f"this cannot be read: {error}")
            return
        if record.get("type") == "relation":
            ids = {end: str(record[f"{end}Id"]) for end in ("from", "to") if f"{end}Id" in record}
            yield self.relation(record, ids, line)
        elif "addsTo" in record:
            yield from self._addition(str(record["addsTo"]), record, line)
        elif record:
            yield from self.entity(str(record.get(ID) or slug(record["name"])), record, line)

    def entity(self, entity_id: str, record: Record, line: int) -> Iterator[Claim]:
        yield Claim(entity_id, ID, entity_id, "", "", self._terms, line)
        yield Claim(entity_id, NAME, record["name"], "", "", self._terms, line)
        if kind := record.get("entityType"):
            yield Claim(entity_id, TYPE, kind, "", "", self._type_terms(kind), line)
        if isinstance(record.get(METADATA), dict):
            text = json.dumps(record[METADATA], ensure_ascii=False)
            yield Claim(entity_id, METADATA, text, "", "", self._structured, line)
        yield from self._observations(entity_id, record, line)

    def relation(self, record: Record, ids: Mapping[str, str], line: int) -> Claim:
        """Its ends go by their names, but for those that have `ids`."""
        kept = {"relationType": record["relationType"]}
        if isinstance(record.get(METADATA), dict):
            kept[METADATA] = record[METADATA]
        if ids:
            kept["byId"] = list(ids)
        subject, target = (ids.get(end, record[end]) for end in ("from", "to"))
        terms = self._relation_terms(json.dumps(kept, ensure_ascii=False))
        return Claim(
            subject, record["relationType"].strip() or _UNNAMED_RELATION, target, "", "", terms, line
        )

    def _addition(self, entity_id: str, record: Record, line: int) -> Iterator[Claim]:
        # A revision's secrecy is for what is new. It must not hide an entity that everyone knows.
        yield Claim(entity_id, ID, entity_id, "", "", replace(self._terms, audience=EVERYBODY), line)
        yield from self._observations(entity_id, record, line)

    def _observations(self, entity_id: str, record: Record, line: int) -> Iterator[Claim]:
        for place, text in enumerate(record.get("observations") or ()):
            yield Claim(entity_id, OBSERVATION, text, "", "", self._terms, line, place)
