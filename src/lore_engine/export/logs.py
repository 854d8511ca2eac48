"""The entries of log templates, as the items of a source file."""

from collections.abc import Iterator
from typing import NamedTuple

from lore_engine.export.extract import Extract
from lore_engine.export.frames import Item, audience_keys
from lore_engine.export.yaml_text import Line
from lore_engine.model.template import Field, Template
from lore_engine.store.session import batches
from lore_engine.view.entries import Entries
from lore_engine.view.view import View

_AT_ONCE = 1000


class Log(NamedTuple):
    view: View
    entries: Entries

    @property
    def template(self) -> Template:
        return self.entries.template


def logs_of(extract: Extract, view: View) -> list[Log]:
    """Those that have an entry for this viewer."""
    templates = (view.config.templates.get(name) for name in sorted(extract.snapshot.templates_in_use))
    logs = (
        Log(view, Entries(view, one, None)) for one in templates if one and one.is_log and not one.retired
    )
    return [log for log in logs if log.entries.rows]


def event_items(extract: Extract, log: Log) -> Iterator[Item]:
    for rows in batches(log.entries.rows, _AT_ONCE):
        extract.counts["log entries"] += len(rows)
        facts = log.view.facts_of(rows) if extract.is_authors else ()
        audiences = {claim.id: claim.audience for fact in facts for claim in fact.claims}
        for row in rows:
            item = Line(
                {name: texts[0] if len(texts) == 1 else texts for name, texts in _fields(extract, log, row)}
            )
            if audiences.get(row):
                extract.counts["secrets"] += 1
                item |= audience_keys(extract, audiences[row])
            yield item


def _fields(extract: Extract, log: Log, row: int) -> Iterator[tuple[str, list[str]]]:
    """A field that the template has dropped may have been restricted, so it is the author's."""
    for name, texts in log.entries.as_written(row).items():
        if extract.is_authors or (extract.lets_out(name) and log.template.field(name)):
            yield name, texts


def bare_template(extract: Extract, logs: list[Log]) -> Item:
    """Enough of a template to list some logs' entries. The real one tells of tiers and of hidden fields."""
    template = logs[0].template
    shown = {name for log in logs for row in log.entries.rows for name, _ in _fields(extract, log, row)}
    properties = [
        Line(name=one.shown, type=_bare_type(one)) for one in template.fields.values() if one.name in shown
    ]
    return {
        "template": Line(id=template.id),
        "log": {"time": template.time, "properties": properties},
        "tools": [f"list_{template.id}"],
    }


def _bare_type(field: Field) -> str:
    kind = "string" if field.type == "enum" else field.type
    return f"list<{kind}>" if field.many else kind
