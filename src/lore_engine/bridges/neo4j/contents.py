"""Builds the nodes and relationships of a copy: entities, facts, dates, logs, templates and findings."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from lore_engine.bridges.copy import Copy, digest
from lore_engine.bridges.neo4j.server import SECRET_KEYS, Node, Properties, Relationship
from lore_engine.checks.rule import Kind
from lore_engine.export.contents import ExportContents, Profile
from lore_engine.export.yaml.items import event_items, logs_of
from lore_engine.model.claim import ALIAS, ID, NAME, OBSERVATION, RESERVED_PREFIX, TYPE
from lore_engine.queries import render
from lore_engine.queries.findings import as_json
from lore_engine.time.date import BEGINNING, END, Date, DateError
from lore_engine.time.labels import dates_in
from lore_engine.time.window import ALWAYS, Verdict
from lore_engine.view.entity import Entity
from lore_engine.view.fact import Fact
from lore_engine.view.fact_ids import id_of
from lore_engine.view.finding import read_finding
from lore_engine.view.view import View

_LISTS = {ALIAS: "aliases", OBSERVATION: "observations"}
_OF_NODES = ("setting_id", "sources", "secret")
_OF_FACTS = ("id", "key", "value", "first_day", "last_day", "sources", "approximate", *_OF_NODES)
_NEVER = END, BEGINNING
_MOST_YEARS_IN_AN_ERA = 5000
"""Cap: Years of an era that each get a `LoreDate` in Neo4j. Past that, only those in use do."""


class _SettingGraph:
    """Builds one setting's entities and facts. A node always comes before the relationships that need it."""

    def __init__(self, export: ExportContents, view: View, copy: Copy) -> None:
        self.export, self.view, self.copy = export, view, copy
        self.dates: set[Date] = set()
        """The dates used so far."""
        self._written: set[int] = set()

    def key(self, *parts: Any) -> str:
        return self.copy.key(self.view.setting.id, *parts)

    def key_of(self, entity: Entity) -> str:
        return self.key("entity", entity.id or f"?{entity.name()}")

    def has_node(self, entity: Entity) -> bool:
        return entity.key in self._written

    def parts(self) -> Iterator[Node | Relationship]:
        for profile in self.export.profiles(self.view, prose=False):
            yield from self._entity(profile)
        for facts in self.export.links(self.view):
            for fact, citations in zip(facts, self.view.sources(facts), strict=True):
                start, end = self.view.entities[fact.subject], self.view.entities[fact.object]
                for party in (start, end):
                    if not self.has_node(party):
                        yield from self._entity(Profile(party, [], []))
                properties = self._fact_properties(fact) | {"sources": render.cited(citations)}
                key = self.key("fact", properties["id"], self.key_of(start), self.key_of(end))
                yield Relationship(key, self.key_of(start), fact.predicate, self.key_of(end), properties)

    def _entity(self, profile: Profile) -> Iterator[Node | Relationship]:
        view, entity, now = self.view, profile.entity, self.view.calendar.now
        self._written.add(entity.key)
        sourced = list(zip(profile.values, view.sources(profile.values), strict=True))
        properties = self._values(profile.values) | {
            ID: entity.id,
            NAME: entity.name(now),
            TYPE: entity.type(now),
            "setting_id": view.setting.id,
            "sources": render.cited(one for fact, cited in sourced if fact.predicate == ID for one in cited),
        }
        if self.export.is_authors:
            properties |= _secrecy(profile.values)
        labels = sorted({name for kind in entity.types for name in view.ontology.ancestry(kind.text)})
        yield (
            node := Node(self.key_of(entity), labels if entity.defined else ["LorePlaceholder"], properties)
        )
        for fact, citations in sourced:
            if fact.is_existence:
                self.dates.update(filter(None, fact.window))
            elif fact.window != ALWAYS:
                dated = self._fact_properties(fact) | {"key": fact.predicate, "value": _value(fact)}
                key = self.key("value", node.key, dated["id"])
                yield Node(key, ["LoreValue"], dated | {"sources": render.cited(citations)})
                yield Relationship(key, node.key, "LORE_VALUE", key, {})

    def _values(self, facts: Sequence[Fact]) -> Properties:
        """Returns the values that hold now, as properties. A dated value also gets a node of its own."""
        now = self.view.calendar.now
        held: dict[str, list[Fact]] = defaultdict(list)
        for fact in facts:
            is_current = fact.is_existence or not now or fact.window.verdict(now) is not Verdict.NO
            if is_current and not fact.predicate.startswith(RESERVED_PREFIX):
                held[_property(fact)].append(fact)
        return {
            key: list(map(_value, own)) if _is_a_list(own) else _value(own[0]) for key, own in held.items()
        }

    def _fact_properties(self, fact: Fact) -> Properties:
        pieces = self.view.pieces(fact)
        start, end = fact.window
        end = end or (pieces[-1].end if pieces else None)
        self.dates.update(date for date in (start, end) if date)
        first, last = (pieces[0].outer[0], pieces[-1].outer[1]) if pieces else _NEVER
        qualifiers = {
            _unreserved(name, _OF_FACTS): render.typed(texts[0]) if len(texts) == 1 else texts
            for name, texts in fact.qualifiers.items()
        }
        return qualifiers | {
            "id": id_of(self.view, fact),
            "valid_from": render.label(start),
            "valid_until": render.label(end),
            "first_day": first,
            "last_day": last,
            "approximate": fact.window.approximate or None,
            "confidence": fact.confidence,
            "secret": (self.export.is_authors and not fact.is_public) or None,
        }


