"""Running a template's query for one viewer."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from operator import itemgetter
from statistics import fmean
from typing import Any

from lore_engine.model.names import closest
from lore_engine.model.problem import BadValueError, RestrictedError
from lore_engine.model.template import (
    OR,
    WINDOW,
    Condition,
    ExpressionError,
    Given,
    MisfitError,
    Query,
    Template,
    Total,
)
from lore_engine.queries import render
from lore_engine.queries.paging import Json, Page
from lore_engine.queries.templates.rows import (
    in_order,
    is_number,
    key_for,
    matching,
    open_field,
    rank,
    redacted,
    rendered,
    shown,
    texts_of,
)
from lore_engine.templates.catalog import source_of
from lore_engine.templates.parameters import FILTER_BY, SORT_BY, conditions, field_of
from lore_engine.templates.query import COUNT
from lore_engine.time.date import Date
from lore_engine.view.tables.table import Table
from lore_engine.view.tables.template_tables import table_of
from lore_engine.view.view import View

_MOST_IN_A_LIST = 25
"""Cap: Rows in one of a template query's `lists`."""
_NONE_FITS = "None that fits is recorded. Try fewer filters; `search_lore` searches the text."
_MOST_CITED = 20


def answer(view: View, query: Query, arguments: Mapping[str, Any], page: Page) -> Json:
    """Runs a template's query with a tool call's arguments, and returns one page of the result."""
    return _Run(view, arguments).result(_as_asked(view, query, arguments), page)


def _as_asked(view: View, query: Query, arguments: Mapping[str, Any]) -> Query:
    template, filters = _source(view, query), arguments.get(FILTER_BY) or {}
    try:
        asked = [one for key, wanted in filters.items() for one in conditions(template, key, wanted)]
    except MisfitError as error:
        raise BadValueError(f"in `{FILTER_BY}`: {error}") from None
    if query.discloses and view.visibility.mode.restricted and any(len(one.path) > 1 for one in _each(asked)):
        # The totals would be counted along links that this viewer cannot see, and so tell of them.
        raise BadValueError(f"in `{FILTER_BY}`: this tool follows no relation path; name one of its fields")
    sort = [key.strip() for key in (arguments.get(SORT_BY) or "").split(",") if key.strip()]
    return replace(query, where=(*query.where, *asked), sort=(*sort, *query.sort))


def _source(view: View, query: Query) -> Template:
    return source_of(view.config.templates, view.ontology, query.source)


def _is_filed_by(template: Template, condition: Condition) -> bool:
    """A log is filed under its first reference, so the store itself can meet a condition on that."""
    first = template.references[0] if template.is_log and template.references else None
    return bool(first and not first.many and condition[:2] == ((first.name,), "eq"))


