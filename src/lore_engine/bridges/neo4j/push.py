"""Updates a world's copy in Neo4j, writing only what differs.

Every statement is a constant. Labels, types and property names go in as parameters, like any other text.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from lore_engine.bridges.copy import Copy, digest
from lore_engine.bridges.neo4j.server import OURS, Neo4jError, Node, Properties, Relationship, storable, token
from lore_engine.store.session import batches

if TYPE_CHECKING:
    from neo4j import Session

_OLDEST = (5, 26)
_AT_ONCE = 2000

_UNIQUE = f"CREATE CONSTRAINT lore_engine_key IF NOT EXISTS FOR (n:{OURS}) REQUIRE n.lore_key IS UNIQUE"
_IN_COPY = f"(n:{OURS} {{lore_world: $lore_world, lore_viewer: $lore_viewer}})"
_ORIGIN = f"MATCH (n:{OURS} {{lore_key: $key}}) RETURN n.origin"
_NODES = f"MATCH {_IN_COPY} RETURN n.lore_key, n.lore_hash"
_RELATIONSHIPS = f"""
    MATCH {_IN_COPY}-[r {{lore_world: $lore_world, lore_viewer: $lore_viewer}}]->(:{OURS})
    RETURN r.lore_key, r.lore_hash, elementId(r)"""

# What others have added to a node stays, so each node lists the labels and properties that are ours.
_CLEAR = """
    REMOVE n:$(coalesce(n.lore_labels, []))
    FOREACH (name IN coalesce(n.lore_properties, []) | REMOVE n[name])"""
_WRITE_NODES = f"""
    UNWIND $rows AS row
    MERGE (n:{OURS} {{lore_key: row.key}}) {_CLEAR}
    SET n += row.properties, n:$(row.properties.lore_labels)"""
_ADD_RELATIONSHIPS = f"""
    UNWIND $rows AS row
    MATCH (a:{OURS} {{lore_key: row.start}}), (b:{OURS} {{lore_key: row.end}})
    CREATE (a)-[r:$(row.type)]->(b) SET r = row.properties"""
# Neo4j may give a deleted relationship's id to another, so the key is checked as well.
_EACH_RELATIONSHIP = """
    UNWIND $rows AS row
    MATCH ()-[r]->() WHERE elementId(r) = row.element AND r.lore_key = row.key"""
_CHANGE_RELATIONSHIPS = f"{_EACH_RELATIONSHIP} SET r = row.properties"
_REMOVE_RELATIONSHIPS = f"{_EACH_RELATIONSHIP} DELETE r"
_EACH_NODE = f"UNWIND $rows AS key MATCH (n:{OURS} {{lore_key: key}})"
_REMOVE_NODES = f"{_EACH_NODE} WHERE NOT (n)--() DELETE n"
_EMPTY_NODES = f"""
    {_EACH_NODE} WITH n, n.id AS id {_CLEAR}
    SET n:LoreRemoved, n += {{id: id, lore_hash: '', lore_labels: ['LoreRemoved'], lore_properties: ['id']}}
    RETURN coalesce(id, n.lore_key)"""


@dataclass
class Changes:
    """What a push did. `kept` has the nodes emptied, not removed, because others' relationships lead to them."""

    nodes: Counter[str] = field(default_factory=Counter)
    relationships: Counter[str] = field(default_factory=Counter)
    kept: list[str] = field(default_factory=list)


def push(session: "Session", copy: Copy, parts: Iterable[Node | Relationship]) -> Changes:
    """Makes the copy in Neo4j match `parts`. An interrupted push is completed by the next."""
    _check_version(session)
    session.run(_UNIQUE).consume()
    head = Node(copy.key("copy"), ["LoreCopy"], {"origin": copy.origin})
    copy.check_origins(session.run(_ORIGIN, key=head.key).value())
    mirror = _Mirror(session, copy)
    mirror.write([head])
    for batch in batches(parts, _AT_ONCE):
        mirror.write(batch)
    mirror.remove_the_rest()
    return mirror.changes


def _check_version(session: "Session") -> None:
    agent = session.run("RETURN 1").consume().server.agent
    version = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
    if version and (int(version[1]), int(version[2])) < _OLDEST:
        raise Neo4jError(f"the server is {agent}, and a push needs 5.26 or later; upgrade it")


class _Mirror:
    def __init__(self, session: "Session", copy: Copy) -> None:
        self.changes = Changes()
        self._session = session
        self._copy_properties = {"lore_world": copy.world, "lore_viewer": copy.viewer}
        # What Neo4j holds now. Each part is popped when it is written, which leaves those to remove.
        self._nodes: dict[str, str] = dict(map(tuple, session.run(_NODES, self._copy_properties)))
        self._relationships: dict[str, list[tuple[str, str]]] = {}
        for key, content, element in session.run(_RELATIONSHIPS, self._copy_properties):
            self._relationships.setdefault(key, []).append((content, element))

    def write(self, parts: Sequence[Node | Relationship]) -> None:
        self._write_nodes([part for part in parts if isinstance(part, Node)])
        self._write_relationships([part for part in parts if isinstance(part, Relationship)])

    def remove_the_rest(self) -> None:
        stale = [
            {"key": key, "element": element}
            for key, found in self._relationships.items()
            for _, element in found
        ]
        self._run(_REMOVE_RELATIONSHIPS, stale)
        self._run(_REMOVE_NODES, list(self._nodes))
        self.changes.kept = sorted(self._run(_EMPTY_NODES, list(self._nodes)))
        self.changes.relationships["removed"] = len(stale)
        self.changes.nodes["removed"] = len(self._nodes) - len(self.changes.kept)

    def _write_nodes(self, nodes: Iterable[Node]) -> None:
        rows = []
        for node in nodes:
            properties = storable(node.properties)
            labels = [token(label) for label in node.labels if label != OURS]
            properties = self._with_bookkeeping(
                node.key, properties | {"lore_labels": labels, "lore_properties": sorted(properties)}
            )
            outcome = _outcome(self._nodes.pop(node.key, None), properties)
            self.changes.nodes[outcome] += 1
            if outcome != "unchanged":
                rows.append({"key": node.key, "properties": properties})
        self._run(_WRITE_NODES, rows)

    def _write_relationships(self, relationships: Iterable[Relationship]) -> None:
        rows: dict[str, list[Properties]] = {"added": [], "changed": [], "unchanged": []}
        for one in relationships:
            properties = self._with_bookkeeping(one.key, storable(one.properties))
            found = self._relationships.get(one.key)
            content, element = found.pop() if found else (None, None)
            outcome = _outcome(content, properties)
            self.changes.relationships[outcome] += 1
            rows[outcome].append(
                one._asdict() | {"type": token(one.type), "properties": properties, "element": element}
            )
        self._run(_ADD_RELATIONSHIPS, rows["added"])
        self._run(_CHANGE_RELATIONSHIPS, rows["changed"])

    def _with_bookkeeping(self, key: str, properties: Properties) -> Properties:
        return properties | self._copy_properties | {"lore_key": key, "lore_hash": digest(properties)}

    def _run(self, statement: str, rows: Sequence[Any]) -> list[Any]:
        results = (self._session.run(statement, rows=batch) for batch in batches(rows, _AT_ONCE))
        return [record[0] for result in results for record in result]


def _outcome(stored_hash: str | None, properties: Properties) -> str:
    if stored_hash is None:
        return "added"
    return "unchanged" if stored_hash == properties["lore_hash"] else "changed"