def _secrecy(values: Sequence[Fact]) -> Properties:
    definitions = (claim for fact in values if fact.predicate == ID for claim in fact.claims)
    hidden = {_property(fact) for fact in values if fact.predicate != ID and not fact.is_public}
    return {"secret": any(claim.audience for claim in definitions) or None, SECRET_KEYS: sorted(hidden)}


def _property(fact: Fact) -> str:
    return _LISTS.get(fact.predicate) or _unreserved(fact.predicate, _OF_NODES)


def _unreserved(key: str, taken: Sequence[str]) -> str:
    """Adds `_` to an author's key if it would clash with one of ours."""
    return f"{key}_" if key in taken else key


def _is_a_list(facts: Sequence[Fact]) -> bool:
    return len(facts) > 1 or facts[0].listed or facts[0].predicate in _LISTS


def _value(fact: Fact) -> Any:
    if fact.is_existence and fact.window.start:
        return fact.window.start.label
    is_whole = len(fact.value) <= render.LONGEST_TEXT
    return render.value_of(fact) if fact.is_property and is_whole else fact.value


def contents(export: ExportContents, copy: Copy) -> Iterator[Node | Relationship]:
    """Yields every node and relationship that the copy should hold."""
    for view in export.views():
        graph = _SettingGraph(export, view, copy)
        yield from graph.parts()
        yield from _log_entries(graph)
        yield from _dates(graph)
        if export.is_authors:
            yield from _findings(graph)
    # A template would reveal tiers and hidden fields.
    if export.is_authors:
        yield from _templates(export, copy)


def _dates(graph: _SettingGraph) -> Iterator[Node]:
    """Yields a node for each era, year and date. Cypher cannot read a calendar, so queries look up their days."""
    calendar = graph.view.calendar
    dates = graph.dates | ({calendar.now} if calendar.now else set())
    years = defaultdict(list)
    for date in dates:
        for parts in dates_in(date.label):
            years[parts.era and f"{parts.era}."].append(parts.year)
    labels = [era.removesuffix(".") for era in years if era]
    for era, used in years.items():
        span = range(min(used), max(used) + 1)
        labels += [f"{era}year_{year}" for year in (span if len(span) <= _MOST_YEARS_IN_AN_ERA else used)]
    for label in labels:
        with suppress(DateError):  # Most calendars have no year 0.
            dates.add(calendar.parse(label))
    for label, date in {date.label: date for date in sorted(dates, key=lambda date: date[:4])}.items():
        days = {"first_day": date.earliest, "last_day": date.latest}
        properties = {"id": label, "setting_id": graph.view.setting.id} | days
        yield Node(graph.key("date", label), ["LoreDate"], properties)


def _log_entries(graph: _SettingGraph) -> Iterator[Node]:
    for log in logs_of(graph.export, graph.view):
        repeats = Counter[str]()
        for item in event_items(graph.export, log):
            properties = {
                key: render.typed(text) if isinstance(text, str) else text for key, text in item.items()
            }
            properties |= {"lore_template": log.template.id, "secret": "secret" in item or None}
            repeats[content := digest(properties)] += 1
            yield Node(graph.key("entry", content, repeats[content]), ["LoreEntry"], properties)


def _findings(graph: _SettingGraph) -> Iterator[Node | Relationship]:
    view = graph.view
    for kind in Kind:
        for row in graph.export.snapshot.findings.open(view.setting.id, kind.value):
            finding = read_finding(view, row, hints=False)
            key = graph.key("finding", finding.id)
            yield Node(key, ["LoreFinding"], as_json(finding))
            named = (entity for name in finding.entities for entity in view.entities.matching(name))
            for end in {graph.key_of(entity) for entity in named if graph.has_node(entity)}:
                yield Relationship(graph.key(key, end), key, "LORE_ABOUT", end, {})


def _templates(export: ExportContents, copy: Copy) -> Iterator[Node]:
    config = export.snapshot.config
    for name in sorted(config.own_templates | export.snapshot.templates_in_use):
        if template := config.templates.get(name):
            properties = {
                "id": template.id,
                "type": template.type,
                "version": template.version,
                "description": template.description,
                "fields": [f"{one.shown}: {one.type}" for one in template.fields.values()],
                "tools": [tool.name for tool in template.tools],
                "rules": [rule.id for rule in template.rules],
            }
            yield Node(copy.key("template", name), ["LoreTemplate"], properties)
