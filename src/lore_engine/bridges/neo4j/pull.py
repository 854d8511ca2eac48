"""Reads a Neo4j graph into the text of a YAML source file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from lore_engine.bridges.neo4j.items import PropertyConverter
from lore_engine.bridges.neo4j.server import OURS
from lore_engine.export.staging import staged
from lore_engine.export.yaml.facts import Item
from lore_engine.formats.registry import FORMATS, MEGABYTE
from lore_engine.formats.yaml.writer import Line, dump
from lore_engine.model.config import Config, Setting
from lore_engine.model.names import slug, snake
from lore_engine.model.problem import BadValueError
from lore_engine.model.secrecy import AUTHOR

if TYPE_CHECKING:
    from neo4j import Session

_REMARK = "# Pulled from Neo4j by `lore pull neo4j`.\n"
_NOT_LORE = {"LoreCopy", "LoreDate", "LoreEntry", "LoreFinding", "LoreTemplate", "LoreValue"}
_UNDEFINED = {"LorePlaceholder", "LoreRemoved"}
_WORKED_OUT = ("first_day", "last_day", "approximate", "sources")

_NODES = f"""
    MATCH (n) WHERE NOT n:{OURS} OR n.lore_world = $pushed AND n.lore_viewer = $author
        OR EXISTS {{ (n)-[r]-() WHERE r.lore_key IS NULL }}
    RETURN elementId(n), labels(n), properties(n)"""
_RELATIONSHIPS = """
    MATCH (a)-[r]->(b) WHERE r.lore_key IS NULL
        OR r.lore_world = $pushed AND r.lore_viewer = $author AND NOT type(r) STARTS WITH 'LORE_'
    RETURN elementId(a), type(r), elementId(b), properties(r)"""


class _Node(NamedTuple):
    element: str
    labels: list[str]
    properties: dict[str, Any]

    def key(self, *wanted: str) -> str | None:
        """Returns the first of these keys that the node has, in the node's own spelling."""
        spelled = {snake(key): key for key, value in self.properties.items() if _is_one_text(value)}
        return next((spelled[key] for key in wanted if key in spelled), None)

    def text(self, *wanted: str) -> str:
        key = self.key(*wanted)
        return str(self.properties[key]).strip() if key else ""


