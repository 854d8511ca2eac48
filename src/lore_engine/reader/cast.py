"""The entities that a reader has met, under ids that give away no name which has not been told."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from lore_engine.model.binding import name_in
from lore_engine.model.claim import NAME
from lore_engine.model.names import slug
from lore_engine.reader.parties import Name, Parties, Party

UNNAMED = "Unnamed"


class Member(NamedTuple):
    """An entity as a reader knows it."""

    id: str
    names: Sequence[Name]
    """Those that have been told, the earliest first."""
    main: Collection[int]
    """The claims of the names that it goes by. The first alias stands in for a name that has not been told."""
    is_unnamed: bool


class Cast:
    """The entities told by one scene, by their keys in the world. Of namesakes, the first gets the plain id."""

    def __init__(self, parties: Parties, place: int) -> None:
        self._parties, self._place = parties, place
        self.members: dict[int, Member] = {}
        self._bearers: dict[tuple[str, str], set[int]] = defaultdict(set)
        taken: set[tuple[str, str]] = set()
        met = ((key, party) for key, party in self._parties.defined.items() if party.told <= place)
        for key, party in sorted(met, key=lambda pair: pair[1].told):
            names = sorted((name for name in party.names if name.told <= place), key=lambda name: name.told)
            setting = party.definitions[0].setting
            entity_id = next(one for one in _ids_for(key, party, names) if (setting, slug(one)) not in taken)
            taken.add((setting, slug(entity_id)))
            # The name of an entity that was merged into this one is only an alias.
            main = [
                one for one in names if one.claim.predicate == NAME and one.claim.subject_reference == key
            ]
            main_claims = [name.claim.id for name in main or names[:1]]
            self.members[key] = Member(entity_id, names, main_claims, bool(party.names and not names))
            for text in (entity_id, *(name.claim.value for name in names)):
                self._bearers[setting, slug(text)].add(key)

    def id_of(self, key: int, written: str) -> str:
        """Returns the id of a told entity, or the name of a placeholder."""
        return self.members[key].id if key in self.members else name_in(written)

    def named(self, setting: str, written: str) -> str | None:
        """Returns a told name that means what a reference does, or None if that is untold."""
        key = self._parties.meant_by(setting, written)
        if key is None:
            return None
        if key not in self._parties.defined:
            return name_in(written)
        if self._parties.told(key, written) > self._place:
            return None
        member = self.members[key]
        main = (name.claim.value for name in member.names if name.claim.id in member.main)
        choices = (name_in(written), *main)
        return next(
            (name for name in choices if self._bearers.get((setting, slug(name))) == {key}), member.id
        )

    def gives_away(self, setting: str, label: str, about: Iterable[str]) -> bool:
        """Whether a tag or an id has a word of an untold name or id of these entities, or is itself one."""
        words = set(slug(label).split("_"))
        for written in (*about, *([label] if label else ())):
            key = self._parties.meant_by(setting, written) or 0
            if party := self._parties.defined.get(key):
                member = self.members.get(key)
                told = _words([member.id, *(name.claim.value for name in member.names)]) if member else set()
                if words & (_words([*party.known_as.ids, *party.known_as.names]) - told):
                    return True
        return False


def _words(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in slug(text).split("_")}


def _ids_for(key: int, party: Party, names: Sequence[Name]) -> Iterator[str]:
    """Yields ids, the best first. The real one serves if it is made of told words, or is the only name there is."""
    own = min(party.definitions, key=lambda claim: (claim.subject_reference != key, claim.value)).value
    words, told = _words([own]), _words(name.claim.value for name in names)
    if not party.names or words <= told:
        yield own
    stem = slug(names[0].claim.value if names else UNNAMED)
    yield stem
    yield from (f"{stem}_{number}" for number in count(2))
