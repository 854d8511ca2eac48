"""The pages that show a diagram."""

from collections.abc import Collection
from functools import partial

from markupsafe import Markup

from lore_engine import diagrams
from lore_engine.view.entity import Entity
from lore_engine.web.addresses import file_name
from lore_engine.web.pages import affairs, chronicle
from lore_engine.web.pages.ties import relation_names
from lore_engine.web.request import PageContent, PageRequest

_KIN = ("PARENT_OF", "SPOUSE_OF")


def tabs(request: PageRequest, entity: Entity, relations: Collection[str]) -> dict[str, str]:
    """The pages about an entity that are likely to have something on them, with their titles."""
    has_kin = "lineage_of" in request.tools and any(relation in relations for relation in _KIN)
    offered = {
        "entity": ("Article", True),
        "family": ("Family tree", has_kin),
        "graph": ("Connections", bool(relations)),
        "timeline": (
            "Timeline",
            bool(entity.born or entity.died) or chronicle.has_dates(request.view, entity),
        ),
    }
    return {page: title for page, (title, is_offered) in offered.items() if is_offered}


def family(request: PageRequest) -> PageContent:
    entity = request.entity(request.here.name)
    drawn = diagrams.family_tree(request.view, entity, request.at, request.href, partial(_rest, request))
    return _content(request, "Family tree", entity, drawn, "No parents, spouses or children are recorded.")


def graph(request: PageRequest) -> PageContent:
    entity = request.entity(request.here.name)
    drawn = diagrams.relationship_graph(
        request.view, entity, request.at, request.href, partial(_rest, request)
    )
    if_empty = "Nothing is linked to it" + (" at this time." if request.at else ".")
    return _content(request, "Connections", entity, drawn, if_empty)


def timeline(request: PageRequest) -> PageContent:
    entity = request.entity(request.here.name) if request.here.name else None
    drawn = diagrams.timeline(request.view, entity, request.at, request.href, partial(_rest, request))
    content = _content(request, "Timeline", entity, drawn, "No event, life or tie has a date yet.")
    return content._replace(parts={**content.parts, "chronicle": chronicle.of(request, entity)})


def planes(request: PageRequest) -> PageContent:
    drawn = diagrams.plane_map(request.view, request.at, request.href, partial(_rest, request))
    return _content(request, "Planes", None, drawn, "No planes are recorded.")


def _rest(request: PageRequest, rest: diagrams.Rest) -> str | None:
    """Where to find what a diagram leaves out. A diagram shows every time at once, so its lists do too."""
    name = (rest.entity and rest.entity.id) or ""
    if rest.type:
        return request.to("type", rest.type, **_any_time(request))
    if rest.relation and name:
        return request.to("ties", name, relation=rest.relation, inward=int(rest.inward), **_any_time(request))
    if rest.relation:
        return request.to("affairs", affairs.POWER, **_any_time(request))
    return "#chronicle" if request.here.page == "timeline" else request.to(request.here.page, name)


def _any_time(request: PageRequest) -> dict[str, None]:
    """The query that drops the time, unless it is also the limit of what a character knows."""
    return {} if "as" in request.query else {"at": None}


def _content(
    request: PageRequest, heading: str, entity: Entity | None, drawn: str | None, if_empty: str
) -> PageContent:
    parts = {
        "heading": heading,
        "entity": entity,
        "tabs": tabs(request, entity, relation_names(request.view, entity)) if entity else {},
        "picture": drawn and Markup(drawn),
        "if_empty": if_empty,
        "chronicle": None,
        "file_name": file_name(request.here._replace(query=())).replace(".html", ".svg"),
    }
    return PageContent("picture.html", f"{entity.name(request.at)}: {heading}" if entity else heading, parts)
