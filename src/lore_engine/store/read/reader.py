"""Reading claims for an answer, as one viewer may see them."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from lore_engine.model.binding import name_in
from lore_engine.model.claim import RESERVED_PREFIX, Citation
from lore_engine.model.secrecy import PUBLIC
from lore_engine.store.moments import stored_moments
from lore_engine.store.read import statements
from lore_engine.store.read.columns import Columns
from lore_engine.store.read.filtered import FilteredReader, Place, Reword
from lore_engine.store.read.memory_graph import GraphReader
from lore_engine.store.read.passages import ImageReader, ProseReader
from lore_engine.store.read.statements import End
from lore_engine.store.rows import ERA_DATES, MOMENTS, PLAIN_DATES, Binding, ClaimRow
from lore_engine.store.scan.scenes import StoredScenes
from lore_engine.store.session import Session, listed
from lore_engine.store.visibility import ANYONE, Visibility
from lore_engine.time.date import BEGINNING, END, STRETCH


class During(NamedTuple):
    """A span of days, which rules out the links that cannot hold in it. The rest still need a verdict."""

    first: int
    last: int
    subject_must_exist: frozenset[str]
    object_must_exist: frozenset[str]


class Reader(FilteredReader):
    """All the reads of one viewer in one setting."""

    def __init__(self, session: Session, setting: str, visibility: Visibility) -> None:
        super().__init__(session, setting, visibility)
        self.session = session
        self.visibility = visibility
        self.columns = Columns(session, setting, visibility)
        self.graph = GraphReader(session, setting, visibility)
        self.images = ImageReader(session, setting, visibility)
        self.prose = ProseReader(session, setting, visibility)

    def seeing(self, visibility: Visibility) -> "Reader":
        return Reader(self._session, self._setting, visibility)

    def as_stored(self) -> "Reader":
        """Returns a reader that leaves moments as they were written, hidden names and all."""
        return self.seeing(self.visibility) if self.place else self

    def place_by(self, place: Place, reword: Reword) -> None:
        for reader in (self, self.columns, self.images, self.prose):
            reader.place, reader.reword = place, reword

    def has_story(self) -> bool:
        """Whether there are moments or scenes, for anyone."""
        has_moments = bool(self._session.state().date_kinds & MOMENTS)
        return has_moments or StoredScenes(self._session).any(self._setting)

    def moments(self) -> dict[str, int]:
        return stored_moments(self._session)

    def living_by_moments(self) -> set[int]:
        """Returns the entities that begin or end at a moment."""
        return {key for (key,) in self._session.rows(statements.living_by_moments(self._mode), **self._given)}

    def visible(self, claim_ids: Collection[int]) -> set[int]:
        rows = self._session.among(statements.visible_ids(self._mode), claim_ids, **self._given)
        return {claim for (claim,) in rows}

    def identities(self, keys: Collection[int]) -> Iterator[ClaimRow]:
        """Returns the claims that say who these entities are, and when they existed."""
        return self._among(statements.identities(self._mode), keys)

    def candidates(self, probes: Collection[int]) -> Iterator[tuple[int, int]]:
        """Returns (handle, entity) for each possible match, visible or not. `identities` tells which are visible."""
        return self._session.among(statements.CANDIDATES, probes)

    def spellings(self, keys: Collection[int]) -> Iterator[tuple[int, str, int]]:
        """Returns the names by which visible claims write these unbound references."""
        return _spelled(self._session.among(statements.spellings(self._mode, True), keys, **self._given))

    def placeholders(self, among: Collection[int] | None) -> Iterator[tuple[int, str]]:
        """Returns each placeholder that a visible claim refers to, with each way that it is written."""
        statement = statements.spellings(self._mode, among is not None)
        found = _spelled(self._session.all_or_among(statement, among, **self._given))
        return ((key, text) for key, text, binding in found if binding == Binding.PLACEHOLDER)

    def ambiguous(self) -> set[int]:
        return {key for (key,) in self._session.rows(statements.AMBIGUOUS)}

    def names(self, among: Collection[int] | None = None) -> Iterator[tuple[int, str, str, bool]]:
        statement = statements.names(self._mode, among is not None)
        return self._session.all_or_among(statement, among, **self._given)

    def named_with(self, words: Sequence[str], most: int) -> list[int]:
        """The first few entities, by key, that have all these words in one name."""
        statement, phrase = statements.named_with(self._mode), self._session.texts.phrase(words)
        return [key for (key,) in self._session.rows(statement, phrase=phrase, most=most, **self._given)]

    def values(self, keys: Collection[int]) -> Iterator[ClaimRow]:
        return self._among(statements.values(self._mode), keys)

    def values_of(self, predicate: str, among: Collection[int] | None = None) -> Iterator[ClaimRow]:
        statement = statements.values_of(self._mode, among is not None)
        if among is None:
            return self._claims(statement, predicate=predicate)
        return self._as_claims(self._session.among(statement, among, predicate=predicate, **self._given))

    def values_with(self, word: str, first: Collection[int], most: int) -> Iterator[ClaimRow]:
        """Properties and observations that hold a word, in any of its forms: those of some entities first."""
        statement, phrase = statements.values_with(self._mode), self._session.texts.phrase([word])
        return self._claims(statement, phrase=phrase, keys=listed(first), most=most)

    def public_names_with(self, name: str) -> Iterator[ClaimRow]:
        """Yields the names and aliases that anyone can see, and that hold the words of this one."""
        anyone, phrase = Reader(self._session, self._setting, ANYONE), self._session.texts.phrase([name])
        return anyone._claims(statements.names_with(ANYONE.mode), phrase=phrase)

    def secret_names(self, claim_ids: Collection[int]) -> dict[int, list[str]]:
        """The references by which these claims go through a secret name."""
        names: dict[int, list[str]] = {}
        for claim, text in sorted(self._session.among(statements.SECRET_NAMES, claim_ids)):
            names.setdefault(claim, []).append(name_in(text))
        return names

    def links(
        self, subject: int | None, predicate: str | None, target: int | None, during: During | None
    ) -> Iterator[ClaimRow]:
        """Yields the matching links, in order of start, predicate, and the keys of the ends."""
        given = (subject is not None, predicate is not None, target is not None)
        first, last = during[:2] if during else (BEGINNING, END)
        # To a character, whatever ends after today has not ended, however late the time asked about.
        first = min(first, self.visibility.today + 1)
        statement = statements.links(self._mode, *given, during and during[2:])
        read = self._claims if subject is not None or target is not None or during else self._sorted
        return read(statement, subject=subject, predicate=predicate, object=target, first=first, last=last)

    def links_from(self, day: int, predicate: str, low: int, high: int) -> Iterator[ClaimRow]:
        """Yields all links in the order of `links`, from a place in that order on."""
        rest, later = statements.links_from(self._mode)
        if predicate:
            yield from self._sorted(rest, day=day, predicate=predicate, low=low, high=high)
        yield from self._sorted(later, day=day, predicate=predicate, last=self._horizon)

    @property
    def _horizon(self) -> int:
        """The last day on which a visible date may begin. What is still to come need then not be read."""
        return self.visibility.today if self._mode.timed and not self._mode.storied else END

    def count_links(
        self, predicate: str | None, symmetric: frozenset[str], among: Collection[int] | None
    ) -> dict[int, int]:
        """Counts the links of each subject, a symmetric one at its lower key. Claims that agree count once."""
        statement = statements.count_links(self._mode, predicate is not None, symmetric, among is not None)
        return dict(self._session.all_or_among(statement, among, predicate=predicate, **self._given))

    def links_to(self, keys: Collection[int], predicates: frozenset[str]) -> Iterator[ClaimRow]:
        return self._among(statements.links_to(self._mode, predicates), keys)

    def kin_links(self, keys: Collection[int]) -> set[ClaimRow]:
        """Returns the links that say what any of these entities is to a relative, or the reverse."""
        ends = (statements.kin_links(self._mode, end) for end in ("subject", "object"))
        return {row for statement in ends for row in self._among(statement, keys)}

    def worded_links(self, key: int) -> Iterator[ClaimRow]:
        return self._claims(statements.worded_links(self._mode), key=key)

    def links_between(self, a: int, b: int) -> Iterator[ClaimRow]:
        """Yields the links between two entities, in either direction and in no order."""
        if self._session.scalar(statements.IS_HUB, key=a):
            a, b = b, a
        return self._claims(statements.links_between(self._mode), a=a, b=b)

    def dated(self, end: End, first: int, last: int, resumed: int) -> Iterator[ClaimRow]:
        """Yields the claims whose start, or end, falls within these days, in time order from the day `resumed`."""
        last = min(last, self._horizon)
        return self._sorted(statements.dated(self._mode, end), first=first, last=last, resumed=resumed)

    def unplaced(self) -> Iterator[ClaimRow]:
        """Yields the claims with a start or an end that is stored without bounds, as a moment is."""
        return self._claims(statements.unplaced(self._mode))

    def kept_for(self, audiences: Collection[int]) -> Iterator[ClaimRow]:
        return self._among(statements.kept_for(self._mode), audiences)

    def has_dates(self, plain: bool) -> bool:
        if not self._session.state().date_kinds & (PLAIN_DATES if plain else ERA_DATES):
            return False
        low, high = (-STRETCH // 2, STRETCH // 2) if plain else (STRETCH // 2, END - 1)
        return bool(self._session.scalar(statements.has_dates(self._mode), low=low, high=high, **self._given))

    def has_type(self, name: str) -> bool:
        return bool(self._session.scalar(statements.has_type(self._mode), type=name, **self._given))

    def has_value(self, predicate: str) -> bool:
        in_use = statements.uses(self._mode, False)
        return bool(self._session.scalar(in_use, predicate=predicate, **self._given))

    def predicates(self, of_links: bool) -> list[str]:
        found, in_use = [], statements.uses(self._mode, of_links)
        for predicate in statements.stored_predicates(self._session):
            # Relations are stored in capitals, which spares a search through them for a value.
            possible = (
                predicate == predicate.upper() if of_links else not predicate.startswith(RESERVED_PREFIX)
            )
            if possible and self._session.scalar(in_use, predicate=predicate, **self._given):
                found.append(predicate)
        return found

    def by_ids(self, claim_ids: Collection[int]) -> Iterator[ClaimRow]:
        return self._among(statements.by_ids(self._mode), claim_ids)

    def citations(self, claim_ids: Collection[int]) -> dict[int, Citation]:
        return {row[0]: Citation(*row[1:]) for row in self._session.among(statements.CITATIONS, claim_ids)}

    def audiences_over(self, claim_ids: Collection[int]) -> set[int]:
        """Returns every audience that a viewer must be in to see these claims."""
        return {key for (key,) in self._session.among(statements.AUDIENCES_OVER, claim_ids)} - {PUBLIC}


def _spelled(references: Iterator[tuple[int, str, int]]) -> Iterator[tuple[int, str, int]]:
    return ((key, name_in(text), binding) for key, text, binding in references)
