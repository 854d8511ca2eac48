"""The files of MCP memory servers: an entity or a relation on each line, or the whole graph as one object."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import Any

from lore_engine.formats.context import Context
from lore_engine.formats.lorebook import Object, parse
from lore_engine.formats.secrecy.keys import by_secret_words, imposed_on, within_json
from lore_engine.formats.text import open_text
from lore_engine.model.claim import ID, NAME, OBSERVATION, TYPE, Batch, Claim, Terms
from lore_engine.model.memory_graph import METADATA, shallow
from lore_engine.model.names import slug
from lore_engine.model.problem import Problems
from lore_engine.model.secrecy import EVERYBODY

HINT = 'none of its lines is a memory server\'s, such as {"type": "entity", "name": ...}'

Record = dict[str, Any]

_REQUIRED = {"entity": ("name",), "relation": ("from", "to", "relationType")}
_IDENTIFYING_TYPE = re.compile(r'"type"\s*:\s*"(entity|relation|_\w+)"', re.IGNORECASE)
_LISTS = {"entities": "entity", "relations": "relation"}
_IDENTIFYING_KEY = re.compile(r'"(?:entityType"|relationType"|relations"\s*:\s*\[\s*\]\s*\}\s*$)')
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)  # Python writes NaN, which no client can read.
_UNNAMED_RELATION = "RELATED_TO"


def read_memory(data: bytes, problems: Problems, _context: Context) -> Batch | None:
    """Returns the claims in a memory server's file, or None if the file is something else."""
    text = open_text(data, problems).read()
    if graph := _graph(text):
        return _batch(_listed(graph), problems)
    return _batch(_lines(text), problems) if _IDENTIFYING_TYPE.search(text) or not text.strip() else None


def records_by_line(data: bytes) -> Iterator[tuple[str, Record]]:
    """Yields each valid line of a memory server's file, with its record. A graph in one object has none."""
    text = open_text(data, Problems("")).read()
    for written in () if _graph(text) else text.split("\n"):
        try:
            if record := _record(written):
                yield written, record
        except ValueError:
            continue


def is_memory(data: bytes) -> bool:
    """Whether a .json file holds a memory graph, or the JSON lines that the first servers kept in one."""
    text = open_text(data, Problems("")).read()
    top = (line for line in text[:1_000_000].split("\n", 20)[:20] if line.startswith("{"))
    return any(_IDENTIFYING_TYPE.search(line) and _is_ours(line) for line in top) or bool(_graph(text))


def _is_ours(line: str) -> bool:
    try:
        _record(line)
    except ValueError:
        return False
    return True


def _graph(text: str) -> Object | None:
    """Returns the text as a `read_graph` result, or None. Our own JSON never has `relations` at its top."""
    try:
        graph = parse(text) if _IDENTIFYING_KEY.search(text) else Object()
    except ValueError:
        return None
    is_graph = graph.keys() == _LISTS.keys() and all(isinstance(part, list) for part in graph.values())
    if not is_graph:
        return None
    types = (entry.get("type", "entity") for entry in graph["entities"] if isinstance(entry, Object))
    return graph if all(name == "entity" for name in types) else None


def _listed(graph: Object) -> Iterator[tuple[int, object]]:
    for key, kind in _LISTS.items():
        for entry in graph[key]:
            yield (entry.line, entry | {"type": kind}) if isinstance(entry, Object) else (graph.line, None)


def _lines(text: str) -> Iterator[tuple[int, object]]:
    return ((line, written) for line, written in enumerate(text.split("\n"), 1) if written.strip())


def _batch(entries: Iterator[tuple[int, object]], problems: Problems) -> Batch:
    records = []
    for line, entry in entries:
        try:
            if record := _record(entry):
                records.append((line, record))
        except ValueError as error:
            problems.warn(line, f"this is passed over: {error}")
    ids = ids_for({record["name"] for _, record in records if record["type"] == "entity"})
    reader = RecordReader(Terms())

    def claims() -> Iterator[Claim]:
        for line, record in records:
            if record["type"] == "entity":
                yield from reader.entity(ids[record["name"]], record, line)
            else:
                yield reader.relation(record, {}, line)

    return Batch(claims(), problems, strict=False, lines=len(records))


def _record(entry: object) -> Record | None:
    """Returns a valid record, or None for a marker such as `{"type": "_aim"}`. Raises `ValueError` otherwise."""
    try:
        written = entry if isinstance(entry, str) else json.dumps(entry)
        record = _DECODER.decode(written)
        if "\\ud" in written or "\\uD" in written:
            # JavaScript can cut an emoji in half, and half of one cannot be stored.
            record = json.loads(json.dumps(record, ensure_ascii=False).encode(errors="replace"))
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON; check its brackets, commas and quotes") from None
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
    if record.get("secret"):
        raise ValueError("`secret` hides nothing in a memory file; move it to a YAML source")
    if isinstance(record.get(METADATA), dict):
        shallow(record[METADATA])
    return {**record, "type": kind}


def ids_for(names: set[str]) -> dict[str, str]:
    """Returns each name's slug as its id. Names that share a slug, as `Bob` and `bob` do, are their own ids."""
    slugs = {name: slug(name) for name in names}
    namesakes = Counter(slugs.values())
    return {
        name: made if made and namesakes[made] == 1 else name or "(unnamed)" for name, made in slugs.items()
    }


class RecordReader:
    """Turns valid records into claims. The journal holds records too, with the ids that were chosen for them."""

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
            claim = Claim(entity_id, METADATA, text, "", "", self._structured, line)
            yield imposed_on(claim, within_json(text, by_secret_words))
        yield from self._observations(entity_id, record, line)

    def relation(self, record: Record, ids: Mapping[str, str], line: int) -> Claim:
        """Returns a relation's claim. Each end is referred to by name, unless `ids` has it."""
        kept = {"relationType": record["relationType"]}
        if isinstance(record.get(METADATA), dict):
            kept[METADATA] = record[METADATA]
        if ids:
            kept["byId"] = list(ids)
        subject, target = (ids.get(end, record[end]) for end in ("from", "to"))
        terms = self._relation_terms(json.dumps(kept, ensure_ascii=False))
        claim = Claim(
            subject, record["relationType"].strip() or _UNNAMED_RELATION, target, "", "", terms, line
        )
        return imposed_on(claim, within_json(terms.verbatim, by_secret_words)) if METADATA in kept else claim

    def _addition(self, entity_id: str, record: Record, line: int) -> Iterator[Claim]:
        # A revision's secrecy is for what is new. It must not hide an entity that everyone knows.
        yield Claim(entity_id, ID, entity_id, "", "", replace(self._terms, audience=EVERYBODY), line)
        yield from self._observations(entity_id, record, line)

    def _observations(self, entity_id: str, record: Record, line: int) -> Iterator[Claim]:
        for place, text in enumerate(record.get("observations") or ()):
            yield Claim(entity_id, OBSERVATION, text, "", "", self._terms, line, place)
