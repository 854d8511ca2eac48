"""A tool's `query`, checked against the fields that it reads."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lore_engine.model.names import unknown
from lore_engine.model.template import (
    OR,
    WINDOW,
    Condition,
    Expression,
    ExpressionError,
    Field,
    MisfitError,
    Query,
    Template,
    Total,
)
from lore_engine.templates.cel import compile_expression
from lore_engine.templates.document import Place
from lore_engine.templates.parameters import (
    FILTER_BY,
    SORT_BY,
    Parameters,
    conditions,
    field_of,
    reached,
    unused,
)
from lore_engine.templates.spec import QuerySpec, TotalSpec

ONE_ROW = "."
COUNT = "count"

_ON_THE_WINDOW = {
    "since": "since",
    "until": "until",
    "as_of": "until",
    "era": "eq",
    "at_time": "eq",
    "at": "eq",
}
_DEEPEST_LISTS = 3
"""Limit: Levels of a query's `lists` within `lists`."""

Sources = Callable[[str], Template]
"""The template of an id, or a bare one for an entity type. Raises `MisfitError`."""


class QueryCompiler:
    """Compiles one tool's `query`, and reports what does not fit the template."""

    def __init__(self, template: Template, sources: Sources, parameters: Parameters, rows: str) -> None:
        self._template, self._sources, self._parameters = template, sources, parameters
        self._rows = rows

    def compile(self, tool: Place, spec: QuerySpec) -> Query:
        query = self._query(tool.at("query"), spec, self._template, depth=0)
        implied = self._implied(tool.at("params"), self._sources(query.source))
        return replace(query, where=(*query.where, *implied))

    def _query(self, place: Place, spec: QuerySpec, parent: Template, depth: int) -> Query:
        source = self._sources(spec.source) if spec.source else parent
        if depth > _DEEPEST_LISTS:
            raise MisfitError(f"lists nest more than {_DEEPEST_LISTS} deep; flatten them")
        _check_keys(place, spec, self._rows_key(spec, source))
        select = spec.select if isinstance(spec.select, dict) else {name: (name,) for name in spec.select}
        return Query(
            source=source.id,
            where=self._where(place.at("where"), source, spec.where),
            sort=tuple(_sort_key(place.at("sort"), source, spec, key) for key in spec.sort),
            group_by=spec.group_by and _name(place.at("group_by"), source, spec.group_by),
            totals={
                name: self._total(place.at("totals", name), source, one) for name, one in spec.totals.items()
            },
            lists={
                name: self._query(place.at("lists", name), one, source, depth + 1)
                for name, one in spec.lists.items()
            },
            compute=dict(self._compute(place.at("compute"), spec)),
            select={
                key: tuple(_name(place.at("select"), source, name) for name in names)
                for key, names in select.items()
            },
            limit=spec.limit,
            rows=self._rows_key(spec, source),
            one=spec.rows == ONE_ROW,
            nested=depth > 0 and not spec.source,
            discloses=spec.discloses,
        )

    def _rows_key(self, spec: QuerySpec, source: Template) -> str:
        usual = self._rows if source is self._template else "items"
        return {"": usual, "true": usual, "false": ""}.get(str(spec.rows).lower(), str(spec.rows))

    def _where(self, place: Place, source: Template, where: Mapping[str, Any]) -> tuple[Condition, ...]:
        found: list[Condition] = []
        for key, wanted in where.items():
            with place.at(key).reporting():
                found += self._conditions(source, key, wanted)
        return tuple(found)

    def _conditions(self, source: Template, key: str, wanted: Any) -> Iterator[Condition]:
        return (self._with_parameters(source, one) for one in conditions(source, key, wanted))

    def _with_parameters(self, source: Template, condition: Condition) -> Condition:
        if condition.operator == OR:
            return Condition.either(
                [self._with_parameters(source, one) for one in choice] for choice in condition.value
            )
        return condition._replace(value=self._parameters.value(condition.value, _operand(source, condition)))

    def _total(self, place: Place, source: Template, spec: TotalSpec) -> Total:
        asked = spec.model_dump(exclude_none=True, exclude={"where"}) or {COUNT: True}
        (how, written), *others = asked.items()
        of_rows = how == COUNT and str(written).lower() in ("true", "*", "all", "rows")
        name = "" if of_rows else _name(place, source, str(written))
        if others:
            place.error(f"a total is one of {', '.join(asked)}; give each its own name")
        with suppress(MisfitError):  # An unknown name has just been reported.
            if how in ("sum", "avg") and reached(source, name).type not in ("int", "float", "any"):
                place.error(f"`{how}` needs a number, and `{name}` is not one; name an int or a float")
        return Total(how, name, self._where(place.at("where"), source, spec.where))

    def _compute(self, place: Place, spec: QuerySpec) -> Iterator[tuple[str, Expression]]:
        known = [*self._parameters.names, *spec.totals, *spec.lists, "total"]
        for name, text in spec.compute.items():
            try:
                expression = compile_expression(text, known)
            except ExpressionError as error:
                place.at(name).error(
                    f"`{name}` is not a valid expression: {error}. It may use: {', '.join(known)}"
                )
            else:
                for used in expression.names.intersection(self._parameters.names):
                    self._parameters.use(used, Field(used))
                yield name, expression
            known.append(name)

    def _implied(self, place: Place, source: Template) -> Iterator[Condition]:
        """Yields a filter for each parameter that the query does not mention, on the field that it is named for."""
        for field in source.fields.values() if self._parameters.takes_the_rest else ():
            self._parameters.declare(field.shown)
        for name in self._parameters.unused:
            try:
                if name in (FILTER_BY, SORT_BY):
                    self._parameters.use(name, Field(name, "where" if name == FILTER_BY else "sort"))
                elif name in _ON_THE_WINDOW and source.field(name) is None:
                    yield from self._conditions(source, WINDOW, {_ON_THE_WINDOW[name]: f"${name}"})
                else:
                    yield from self._conditions(source, name, f"${name}")
            except MisfitError as error:
                place.error(unused(name, error))


def _check_keys(place: Place, spec: QuerySpec, rows: str) -> None:
    taken = {rows, "groups" if spec.group_by else rows, "sources", "next_cursor"}
    for part, names in (("totals", spec.totals), ("lists", spec.lists), ("compute", spec.compute)):
        for name in sorted(taken.intersection(names)):
            place.at(part, name).error(f'the result has a key "{name}" already; rename this one')
        taken.update(names)


def _name(place: Place, source: Template, written: str) -> str:
    with place.reporting():
        return reached(source, written).name
    return written


def _sort_key(place: Place, source: Template, spec: QuerySpec, key: str) -> str:
    """Checks a sort key. Rows are sorted by their fields, and groups by what is shown of them."""
    name = key.removeprefix("-")
    shown = [spec.group_by, COUNT, *spec.totals, *spec.compute]
    if not spec.group_by or name == spec.group_by:
        return key.removesuffix(name) + _name(place, source, name)
    if name not in shown:
        place.error(unknown("order of groups", name, shown))
    return key


def _operand(source: Template, condition: Condition) -> Field:
    """Returns a field with the type that a condition's value must have."""
    path, operator, _ = condition
    if operator == "exists":
        return Field(path[-1], "bool")
    if operator == "contains" or (len(path) > 1 and not path[-1].isupper()):
        return Field(path[-1], many=operator == "in")
    return replace(field_of(source, path[0]), many=operator == "in")
