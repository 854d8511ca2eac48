"""Which places lie within which, and how long it takes to go between them."""

from functools import cache, cached_property

from lore_engine.model.names import snake
from lore_engine.model.ontology import Ontology, Relation
from lore_engine.story.routes import ROUTE_TO, TAKES, Route, Routes, Way, least_hours
from lore_engine.time.window import Window
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_HOMES = frozenset(("lives", "resides", "dwells", "home", "based", "headquartered"))


def containing(ontology: Ontology) -> list[Relation]:
    """Returns the relations that put one thing inside another. To live somewhere is not to be there."""
    inside = (relation for relation in ontology.relations.values() if relation.spec.inside)
    return [relation for relation in inside if _HOMES.isdisjoint(relation.name.lower().split("_"))]


def takes(route: Fact) -> list[str]:
    """Returns how long a route is said to take, as written."""
    return [text for key, texts in route.qualifiers.items() if snake(key) == TAKES for text in texts]


class Geography:
    """The places of one view. It reads only those that it is asked about, and the routes."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._containing = {relation.name for relation in containing(view.ontology)}
        self._containers = cache(self._read_containers)
        self._around = cache(self._find_around)
        self._network = cache(self._network_without)

    def are_apart(self, a: int, b: int) -> bool:
        """Whether two places differ, and neither is ever inside the other."""
        return a != b and a not in self._around(b, True) and b not in self._around(a, True)

    def quickest(self, start: int, end: int, during: Window) -> Way | None:
        """Returns the quickest way between two places, by the routes that may be open within a time."""
        if not self.routes:
            return None
        closed = frozenset(route for route, window in self._dated_routes if window.misses(during))
        return self._network(closed).quickest(start, end)

    @cached_property
    def routes(self) -> dict[Route, Fact]:
        facts = self._view.links(relation=self._view.ontology.relations[ROUTE_TO])
        return {Route(one.subject, one.object, self._hours(one), one.claims[0].id): one for one in facts}

    @cached_property
    def _dated_routes(self) -> list[tuple[Route, Window]]:
        return [(route, fact.window) for route, fact in self.routes.items() if any(fact.window)]

    def _hours(self, route: Fact) -> float:
        return min((least_hours(text, self._view.calendar) or 0 for text in takes(route)), default=0)

    def _network_without(self, closed: frozenset[Route]) -> Routes:
        # A ship does not take the routes of a harbour that it only calls at.
        return Routes((one for one in self.routes if one not in closed), lambda key: self._around(key, False))

    def _find_around(self, place: int, ever: bool) -> frozenset[int]:
        """Returns all that a place lies within: at any time, or else at all times."""
        found, front = set[int](), {place}
        while front:
            facts = (fact for key in front for fact in self._containers(key))
            front = {fact.object for fact in facts if ever or not any(fact.window)} - found
            found |= front
        return frozenset(found - {place})

    def _read_containers(self, place: int) -> list[Fact]:
        return [fact for fact in self._view.links(place) if fact.predicate in self._containing]
