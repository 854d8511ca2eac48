"""A template's tools, checked against its fields and turned into queries and writes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from lore_engine.model.names import unknown
from lore_engine.model.secrecy import Tiers
from lore_engine.model.template import (
    WINDOW,
    Condition,
    Expression,
    ExpressionError,
    Field,
    Given,
    MisfitError,
    Parameter,
    Query,
    Template,
    TemplateTool,
    Total,
    Write,
)
from lore_engine.templates import conventions
from lore_engine.templates.cel import compile_expression
from lore_engine.templates.document import Place
from lore_engine.templates.shape import tier_at
from lore_engine.templates.spec import ParameterSpec, QuerySpec, ToolSpec, TotalSpec, WriteSpec
from lore_engine.templates.where import conditions, field_of

FILTER_BY, SORT_BY = "filter_by", "sort_by"

_ENGINES_OWN = ("limit", "cursor", "setting")
_ON_THE_WINDOW = {
    "since": "since",
    "until": "until",
    "as_of": "until",
    "era": "eq",
    "at_time": "eq",
    "at": "eq",
}
_DEEPEST_LISTS = 3

Sources = Callable[[str], Template]
"""The template of an id, or a bare one for an entity type. Raises `MisfitError`."""


def tools(
    place: Place, template: Template, defined: Mapping[str, ToolSpec], sources: Sources, tiers: Tiers
) -> Iterator[TemplateTool]:
    specs = place.document.spec.tools
    rows = next((spec.name.removeprefix("list_") for spec in specs if spec.name.startswith("list_")), "items")
    for index, named in enumerate(specs):
        where = place.at("tools", index)
        spec = (
            named
            if named.is_spelled_out
            else defined.get(named.name) or conventions.by_convention(template, named)
        )
        if spec is None:
            advice = f"name it {conventions.NAMES}, or spell it out with `query` or `write`"
            where.error(f"{unknown('tool', named.name, defined).partition('; use one')[0]}; {advice}")
            continue
        borrowed = spec is defined.get(named.name) and spec is not named
        compiler = _Compiler(
            where._replace(borrowed=named.name) if borrowed else where, template, sources, spec, rows
        )
        action, parameters = compiler.compile()
        for extra in (
            {one.name for one in named.params or ()}
            - {one.name for one in parameters}
            - {*_ENGINES_OWN, "..."}
        ):
            where.at("params").error(
                unknown(f"parameter of {named.name}", extra, (one.name for one in parameters))
            )
        if named.write is not None and not isinstance(action, Write):
            where.at("write").error(
                f'"{named.name}" only reads; name it add_* or log_*, or spell out its `write`'
            )
        if isinstance(action, Query):
            action = replace(action, discloses=(*action.discloses, *spec.discloses, *named.discloses))
            for name in set(action.discloses) - action.totals.keys():
                where.error(
                    f"`discloses` lists totals, and {unknown('total', name, action.totals or ['(none)'])}"
                )
        description = named.description or spec.description or f"{named.name.replace('_', ' ').capitalize()}."
        min_tier = tier_at(where.at("min_tier"), tiers, named.min_tier or spec.min_tier)
        yield TemplateTool(
            named.name, description, parameters, action, min_tier, named.keywords or spec.keywords
        )


class _Compiler:
    def __init__(self, place: Place, template: Template, sources: Sources, spec: ToolSpec, rows: str) -> None:
        self._place, self._template, self._sources, self._spec, self._rows = (
            place,
            template,
            sources,
            spec,
            rows,
        )
        self._declared = {one.name: one for one in spec.params or () if one.name not in _ENGINES_OWN}
        self._kinds: dict[str, Parameter] = {}
        """What each parameter has been found to stand for."""

    def compile(self) -> tuple[Query | Write, tuple[Parameter, ...]]:
        action: Query | Write = Query("")
        with self._reporting(self._place):
            if self._spec.query is not None:
                action = self._with_conventions(
                    self._query(self._place.at("query"), self._spec.query, self._template, 0)
                )
            elif self._spec.write is not None:
                action = self._write(self._place.at("write"), self._spec.write)
        return action, tuple(
            map(
                self._parameter,
                dict.fromkeys(name for name in (*self._declared, *self._kinds) if name != "..."),
            )
        )

    def _parameter(self, name: str) -> Parameter:
        found, own = (
            self._kinds.get(name, Parameter(name, Field(name))),
            self._declared.get(name, ParameterSpec(name=name)),
        )
        kind = replace(
            found.kind,
            type=own.type or found.kind.type,
            description=own.description or found.kind.description,
        )
        return Parameter(name, kind, found.required if own.required is None else own.required)

    def _query(self, place: Place, spec: QuerySpec, parent: Template, depth: int) -> Query:
        source = self._sources(spec.source) if spec.source else parent
        if depth > _DEEPEST_LISTS:
            raise MisfitError(f"lists nest more than {_DEEPEST_LISTS} deep; flatten them")
        select = spec.select if isinstance(spec.select, dict) else {name: (name,) for name in spec.select}
        totals = {
            name: self._total(place.at("totals", name), source, total) for name, total in spec.totals.items()
        }
        rows = {"": self._rows if source is self._template else "items", "true": "items", "false": ""}.get(
            str(spec.rows).lower(), str(spec.rows)
        )
        return Query(
            source=source.id,
            where=self._where(place.at("where"), source, spec.where),
            sort=tuple(
                "-" * key.startswith("-") + self._field(place.at("sort"), source, key.removeprefix("-"))
                for key in spec.sort
            ),
            group_by=spec.group_by and self._field(place.at("group_by"), source, spec.group_by),
            totals=totals,
            lists={
                name: self._query(place.at("lists", name), one, source, depth + 1)
                for name, one in spec.lists.items()
            },
            compute=dict(self._compute(place.at("compute"), spec)),
            select={
                key: tuple(self._field(place.at("select"), source, name) for name in names)
                for key, names in select.items()
            },
            limit=spec.limit,
            rows=rows,
            one=rows == ".",
            nested=depth > 0 and not spec.source,
            discloses=spec.discloses,
        )

    def _field(self, place: Place, source: Template, name: str) -> str:
        with self._reporting(place):
            return field_of(source, name).name
        return name

    def _where(self, place: Place, source: Template, where: Mapping[str, Any]) -> tuple[Condition, ...]:
        found = []
        for key, wanted in where.items():
            with self._reporting(place.at(key)):
                for path, operator, value in conditions(source, key, wanted):
                    field = field_of(source, path[0]) if len(path) == 1 or path[-1].isupper() else Field(key)
                    kind = (
                        Field(key, "bool")
                        if operator == "exists"
                        else Field(key)
                        if operator == "contains"
                        else field
                    )
                    found.append(
                        Condition(path, operator, self._value(value, replace(kind, many=operator == "in")))
                    )
        return tuple(found)

    def _value(self, value: Any, field: Field, required: bool = False) -> Any:
        if isinstance(value, list):
            return [self._value(one, replace(field, many=False)) for one in value]
        if not (isinstance(value, str) and value.startswith("$")):
            field.typed(str(value))
            return value
        name = value[1:]
        if name not in self._declared:
            raise MisfitError(unknown("parameter", name, self._declared or ["(none: add it to `params`)"]))
        self._kinds.setdefault(name, Parameter(name, field, required))
        return Given(name)

    def _total(self, place: Place, source: Template, spec: TotalSpec) -> Total:
        asked = spec.model_dump(exclude_none=True, exclude={"where"}) or {"count": True}
        (how, name), *others = asked.items()
        name = (
            ""
            if how == "count" and str(name).lower() in ("true", "*", "all", "rows")
            else self._field(place, source, name)
        )
        with self._reporting(place):
            if others:
                raise MisfitError(f"a total is one of {', '.join(asked)}; give each its own name")
            if how in ("sum", "avg") and field_of(source, name).type not in ("int", "float", "any"):
                raise MisfitError(f"`{how}` needs a number, and `{name}` is not one")
        return Total(how, name, self._where(place.at("where"), source, spec.where))

    def _compute(self, place: Place, spec: QuerySpec) -> Iterator[tuple[str, Expression]]:
        known = [*self._declared, *spec.totals, *spec.lists, "total"]
        for name, text in spec.compute.items():
            try:
                yield name, (expression := compile_expression(text, known))
                for used in expression.names & self._declared.keys():
                    self._kinds.setdefault(used, Parameter(used, Field(used)))
            except ExpressionError as error:
                place.at(name).error(f"`{name}` is not sound: {error}. It may use: {', '.join(known)}")
            known.append(name)

    def _with_conventions(self, query: Query) -> Query:
        """A parameter that the query does not mention filters on whatever it is named for."""
        source, where = self._sources(query.source), list(query.where)
        names = [name for name in self._declared if name not in self._kinds and name != "..."]
        if "..." in self._declared:
            names += [
                one.shown
                for one in source.fields.values()
                if one.shown not in (*self._declared, *_ENGINES_OWN)
            ]
        for name in names:
            self._declared.setdefault(name, ParameterSpec(name=name))
            if name in (FILTER_BY, SORT_BY):
                self._kinds[name] = Parameter(name, Field(name, "where" if name == FILTER_BY else "sort"))
                continue
            on_window = name in _ON_THE_WINDOW and source.field(name) is None
            test = {WINDOW: {_ON_THE_WINDOW[name]: f"${name}"}} if on_window else {name: f"${name}"}
            where += self._where(self._place.at("params"), source, test)
        return replace(query, where=tuple(where))

    def _write(self, place: Place, spec: WriteSpec) -> Write:
        target = self._sources(spec.to) if spec.to else self._template
        if not target.file:
            raise MisfitError(
                f"a tool writes to a template, and {target.id} is a type; use record_facts for that"
            )
        updates = self._spec.name.startswith("log_") and not target.is_log
        values, spread = {}, [name.removeprefix("$") for name in spec.spread]
        wanted = dict(spec.set)
        for name in (
            name for name in self._declared if f"${name}" not in wanted.values() and name not in spread
        ):
            if name == "properties":
                spread.append(name)
            elif name == "...":
                rest = (
                    one
                    for one in target.fields.values()
                    if not one.is_relation and one.name not in (*_ENGINES_OWN, *wanted)
                )
                wanted |= {one.name: f"${one.name}" for one in rest if one.name not in self._declared}
            elif name != "relations":
                wanted[name] = f"${name}"
        for name, value in wanted.items():
            with self._reporting(place.at("set", name)):
                field = field_of(target, name)
                if value == f"${name}":
                    self._declared.setdefault(name, ParameterSpec(name=name))
                needed = field is target.key or (field.required and field.default is None and not updates)
                values[field.name] = self._value(value, field, required=needed and field.name != target.time)
        self._kinds |= {name: Parameter(name, Field(name, "object")) for name in spread}
        if any(field.is_relation for field in target.fields.values()):
            self._kinds["relations"] = Parameter("relations", Field("relations", "relations"))
        return Write(target.id, values, tuple(spread), updates)

    @contextmanager
    def _reporting(self, place: Place) -> Iterator[None]:
        try:
            yield
        except MisfitError as error:
            place.error(str(error))