class _Run:
    def __init__(self, view: View, arguments: Mapping[str, Any]) -> None:
        self._view = view
        self._arguments = arguments

    def result(self, query: Query, page: Page) -> Json:
        view = self._view
        table, rows = self._rows(view, query)
        if not rows:
            self._refuse_unknown_names(table, query)
        if query.one:
            return self._one(table, rows, query)
        result = _public(self._summary(table, rows, query, self._disclosed(query)))
        if query.group_by:
            result["groups"] = page.take(self._groups(table, rows, query)[: query.limit], list)
        elif query.rows:
            chosen = in_order(view, table, rows, query.sort)[: query.limit]
            result[query.rows] = page.take(
                chosen, lambda some: rendered(view, table, some, query.select), 0.7
            )
        if query.rows or query.group_by:
            result.setdefault("total", len(rows))
            if not rows:
                result.setdefault("note", _NONE_FITS)
        if query.totals:
            cited = table.citations(view, rows[:_MOST_CITED])
            result["sources"] = render.cited(
                citation for row in rows[:_MOST_CITED] for citation in cited.get(row, ())
            )
        return page.finish(result)

    def _rows(self, view: View, query: Query) -> tuple[Table, Sequence[int]]:
        template, where = _source(view, query), list(self._given(query.where))
        filed_under = None
        if filing := next((one for one in where if _is_filed_by(template, one)), None):
            filed_under = frozenset(key_for(self._view, name) for name in texts_of(filing.value))
            if not field_of(template, filing.path[0]).min_tier:  # Else `matching` must judge who may ask.
                where.remove(filing)
        table = table_of(view, template, filed_under)
        return table, matching(view, table, table.rows, where, self._view)

    def _given(self, where: Iterable[Condition]) -> Iterator[Condition]:
        """Yields conditions with their arguments filled in, dropping any whose argument was left out."""
        for condition in where:
            if condition.operator == OR:
                if choices := [given for choice in condition.value if (given := list(self._given(choice)))]:
                    yield Condition.either(choices)
                continue
            values = _as_list(condition.value)
            filled = [self._arguments.get(one.parameter) if isinstance(one, Given) else one for one in values]
            if flat := [one for value in filled if value is not None for one in _as_list(value)]:
                yield condition._replace(value=flat)

    def _refuse_unknown_names(self, table: Table, query: Query) -> None:
        """An empty answer to a misspelt name would be taken for the truth."""
        for path, how, value in _each(self._given(query.where)):
            field = field_of(table.template, path[0])
            if field.type == "ref" and how in ("eq", "in") and (len(path) == 1 or path[-1].isupper()):
                mentioned = {ref.key for refs in table.column(self._view, field).values() for ref in refs}
                for name in texts_of(value):
                    if key_for(self._view, name) not in mentioned:
                        self._view.entities.asked(name)

    def _one(self, table: Table, rows: Sequence[int], query: Query) -> Json:
        view, asked = self._view, next(_each(self._given(query.where)), None)
        name = texts_of(asked.value)[0] if asked else ""
        if asked and not rows:
            known = view.entities.matching(view.entities.as_known(name))
            rows = [entity.key for entity in known if entity.key in table.rows]
        if rows or asked is None:
            first = rendered(view, table, in_order(view, table, rows, query.sort)[:1], query.select)
            return {"found": bool(first)} | next(iter(first), {})
        column = table.column(view, open_field(view, table, asked.path[0]))
        return {
            "found": False,
            "suggestions": closest(name, {str(column[row][0]) for row in table.rows if row in column}),
        }

    def _disclosed(self, query: Query) -> Json:
        """The one place where a viewer's answer counts rows that they cannot see, because the template says so."""
        if not (query.discloses and self._view.visibility.mode.restricted):
            return {}
        wide = self._view.disclosing()
        table, rows = self._rows(wide, query)
        if (now := self._view.calendar.now) and self._view.visibility.mode.timed:
            if now.moment:
                now = Date.of(now.label, now.moment.on(wide.story.network))
            rows = matching(wide, table, rows, [Condition((WINDOW,), "until", now)], wide)
        return {name: self._total(wide, table, rows, query.totals[name]) for name in query.discloses}

    def _summary(self, table: Table, rows: Sequence[int], query: Query, disclosed: Json) -> Json:
        values, withheld = dict(disclosed), {}
        parts: dict[str, Total | Query] = {**query.totals, **query.lists}
        for name, part in parts.items():
            try:
                if isinstance(part, Total) and name not in values:
                    values[name] = self._total(self._view, table, rows, part)
                elif isinstance(part, Query) and name not in values:
                    values[name] = self._list(table, rows, part)
            except RestrictedError as error:
                withheld[name] = values[name] = redacted(error.tier)
        for name, expression in query.compute.items():
            if kept := sorted(expression.names & withheld.keys()):
                withheld[name] = values[name] = withheld[kept[0]]
                continue
            try:
                values[name] = _plain(expression.evaluate({**self._arguments, "total": len(rows), **values}))
            except ExpressionError:  # Most often a total that is null, because no row had its field.
                values[name] = None
        return values

    def _total(self, view: View, table: Table, rows: Sequence[int], total: Total) -> Any:
        field = open_field(view, table, total.field) if total.field else None
        rows = matching(view, table, rows, self._given(total.where), self._view)
        if field is None:
            return len(rows)
        column = table.covering(view, field, rows)
        values = [value for row in rows for value in column.get(row, ())]
        if total.how == "count":
            return sum(row in column for row in rows)
        if total.how == "sum":
            return shown(view, round(sum(filter(is_number, values)), 9))
        if total.how == "avg":
            values = list(filter(is_number, values))
            return shown(view, round(fmean(values), 9)) if values else None
        if total.how in ("min", "max"):
            values = sorted(set(values), key=lambda value: rank(view, field, value))
        return shown(view, values[0 if total.how in ("first", "min") else -1]) if values else None

    def _list(self, table: Table, rows: Sequence[int], query: Query) -> list[Json]:
        view, most = self._view, min(query.limit or _MOST_IN_A_LIST, _MOST_IN_A_LIST)
        if query.nested:
            rows = matching(view, table, rows, self._given(query.where), view)
        else:
            table, rows = self._rows(view, query)
        if query.group_by:
            return self._groups(table, rows, query)[:most]
        return rendered(view, table, in_order(view, table, rows, query.sort)[:most], query.select)

    def _groups(self, table: Table, rows: Sequence[int], query: Query) -> list[Json]:
        view, field = self._view, open_field(self._view, table, query.group_by)
        column, members = table.covering(view, field, rows), dict[Any, list[int]]()
        for row in rows:
            for value in dict.fromkeys(column.get(row, ())):
                members.setdefault(value, []).append(row)
        values = sorted(members, key=partial(rank, view, field), reverse=f"-{field.name}" in query.sort)
        groups = [
            {field.shown: shown(view, value), COUNT: len(members[value])}
            | self._summary(table, members[value], query, {})
            for value in values
        ]
        for key in reversed(query.sort):
            if (name := key.removeprefix("-")) != field.name:
                groups = _by_number(groups, name, descending=key != name)
        return list(map(_public, groups))


def _by_number(groups: list[Json], name: str, descending: bool) -> list[Json]:
    """Groups with no number there, because it is null or withheld, stay in their order after the rest."""
    having = [group for group in groups if is_number(group.get(name))]
    lacking = [group for group in groups if not is_number(group.get(name))]
    return sorted(having, key=itemgetter(name), reverse=descending) + lacking


def _each(where: Iterable[Condition]) -> Iterator[Condition]:
    """Yields each condition, including those inside an `or`."""
    for condition in where:
        yield from chain(*condition.value) if condition.operator == OR else [condition]


def _as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _public(values: Json) -> Json:
    return {name: value for name, value in values.items() if not name.startswith("_")}


def _plain(value: Any) -> Any:
    """Converts a CEL value to one that JSON can hold."""
    if isinstance(value, dict):
        return {
            str(key): _plain(inner) for key, inner in sorted(value.items(), key=lambda pair: str(pair[0]))
        }
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() else round(value, 9)
    return value if isinstance(value, str | int | None) else str(value)
