"""A template's instances or entries, as a table to sort and filter."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from lore_engine.model.claim import ID, LAPSES, NAME
from lore_engine.model.problem import LoreError
from lore_engine.model.template import SECRECY, WINDOW, Condition, Field, Template
from lore_engine.queries.templates.rows import in_order, matching, open_field
from lore_engine.time.date import Date
from lore_engine.tools.templates import GROUP
from lore_engine.view.entity import Entity
from lore_engine.view.tables.table import Ref, Table
from lore_engine.view.tables.template_tables import table_of
from lore_engine.view.view import View
from lore_engine.web import labels, listing
from lore_engine.web.request import MissingError, PageContent, PageRequest, paginate

FILTER = "where."

_PER_PAGE = 50
_DEFAULT_COLUMNS = 6
_OPERATORS = {"int": "gte", "float": "gte", "time_ref": "since", "enum": "eq", "bool": "eq"}


class _Column(NamedTuple):
    field: Field
    is_open: bool  # A field hidden from this viewer is marked so in every row, with or without a value.


def in_use(request: PageRequest) -> list[Table]:
    """The tables with a row that this viewer can see. An empty one would reveal that it has secret rows."""
    if GROUP not in request.tools.groups:
        return []
    config, templates = request.view.config, request.view.config.templates
    names = sorted({*config.own_templates, *request.snapshot.templates_in_use} & templates.keys())
    tables = (table_of(request.view, templates[name]) for name in names if templates[name].fields)
    return [table for table in tables if table.rows]


def table(request: PageRequest) -> PageContent:
    view = request.view
    found = next((one for one in in_use(request) if one.template.id == request.here.name), None)
    if found is None:
        raise MissingError
    template, sort, mistake = found.template, request.query.get("sort", ""), ""
    columns = [_Column(field, view.may_see(template, field.min_tier)) for field in _fields(template)]
    try:
        rows = matching(view, found, found.rows, _conditions(request, columns), view)
        rows = _naming(request, found, columns, rows)
        rows = in_order(view, found, rows, [sort] if sort else [])
    except LoreError as error:
        rows, mistake = [], str(error)
    paged = paginate(request, rows, _PER_PAGE)
    cells = [_cells(view, found, column, paged.items) for column in columns]
    parts = {
        "template": template,
        "columns": columns,
        "rows": list(zip(*cells, strict=True)),
        "owners": [] if template.is_log else [view.entities[row] for row in paged.items],
        "paged": paged,
        "total": len(rows),
        "sort": sort,
        "mistake": mistake,
        "FILTER": FILTER,
    }
    return PageContent("table.html", labels.plural(template.id), parts)


def _fields(template: Template) -> list[Field]:
    if chosen := [field for field in map(template.field, template.ui.get("list_columns", ())) if field]:
        return chosen
    dull = (ID, NAME, SECRECY, LAPSES)
    brief = [field for field in template.fields.values() if field.type != "text" and field.name not in dull]
    if template.is_log:  # An entry has no page of its own to show the rest.
        return [field for field in template.fields.values() if field.name not in dull]
    return brief[:_DEFAULT_COLUMNS] or list(template.fields.values())[:_DEFAULT_COLUMNS]


def _conditions(request: PageRequest, columns: Sequence[_Column]) -> Iterator[Condition]:
    if request.at:
        yield Condition((WINDOW,), "until", request.at.label)
    for field, _ in columns:
        if field.type != "ref" and (wanted := _wanted(request, field)):
            yield Condition((field.name,), _OPERATORS.get(field.type, "contains"), wanted)


def _wanted(request: PageRequest, field: Field) -> str:
    return request.query.get(FILTER + field.name, "").strip()


def _naming(
    request: PageRequest, table: Table, columns: Sequence[_Column], rows: Sequence[int]
) -> Sequence[int]:
    """The rows whose references pass the filters, which may give only part of a name or an id."""
    view = request.view
    for field, _ in columns:
        if field.type == "ref" and (wanted := _wanted(request, field)):
            cells = table.covering(view, open_field(view, table, field.name), rows)
            refs, passes = {ref for row in rows for ref in cells.get(row, ())}, listing.name_test(wanted)
            view.entities.load(ref.key for ref in refs if not ref.written)
            kept = {ref for ref in refs if passes(_names(view, ref))}
            rows = [row for row in rows if not kept.isdisjoint(cells.get(row, ()))]
    return rows


def _names(view: View, ref: Ref) -> list[str]:
    if ref.written:
        return [ref.written]
    return [*view.entities[ref.key].known_as.names, *view.entities[ref.key].known_as.ids]


def _cells(view: View, table: Table, column: _Column, rows: Sequence[int]) -> list[list[Entity | str]]:
    if not column.is_open:
        return [[] for _ in rows]
    values = table.cells(view, column.field, rows)
    return [[_shown(view, column.field, value) for value in values.get(row, ())] for row in rows]


def _shown(view: View, field: Field, value: Any) -> Entity | str:
    if isinstance(value, Ref):
        return value.written or view.entities[value.key]
    if isinstance(value, Date):
        return labels.date(view, value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}".removesuffix(".0")
    return labels.label(value) if field.type == "enum" else labels.value(view, str(value))
