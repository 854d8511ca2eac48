"""Entities and relations as GraphML, for networkx, Gephi and yEd."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html import escape

from lore_engine.export.contents import ExportContents, Profile
from lore_engine.model.claim import ALIAS, ID, IDENTITY, NAME, RESERVED_PREFIX
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

Keys = Mapping[str, str]
"""The id under which each attribute is declared."""

_OPENING = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
<key id="look" for="node" yfiles.type="nodegraphics"/>
"""
# yEd labels a node only from its own markup.
_LOOK = '<data key="look"><y:ShapeNode><y:NodeLabel>{}</y:NodeLabel></y:ShapeNode></data>'
_OF_NODES = ("label", "name", "type", "setting", "aliases", "secret")
_OF_EDGES = ("label", "relation", "valid_from", "valid_until", "confidence", "qualifiers", "secret")
_EDGE_KEYS = {name: f"e_{name}" for name in _OF_EDGES}
_TYPES = {("edge", "confidence"): "double", ("edge", "secret"): "boolean", ("node", "secret"): "boolean"}
_OWN_LINE = re.compile(
    r'(<key id=.*/>|<graph id="lore".*|<node id=.*</y:ShapeNode></data></node>|<edge id="e\d+_\d+".*|</graph(ml)?>)\n'
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LINE_BREAKS = str.maketrans({"\n": "&#10;", "\r": "&#13;", "\t": "&#9;"})


def as_file(contents: ExportContents) -> Iterator[str]:
    views = contents.views()
    in_use = {name for view in views for name in view.properties_in_use() if _is_shown(contents, name)}
    names = dict.fromkeys([*_OF_NODES, *sorted(map(_attribute, in_use))])
    node_keys = {name: f"n{number}" for number, name in enumerate(names)}
    yield _OPENING
    for kind, keys in (("node", node_keys), ("edge", _EDGE_KEYS)):
        for name, key in keys.items():
            if name != "secret" or contents.is_authors:
                of_type = _TYPES.get((kind, name), "string")
                yield f'<key id="{key}" for="{kind}" attr.name="{_xml(name)}" attr.type="{of_type}"/>\n'
    yield '<graph id="lore" edgedefault="directed">\n'
    for number, view in enumerate(views):
        yield from _setting(contents, view, node_keys, number)
    yield "</graph>\n</graphml>\n"


def recognise(_extract: ExportContents, lines: Iterator[str]) -> bool:
    """Whether a file is laid out as an export is. A graph editor lays it out anew when it saves."""
    opening = _OPENING.splitlines(keepends=True)
    return all(next(lines, "") == line for line in opening) and all(map(_OWN_LINE.fullmatch, lines))


def _setting(contents: ExportContents, view: View, keys: Keys, number: int) -> Iterator[str]:
    for profile in contents.profiles(view, prose=False):
        yield _node(contents, view, profile, keys)
    undefined: set[int] = set()
    edges = (fact for facts in contents.links(view) for fact in facts)
    for place, fact in enumerate(edges):
        for party in (view.entities[fact.subject], view.entities[fact.object]):
            if not party.defined and party.key not in undefined:
                undefined.add(party.key)
                yield _node(contents, view, Profile(party, [], []), keys)
        yield _edge(contents, view, fact, f"e{number}_{place}")


def _node(contents: ExportContents, view: View, profile: Profile, keys: Keys) -> str:
    entity, name = profile.entity, profile.entity.name()
    fields = {"label": [name], "name": [name], "type": [entity.type() or ""], "setting": [view.setting.id]}
    for fact in profile.values:
        if fact.predicate in (NAME, ALIAS) and fact.value != name:
            fields.setdefault("aliases", []).append(fact.value)
        elif fact.predicate == ID and contents.is_authors and any(claim.audience for claim in fact.claims):
            fields["secret"] = ["true"]
        elif _is_shown(contents, fact.predicate):
            date = fact.window.start if fact.is_existence else None
            fields.setdefault(_attribute(fact.predicate), []).append(date.label if date else fact.value)
    data = _data({key: "; ".join(dict.fromkeys(texts)) for key, texts in fields.items()}, keys)
    return f'<node id="{_node_id(view, entity)}">{data}{_LOOK.format(_xml(name))}</node>\n'


def _edge(contents: ExportContents, view: View, fact: Fact, edge_id: str) -> str:
    start, end = (date.label if date else "" for date in fact.window)
    qualifiers = fact.qualifiers
    fields = {
        "label": fact.predicate,
        "relation": fact.predicate,
        "valid_from": start,
        "valid_until": end,
        "confidence": str(fact.confidence),
        "qualifiers": json.dumps(qualifiers, ensure_ascii=False) if qualifiers else "",
        "secret": "true" if contents.is_authors and not fact.is_public else "",
    }
    source, target = (_node_id(view, view.entities[key]) for key in (fact.subject, fact.object))
    return f'<edge id="{edge_id}" source="{source}" target="{target}">{_data(fields, _EDGE_KEYS)}</edge>\n'


def _is_shown(contents: ExportContents, predicate: str) -> bool:
    return (
        contents.may_export(predicate)
        and predicate not in IDENTITY
        and not predicate.startswith(RESERVED_PREFIX)
    )


def _attribute(predicate: str) -> str:
    """A property must not pass for one of the attributes that every node has."""
    return f"{predicate}_" if predicate in _OF_NODES else predicate


def _node_id(view: View, entity: Entity) -> str:
    own = entity.id or f"?{entity.name()}"
    return _xml(f"{view.setting.id}/{own}" if len(view.config.settings) > 1 else own)


def _data(fields: Mapping[str, str], keys: Keys) -> str:
    return "".join(f'<data key="{keys[name]}">{_xml(text)}</data>' for name, text in fields.items() if text)


@lru_cache(maxsize=2**16)
def _xml(text: str) -> str:
    return escape(_NOT_IN_XML.sub("\N{REPLACEMENT CHARACTER}", text)).translate(_LINE_BREAKS)
