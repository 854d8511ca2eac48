"""The tools for planes of existence."""

from lore_engine.queries import planes
from lore_engine.queries.empty import IfEmpty
from lore_engine.queries.paging import Json, Page
from lore_engine.tools.relevance import has_planes
from lore_engine.tools.tool import Name, Time, tool, when
from lore_engine.view.view import View


@tool("planes", IfEmpty(["routes", "reachable"], "way in", ["plane"]), listed_if=has_planes)
def find_accessible_routes(
    view: View, page: Page, plane: Name, from_plane: Name | None = None, at_time: Time | None = None
) -> Json:
    """The ways into a plane: its spells, portals and the like. With from_plane, the steps that lead there
    from that plane, across others if need be.
    """
    return planes.routes(view, plane, from_plane, when(view, at_time), page)


@tool(
    "planes", IfEmpty(["planes", "exists_in"], "plane for it at that time", ["entity"]), listed_if=has_planes
)
def entity_planes_at_time(view: View, page: Page, entity: Name, at: Time) -> Json:
    """The planes that an entity was on at a time, directly or through the places it was in. Several means
    that it was on each for some of that time. exists_in lists the planes that it belongs to.
    """
    return planes.planes_at(view, entity, view.date(at), page)
