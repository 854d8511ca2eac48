"""The read queries of the memory tools, and the lines of a memory file."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence

from lore_engine.model.memory_graph import GraphRelation, triple
from lore_engine.model.names import key_of
from lore_engine.queries.paging import Json
from lore_engine.view import memory_graph
from lore_engine.view.memory_graph import Node
from lore_engine.view.view import View

_line = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def whole(view: View) -> Json:
    nodes = memory_graph.nodes(view)
    return _result(nodes, memory_graph.all_edges(view, {node.key: node.name for node in nodes}))


def named(view: View, names: Collection[str]) -> Json:
    return _around(view, memory_graph.nodes_named(view, names))


def holding(view: View, text: str) -> Json:
    return _around(view, memory_graph.nodes_holding(view, text))


def graph_lines(view: View) -> Iterator[str]:
    """Yields a memory file's lines, without newlines. Names must be unique there, so namesakes get their ids."""
    nodes = [node._replace(rows=()) for node in memory_graph.all_nodes(view)]
    names = {node.key: node.name for node in nodes}
    bearers = Counter(names.values())
    renamed = {node.key: f"{node.name} ({node.id})" for node in nodes if bearers[node.name] > 1}
    for node in nodes:
        yield _line({"type": "entity", **node.entity, "name": renamed.get(node.key, node.name)})
    del nodes, bearers  # The relations need as much room again.
    written: set[int] = set()
    for relation, (source, target), _ in memory_graph.all_edges(view, names):
        relation["from"] = renamed.get(source, relation["from"])
        relation["to"] = renamed.get(target, relation["to"])
        if (key := key_of(*triple(relation))) not in written:
            written.add(key)
            yield _line({"type": "relation", **relation})


def _around(view: View, nodes: Sequence[Node]) -> Json:
    return _result(nodes, memory_graph.edges_touching(view, [node.name for node in nodes], nodes))


def _result(nodes: Iterable[Node], edges: Iterable[memory_graph.Edge]) -> Json:
    return {"entities": [node.entity for node in nodes], "relations": _distinct(edges)}


def _distinct(edges: Iterable[memory_graph.Edge]) -> list[GraphRelation]:
    first: dict[tuple[str, str, str], GraphRelation] = {}
    for edge in edges:
        first.setdefault(triple(edge.relation), edge.relation)
    return list(first.values())
