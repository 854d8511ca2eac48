"""The world as the memory tools present it: nodes and edges with exact names, in the order written."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from lore_engine.model.binding import reference_key
from lore_engine.model.claim import ID, NAME, OBSERVATION, TYPE
from lore_engine.model.memory_graph import METADATA, GraphEntity, GraphRelation
from lore_engine.model.names import slug
from lore_engine.store.read.memory_graph import LinkRow, ValueRow
from lore_engine.store.rows import read_detail
from lore_engine.store.session import batches
from lore_engine.view.view import View

_AT_ONCE = 1000


class Node(NamedTuple):
    """An entity in the memory tools' format, with the rows that it was built from."""

    key: int
    id: str
    entity: GraphEntity
    rows: Sequence[ValueRow]

    @property
    def name(self) -> str:
        return self.entity["name"]


class Edge(NamedTuple):
    """One relation claim in the memory tools' format. Several may state the same relation."""

    relation: GraphRelation
    ends: tuple[int, int]
    claim_id: int


def nodes(view: View, keys: Collection[int] | None = None) -> list[Node]:
    """Returns some entities, or all, ordered by first value. An id doesn't count: it may only introduce a secret."""
    said: dict[int, list[ValueRow]] = defaultdict(list)
    ids: dict[int, set[str]] = defaultdict(set)
    for row in view.graph.values(keys):
        if row.predicate == ID:
            ids[row.subject].add(row.value)
        else:
            said[row.subject].append(row)
    order = [*(key for key in said if key in ids), *sorted(ids.keys() - said.keys())]
    return [Node(key, min(ids[key]), _entity(view, key, ids[key], said[key]), said[key]) for key in order]


def all_nodes(view: View) -> Iterator[Node]:
    """Yields what `nodes` returns, holding the values of only a few at a time."""
    described: dict[int, None] = {}
    defined = set()
    for row in view.graph.every_value():
        if row.predicate == ID:
            defined.add(row.subject)
        else:
            described[row.subject] = None
    for keys in batches([*described, *sorted(defined.difference(described))], _AT_ONCE):
        view.entities.trim(_AT_ONCE)
        yield from nodes(view, keys)


def nodes_named(view: View, names: Collection[str]) -> list[Node]:
    wanted = set(names)
    return [node for node in nodes(view, view.entities.candidates(map(slug, wanted))) if node.name in wanted]


def nodes_holding(view: View, text: str) -> list[Node]:
    """Returns the nodes whose name, type or observations contain some text, ignoring case."""
    wanted = text.lower()

    def holds(entity: GraphEntity) -> bool:
        texts = (entity["name"], entity["entityType"], *entity["observations"])
        return any(wanted in one.lower() for one in texts)

    candidates = view.graph.holding(wanted) if wanted else None
    return [node for node in nodes(view, candidates) if holds(node.entity)]


def all_edges(view: View, names: Mapping[int, str]) -> Iterator[Edge]:
    """Yields every edge. `names` are those of the nodes, which spares loading their entities."""
    for rows in batches(view.graph.every_link(), _AT_ONCE):
        yield from _edges(view, rows, names)


def edges_touching(view: View, names: Collection[str], known: Iterable[Node]) -> list[Edge]:
    """Returns the edges with one of these names at either end. `known` are the nodes with those names."""
    wanted = set(names)
    edges = _edges(view, view.graph.links(_keys(view, wanted, known)), {})
    return [edge for edge in edges if edge.relation["from"] in wanted or edge.relation["to"] in wanted]


def edges_between(view: View, names: Collection[str], known: Iterable[Node]) -> list[Edge]:
    """Returns the edges with one of these names at both ends, and perhaps others."""
    return _edges(view, view.graph.links_within(_keys(view, names, known)), {})


def _keys(view: View, names: Collection[str], known: Iterable[Node]) -> set[int]:
    """A name as a reference may be bound to a namesake, or to a placeholder."""
    bindings = view.columns.bindings([reference_key(view.setting.id, name) for name in names])
    return {node.key for node in known} | {key for _, key, _ in bindings}


def _entity(view: View, key: int, ids: Collection[str], rows: Sequence[ValueRow]) -> GraphEntity:
    names = {row.value for row in rows if row.predicate == NAME}
    # Most have one id and one name, which spares loading them again to choose.
    entity: GraphEntity = {
        "name": names.pop() if len(names) == len(ids) == 1 else view.entities[key].name(),
        "entityType": _type(view, key, [row for row in rows if row.predicate == TYPE]),
        "observations": list(dict.fromkeys(row.value for row in rows if row.predicate == OBSERVATION)),
    }
    for row in rows:
        if row.predicate == METADATA and read_detail(row.detail).structured:
            entity.setdefault("metadata", json.loads(row.value))
    return entity


def _type(view: View, key: int, rows: Sequence[ValueRow]) -> str:
    if len(rows) > 1:
        rows = [row for row in rows if row.value == view.entities[key].type()]
    return (read_detail(rows[0].detail).verbatim or rows[0].value) if rows else ""


def _edges(view: View, rows: Sequence[LinkRow], names: Mapping[int, str]) -> list[Edge]:
    ordinary = (row for row in rows if not read_detail(row.detail).verbatim)
    view.entities.load(key for row in ordinary for key in (row.subject, row.object) if key not in names)
    return [_edge(view, row, names) for row in rows]


def _edge(view: View, row: LinkRow, names: Mapping[int, str]) -> Edge:
    """A relation of a memory graph is given as it was written. Any other goes by its entities' names."""
    kept = _kept(row.detail)
    ends = [(row.subject, row.subject_text), (row.object, row.object_text)]
    if kept and read_detail(row.detail).inverted:
        ends.reverse()
    by_id = kept.get("byId", ()) if kept else ("from", "to")
    source, target = (
        (names.get(key) or view.entities[key].name()) if end in by_id else text
        for end, (key, text) in zip(("from", "to"), ends, strict=True)
    )
    kind = kept.get("relationType", row.predicate)
    relation: GraphRelation = {"from": source, "to": target, "relationType": kind}
    if METADATA in kept:
        relation["metadata"] = kept[METADATA]
    return Edge(relation, (ends[0][0], ends[1][0]), row.id)


def _kept(detail: str) -> dict[str, Any]:
    verbatim = read_detail(detail).verbatim
    return dict(json.loads(verbatim)) if verbatim else {}
