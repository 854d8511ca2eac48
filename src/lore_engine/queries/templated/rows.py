"""A table's rows as the JSON that callers get."""

from collections.abc import Mapping, Sequence
from typing import Any

from lore_engine.model.claim import ID, NAME
from lore_engine.model.template import Field
from lore_engine.queries import render
from lore_engine.queries.paging import Json
from lore_engine.templates.where import reached
from lore_engine.time.date import Date
from lore_engine.time.window import Window
from lore_engine.view.finding import span
from lore_engine.view.table import Ref, Table
from lore_engine.view.view import View

_MOST_VALUES = 50
_LONGEST_TEXT = 2000


def redacted(tier: str) -> str:
    return f"[REDACTED - {tier}]"


def shown(view: View, value: Any) -> Any:
    if isinstance(value, Ref):
        return value.written or view.cast[value.key].name()
    if isinstance(value, Date):
        return value.label
    if isinstance(value, Window):
        return span(value).strip() or None
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return render.clipped(value, _LONGEST_TEXT) if isinstance(value, str) else value


def rendered(
    view: View, table: Table, rows: Sequence[int], select: Mapping[str, Sequence[str]]
) -> list[Json]:
    template = table.template
    names = select or {field.shown: (field.name,) for field in template.fields.values()}
    fields = {name: reached(template, name) for choices in names.values() for name in choices}
    cells = {name: _cells(view, table, field, rows) for name, field in fields.items()}
    citations = table.citations(view, rows)
    result = []
    for row in rows:
        values = {
            key: next((cells[name][row] for name in choices if row in cells[name]), None)
            for key, choices in names.items()
        }
        kept = values if select else {key: value for key, value in values.items() if value is not None}
        result.append(kept | {"sources": render.cited(citations.get(row, ()))[:5]})
    return result


def _cells(view: View, table: Table, field: Field, rows: Sequence[int]) -> dict[int, Any]:
    """Redaction does not look at the rows: a gap among the marks would tell which of them are empty."""
    if not view.may_see(table.template, field.min_tier):
        return dict.fromkeys(rows, redacted(field.min_tier))
    if field.name in (ID, NAME) and not table.template.is_log:
        known = view.cast.load(rows)
        return {row: known[row].id if field.name == ID else known[row].name() for row in rows}
    column = table.cells(view, field, rows)
    values = {row: column[row][:_MOST_VALUES] for row in rows if row in column}
    if field.type == "ref":
        view.cast.load(ref.key for refs in values.values() for ref in refs if not ref.written)
    listed = {row: [shown(view, value) for value in found] for row, found in values.items()}
    in_order = sorted if field.is_relation else list
    return {
        row: in_order(found) if field.many or len(found) > 1 else found[0] for row, found in listed.items()
    }
