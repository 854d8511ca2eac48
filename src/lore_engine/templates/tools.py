"""A template's tools: spelled out, defined elsewhere, or known by their names."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from lore_engine.model.names import closest, unknown
from lore_engine.model.secrecy import Tiers
from lore_engine.model.template import Query, Template, TemplateTool, Write
from lore_engine.templates import conventions
from lore_engine.templates.document import Place
from lore_engine.templates.knowledge import tier_at
from lore_engine.templates.parameters import Parameters
from lore_engine.templates.reads import Reads, Sources
from lore_engine.templates.spec import ToolSpec
from lore_engine.templates.writes import compile_write


def tools(
    place: Place, template: Template, defined: Mapping[str, ToolSpec], sources: Sources, tiers: Tiers
) -> Iterator[TemplateTool]:
    for index, named in enumerate(place.document.spec.tools):
        where = place.at("tools", index)
        borrowed = None if named.is_spelled_out else defined.get(named.name)
        spec = named if named.is_spelled_out else borrowed or conventions.by_convention(template, named)
        if spec is None:
            where.error(_unresolved(named.name, defined))
            continue
        parameters = Parameters(spec)
        action = _action(
            where.borrowing(named.name) if borrowed else where, template, sources, spec, parameters
        )
        _check_fit(where, named, action, parameters)
        if isinstance(action, Query):
            action = _disclosing(where, action, (*spec.discloses, *named.discloses))
        yield TemplateTool(
            named.name,
            named.description or spec.description or f"{named.name.replace('_', ' ').capitalize()}.",
            parameters.compiled(),
            action,
            tier_at(where.at("min_tier"), tiers, named.min_tier or spec.min_tier),
            named.keywords or spec.keywords,
        )


def _unresolved(name: str, defined: Mapping[str, ToolSpec]) -> str:
    guess = "".join(f' (did you mean "{near}"?)' for near in closest(name, defined, limit=1))
    return (
        f'unknown tool "{name}"{guess}; name it {conventions.NAMES}, or spell it out with `query` or `write`'
    )


def _action(
    place: Place, template: Template, sources: Sources, spec: ToolSpec, parameters: Parameters
) -> Query | Write:
    with place.reporting():
        if spec.query is not None:
            return Reads(template, sources, parameters, _rows_key(place)).compile(place, spec.query)
        if spec.write is not None:
            target = sources(spec.write.to) if spec.write.to else template
            return compile_write(place, spec.name, spec.write, target, parameters)
    return Query(template.id)


def _rows_key(place: Place) -> str:
    names = (spec.name for spec in place.document.spec.tools)
    return next((name.removeprefix("list_") for name in names if name.startswith("list_")), "items")


def _check_fit(place: Place, named: ToolSpec, action: Query | Write, parameters: Parameters) -> None:
    """What a template says beside a tool's name must agree with the tool that the name leads to."""
    for name in Parameters(named).names:
        if name not in parameters.names:
            place.at("params").error(unknown(f"parameter of {named.name}", name, parameters.names))
    if named.write is not None and named.query is not None:
        place.at("write").error("a tool has a `query` or a `write`; keep one")
    elif named.write is not None and not (isinstance(action, Write) or named.is_spelled_out):
        place.at("write").error(
            f'"{named.name}" only reads; name it add_* or log_*, or spell out its `write`'
        )


def _disclosing(place: Place, query: Query, more: tuple[str, ...]) -> Query:
    names = tuple(dict.fromkeys((*query.discloses, *more)))
    for name in (name for name in names if name not in query.totals):
        place.at("discloses").error(f'`discloses` lists totals, and "{name}" is not one; add it to `totals`')
    if names and query.group_by:
        place.at("discloses").error(
            "the totals of groups cannot be disclosed; drop `discloses` or `group_by`"
        )
    return replace(query, discloses=names)
