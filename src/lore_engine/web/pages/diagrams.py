"""The pages that hold a picture."""

from collections.abc import Collection

from markupsafe import Markup

from lore_engine import diagrams
from lore_engine.view.entity import Entity
from lore_engine.web.addresses import file_name
from lore_engine.web.pages.relations import relations_of
from lore_engine.web.request import PageContent, PageRequest

_KIN = ("PARENT_OF", "SPOUSE_OF")


def tabs(visit: PageRequest, entity: Entity, relations: Collection[str]) -> dict[str, str]:
    """The pages about an entity that are likely to have something on them, with their titles."""
    has_kin = "lineage_of" in visit.tools and any(relation in relations for relation in _KIN)
    offered = {
        "entity": ("Article", True),
        "family": ("Family tree", has_kin),
        "graph": ("Connections", bool(relations)),
        "timeline": ("Timeline", bool(entity.born or entity.died or "RULED" in relations)),
    }
    return {page: title for page, (title, is_offered) in offered.items() if is_offered}


def family(visit: PageRequest) -> PageContent:
    entity = visit.entity(visit.here.name)
    drawn = diagrams.family_tree(visit.view, entity, visit.at, visit.href)
    return _sheet(visit, "Family tree", entity, drawn, "No parents, spouses or children are recorded.")


def graph(visit: PageRequest) -> PageContent:
    entity = visit.entity(visit.here.name)
    drawn = diagrams.relationship_graph(visit.view, entity, visit.at, visit.href)
    lack = "Nothing is linked to it" + (" at this time." if visit.at else ".")
    return _sheet(visit, "Connections", entity, drawn, lack)


def timeline(visit: PageRequest) -> PageContent:
    entity = visit.entity(visit.here.name) if visit.here.name else None
    drawn = diagrams.timeline(visit.view, entity, visit.at, visit.href)
    return _sheet(visit, "Timeline", entity, drawn, "No lives or reigns have dates yet.")


def planes(visit: PageRequest) -> PageContent:
    drawn = diagrams.plane_map(visit.view, visit.at, visit.href)
    return _sheet(visit, "Planes", None, drawn, "No planes are recorded.")


def _sheet(
    visit: PageRequest, heading: str, entity: Entity | None, drawn: str | None, lack: str
) -> PageContent:
    parts = {
        "heading": heading,
        "entity": entity,
        "tabs": tabs(visit, entity, relations_of(visit.view, entity)) if entity else {},
        "picture": drawn and Markup(drawn),
        "lack": lack,
        "file_name": file_name(visit.here._replace(query=())).replace(".html", ".svg"),
    }
    return PageContent("picture.html", f"{entity.name(visit.at)}: {heading}" if entity else heading, parts)
