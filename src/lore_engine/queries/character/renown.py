"""What is widely known without being marked so: the affairs of realms, and the lives of the famous."""

from collections.abc import Collection
from itertools import islice

from lore_engine.queries.character.ties import LIVING, is_place
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

_PUBLIC_AFFAIRS = frozenset(
    ("RULED", "HOLDS_TITLE", "SUCCEEDED", "CONQUERED", "AT_WAR_WITH", "VASSAL_OF", "CAPITAL_OF", "BORDERS")
)
_HIGH_OFFICES = ("RULED", "HOLDS_TITLE")
_FAMOUS_TYPES = ("Nation", "Kingdom", "War", "Battle", "Treaty", "Festival", "Deity", "Religion", "Throne")
_FEWEST_LINKS = 6


def is_widely_known(view: View, fact: Fact) -> bool:
    if fact.predicate in _PUBLIC_AFFAIRS:
        return True
    if not fact.is_relation:
        return _is_famous(view, fact.subject)
    places = [key for key in (fact.subject, fact.object) if is_place(view, view.entities[key])]
    # A realm's fame does not extend to all that lies in it, but its map is known.
    return len(places) == 2 or any(_is_famous(view, key) for key in {fact.subject, fact.object} - set(places))


def home_shared(view: View, fact: Fact, homes: Collection[int]) -> int | None:
    """Returns the one of some homes that a party to a fact is in. A neighbour's affairs are the talk of the town."""
    for party in dict.fromkeys((fact.subject, fact.object) if fact.is_relation else (fact.subject,)):
        for home in homes:
            if any(link.predicate in LIVING for link in view.links(party, None, home)):
                return home
    return None


def _is_famous(view: View, key: int) -> bool:
    def compute() -> bool:
        entity = view.entities[key]
        if any(entity.is_a(kind, view.ontology) for kind in _FAMOUS_TYPES):
            return True
        if is_place(view, entity):
            return False
        links = list(islice(view.links_of(key), _FEWEST_LINKS))
        own = [fact for fact in links if fact.subject == key]
        houses = (fact.object for fact in own if fact.predicate == "MEMBER_OF" and not is_house(key))
        return (
            len(links) == _FEWEST_LINKS
            or any(fact.predicate in _HIGH_OFFICES for fact in own)
            or any(is_house(house) and _is_famous(view, house) for house in houses)
        )

    def is_house(one: int) -> bool:
        return any(view.entities[one].is_a(kind, view.ontology) for kind in ("House", "Lineage"))

    fame: dict[int, bool] = view.cached_index("fame", dict)
    if key not in fame:
        fame[key] = compute()
    return fame[key]
