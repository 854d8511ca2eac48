"""Follows the scenes, to find where each entity and each of its names is told."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from lore_engine.model.binding import entity_key, name_in
from lore_engine.model.claim import NAME, Passage
from lore_engine.model.name_finder import NameFinder
from lore_engine.model.names import slug
from lore_engine.reader.course import NEVER, Course
from lore_engine.reader.parties import Bearer, Name, Parties, Party
from lore_engine.reader.stock import Stock
from lore_engine.store.rows import Binding, Kind, read_detail
from lore_engine.store.scan.telling import CitedClaim


class Naming:
    """Takes in what one setting's scenes list and say. Call `settle` at the end."""

    def __init__(self, stock: Stock, parties: Parties, course: Course) -> None:
        self._parties, self._course, self._setting = parties, course, course.setting
        links = (claim for claim in stock.claims.values() if claim.kind == Kind.RELATION)
        keys = {key for claim in links for key in (claim.subject_reference, claim.object_reference)}
        undefined = (
            one for one in map(stock.references.__getitem__, keys) if one.binding == Binding.PLACEHOLDER
        )
        names = {name_in(one.text) for one in undefined if one.setting == course.setting}
        self._placeholders = NameFinder(names) if names else None
        self._listed_as: dict[Party, str] = {}
        self._texts: dict[int, list[str]] = defaultdict(list)

    def meet(self, place: int, key: int, written: str) -> None:
        """Takes in an entity that a scene lists, or a placeholder that it names."""
        if (party := self._parties.defined.get(key)) is None:
            self._parties.placeholders[key] = min(self._parties.told(key), place)
        elif (told := max(place, party.earliest, self._parties.usable(key, written))) < party.told:
            party.told, self._listed_as[party] = told, written

    def hear(self, place: int, passage: CitedClaim, listed: Collection[int]) -> None:
        """Takes in the names that a passage uses. A shared one tells only those who are `listed`."""
        bearers, finder = self._parties.bearers[self._setting], self._parties.finder(self._setting)
        self._texts[place].append(passage.value)
        for text in (passage.value, *Passage.stored("", read_detail(passage.detail).qualifiers).headings):
            for names in {found.names for found in finder.find_all(text)}:
                for party, name in _meant(
                    [one for written in names for one in bearers[written]], place, listed
                ):
                    _tell(party, name, place)
            for written in self._placeholders.names_in(text) if self._placeholders else ():
                self.meet(place, entity_key(self._setting, slug(written)), written)

    def settle(self) -> None:
        """Applies each `told`, and sees that an entity has a name when it is told, and no name before."""
        for party in self._parties.defined.values():
            for name in party.names:
                if name.is_marked:
                    _tell(party, name, name.earliest)
                elif name.earliest > name.opens:  # It begins in a scene, which does not bring in its bearer.
                    name.told = min(name.told, name.earliest)
            if party.marked is not None:
                party.told = party.earliest
            if party.told != NEVER and all(name.told > party.told for name in party.names):
                self._name_anyhow(party)
            for name in party.names:
                name.told = max(name.told, party.told)

    def _name_anyhow(self, party: Party) -> None:
        """Tells a name that the scene has in lower case; else the one in its list; else the main one."""
        free = [name for name in party.names if name.earliest <= party.told]
        finder, listed_as = (
            NameFinder((name.claim.value for name in free), any_case=True),
            self._listed_as.get(party, ""),
        )
        used = {name for text in self._texts.get(party.told, ()) for name in finder.names_in(text)}

        def fitness(name: Name) -> tuple[bool, ...]:
            claim = name.claim
            is_listed = slug(claim.value) == slug(listed_as)
            return claim.value in used, is_listed, not claim.from_label, claim.predicate == NAME

        # A chapter's list holds from its first scene, and a later one may say which name the reader is to have.
        place = self._course.chapter_end(party.told) if free[1:] and listed_as and not used else party.told
        if free and all(name.told > place for name in party.names):
            _tell(party, max(free, key=fitness), place)


def _meant(bearers: Sequence[Bearer], place: int, listed: Collection[int]) -> Sequence[Bearer]:
    """Returns those whom a name tells of. One who may not be told yet is no namesake of the others."""
    bearers = [
        (party, name) for party, name in bearers if max(party.earliest, name.earliest) <= place
    ] or bearers
    if len({party for party, _ in bearers}) == 1:
        return bearers
    return [(party, name) for party, name in bearers if name.claim.subject in listed]


def _tell(party: Party, name: Name, place: int) -> None:
    """Tells a name, its bearer, and those of the bearer's other names that lie within it."""
    place = max(place, name.earliest, party.earliest)
    if place < name.told:
        party.told = min(party.told, place)
        for other in party.names:
            if f"_{slug(other.claim.value)}_" in f"_{slug(name.claim.value)}_":
                other.told = min(other.told, max(place, other.earliest))