class Pull:
    """One read of a graph. `pushed` names a world whose author copy is read too; no other copy marks secrets."""

    def __init__(self, session: "Session", config: Config, setting: str | None, pushed: str | None) -> None:
        self._config, self._pushed = config, pushed
        self.converter = PropertyConverter(config)
        self.counts = Counter(entities=0, facts=0)
        self.left_out = Counter[str]()
        self._listings: dict[str, dict[str, list[Item]]] = defaultdict(lambda: {"entities": [], "facts": []})
        self._parties: dict[str, tuple[str, Setting]] = {}
        which = {"pushed": pushed, "author": str(AUTHOR)}
        with session.begin_transaction() as transaction:
            found = transaction.run(_NODES, which)
            nodes = [
                _Node(element, sorted(labels), _plain(properties)) for element, labels, properties in found
            ]
            self._read_nodes(nodes, setting)
            for start, kind, end, properties in transaction.run(_RELATIONSHIPS, which):
                self._read_relationship(start, kind, end, _plain(properties))

    def text(self) -> str:
        """Returns the YAML, sorted so that a graph gives the same file however Neo4j has ordered it."""
        documents = []
        for setting, listings in sorted(self._listings.items()):
            head = {"setting_id": setting} if len(self._config.settings) > 1 else {}
            documents.append(
                dump(head | {key: sorted(own, key=repr) for key, own in listings.items() if own})
            )
        return _REMARK + "---\n".join(documents)

    def _read_nodes(self, nodes: list[_Node], setting: str | None) -> None:
        named = {slug(node.text("setting_id")) for node in nodes} & self._config.settings.keys()
        usual = self._config.setting(setting or (named.pop() if len(named) == 1 else None))
        nodes.sort(key=lambda node: (OURS not in node.labels, node.labels, repr(node.properties)))
        taken: set[tuple[str, str]] = set()
        for node in nodes:
            is_ours = OURS in node.labels
            if is_ours and _NOT_LORE & set(node.labels):
                continue
            if not node.text("id", "name", "title"):
                self.left_out["nodes"] += 1
                continue
            node_setting = self._config.settings.get(slug(node.text("setting_id")), usual)
            # Copies of one entity share its id on purpose. Any other nodes are meant to be apart.
            entity_id = next(one for one in _ids(node) if is_ours or (node_setting.id, one) not in taken)
            taken.add((node_setting.id, entity_id))
            self._parties[node.element] = entity_id, node_setting
            if not is_ours or self._is_wanted(node):
                self._add(node_setting, "entities", self._entity(node, entity_id, node_setting))

    def _is_wanted(self, node: _Node) -> bool:
        copy = node.properties.get("lore_world"), node.properties.get("lore_viewer")
        return copy == (self._pushed, str(AUTHOR)) and not _UNDEFINED & set(node.labels)

    def _entity(self, node: _Node, entity_id: str, node_setting: Setting) -> Item:
        name, types = node.key("name", "title"), self._types(node)
        used = [node.key("id"), name]
        if slug(node.text("setting_id")) == slug(node_setting.id):
            used.append(node.key("setting_id"))
        if OURS in node.labels:
            used += ["type", "setting_id", "sources"]
        head: Item = {"id": entity_id}
        if types:
            head["type"] = types[0] if len(types) == 1 else types
        if name:
            head["name"] = node.properties[name]
        rest = {key: value for key, value in node.properties.items() if key not in used}
        return self.converter.entity(head, rest, node_setting)

    def _types(self, node: _Node) -> list[str]:
        """Returns a node's labels, without those that another implies."""
        labels = [label for label in node.labels if label != OURS]
        implied = {above for label in labels for above in self._config.ontology.ancestry(label)[1:]}
        return [label for label in labels if label not in implied]

    def _read_relationship(self, start: str, kind: str, end: str, properties: dict[str, Any]) -> None:
        if start not in self._parties or end not in self._parties:
            self.left_out["relationships"] += 1
            return
        (subject, node_setting), (target, _) = self._parties[start], self._parties[end]
        if "lore_key" in properties:
            properties = {key: value for key, value in properties.items() if key not in ("id", *_WORKED_OUT)}
        triple = Line(subject=subject, relation=kind, object=target)
        self._add(node_setting, "facts", self.converter.fact(triple, properties, node_setting))

    def _add(self, setting: Setting, key: str, item: Item) -> None:
        self._listings[setting.id][key].append(item)
        self.counts[key] += 1


def save(text: str, path: Path, replace: bool) -> bool:
    """Writes a pulled file, and returns whether it changed."""
    data, largest = text.encode(), FORMATS[".yaml"].largest
    if len(data) > largest:
        raise BadValueError(
            f"the graph comes to over {largest // MEGABYTE} MB, the most that a file may hold; pull a smaller database"
        )
    if path.exists():
        present = path.read_text(encoding="utf-8-sig", errors="replace")
        if present == text:
            return False
        if not present.startswith(_REMARK):
            raise BadValueError(
                f"{path} was not written by a pull, and is never replaced; give another --out"
            )
        if not replace:
            raise BadValueError(
                f"{path} differs from the graph; give another --out, or --replace to overwrite it"
            )
    with staged(path) as temporary:
        temporary.write_bytes(data)
    return True


def _ids(node: _Node) -> Iterator[str]:
    """Yields the ids that a node could be given, best first."""
    yield (own := node.text("id") or slug(node.text("name", "title")))
    if node.labels:
        yield f"{snake(node.labels[0])}_{own}"
    yield from (f"{own}_{number}" for number in count(2))


def _is_one_text(value: Any) -> bool:
    return isinstance(value, str | int) and bool(str(value).strip())


def _plain(properties: Mapping[str, Any]) -> dict[str, Any]:
    return {key: _plain_value(value) for key, value in sorted(properties.items())}


def _plain_value(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_plain_value, value))
    if isinstance(value, bytes):
        return value.hex()
    if hasattr(value, "iso_format"):
        return value.iso_format()
    return value if isinstance(value, str | int | float) else str(value)
