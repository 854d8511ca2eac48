"""All that a copy holds: the lore, and beside it dates, logs, templates and findings."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from lore_engine.bridges.copy import Copy, digest
from lore_engine.bridges.neo4j.lore import Lore
from lore_engine.bridges.neo4j.records import Node, Relationship
from lore_engine.checks.rule import Kind
from lore_engine.export.extract import Extract
from lore_engine.export.logs import event_items, logs_of
from lore_engine.queries import render
from lore_engine.queries.findings import as_json
from lore_engine.time.date import DateError
from lore_engine.view.finding import read_finding

_YEAR = re.compile(r"(\w+\.|)year_(-?\d+)")
_MOST_YEARS_IN_AN_ERA = 5000


def contents(extract: Extract, copy: Copy) -> Iterator[Node | Relationship]:
    for view in extract.views():
        lore = Lore(extract, view, copy)
        yield from lore.parts()
        yield from _log_entries(lore)
        yield from _dates(lore)
        if extract.is_authors:
            yield from _findings(lore)
    # A template tells of tiers and of hidden fields.
    if extract.is_authors:
        yield from _templates(extract, copy)


def _dates(lore: Lore) -> Iterator[Node]:
    """Cypher cannot read a calendar, so a query looks up the days of the era or year that it asks about."""
    calendar = lore.view.calendar
    dates = lore.dates | ({calendar.now} if calendar.now else set())
    years = defaultdict(list)
    for date in dates:
        for era, year in _YEAR.findall(date.label):
            years[era].append(int(year))
    labels = [era.removesuffix(".") for era in years if era]
    for era, used in years.items():
        span = range(min(used), max(used) + 1)
        labels += [f"{era}year_{year}" for year in (span if len(span) <= _MOST_YEARS_IN_AN_ERA else used)]
    for label in labels:
        with suppress(DateError):  # Most calendars have no year 0.
            dates.add(calendar.parse(label))
    for label, date in {date.label: date for date in sorted(dates)}.items():
        days = {"first_day": date.earliest, "last_day": date.latest}
        said = {"id": label, "setting_id": lore.view.setting.id} | days
        yield Node(lore.key("date", label), ["LoreDate"], said)


def _log_entries(lore: Lore) -> Iterator[Node]:
    for log in logs_of(lore.extract, lore.view):
        repeats = Counter[str]()
        for item in event_items(lore.extract, log):
            said = {key: render.typed(text) if isinstance(text, str) else text for key, text in item.items()}
            said |= {"lore_template": log.template.id, "secret": "secret" in item or None}
            repeats[content := digest(said)] += 1
            yield Node(lore.key("entry", content, repeats[content]), ["LoreEntry"], said)


def _findings(lore: Lore) -> Iterator[Node | Relationship]:
    view = lore.view
    for kind in Kind:
        for row in lore.extract.snapshot.findings.open(view.setting.id, kind.value):
            finding = read_finding(view, row, hints=False)
            key = lore.key("finding", finding.id)
            yield Node(key, ["LoreFinding"], as_json(finding))
            named = (entity for name in finding.entities for entity in view.cast.matching(name))
            for end in {lore.key_of(entity) for entity in named if lore.has_told(entity)}:
                yield Relationship(lore.key(key, end), key, "LORE_ABOUT", end, {})


def _templates(extract: Extract, copy: Copy) -> Iterator[Node]:
    config = extract.snapshot.config
    for name in sorted(config.own_templates | extract.snapshot.templates_in_use):
        if template := config.templates.get(name):
            said = {
                "id": template.id,
                "type": template.type,
                "version": template.version,
                "description": template.description,
                "fields": [f"{one.shown}: {one.type}" for one in template.fields.values()],
                "tools": [tool.name for tool in template.tools],
                "rules": [rule.id for rule in template.rules],
            }
            yield Node(copy.key("template", name), ["LoreTemplate"], said)
