"""The `View`: one setting, at one moment of the store, with only what one viewer may see."""

import heapq
from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, islice
from typing import Any, TypeVar

from lore_engine.model.claim import ID, Citation
from lore_engine.model.config import Config, Setting
from lore_engine.model.ontology import Relation
from lore_engine.model.problem import BadValueError
from lore_engine.model.template import Template
from lore_engine.store.read.reader import During, Reader
from lore_engine.store.read.statements import End
from lore_engine.store.rows import ClaimRow
from lore_engine.store.session import batches
from lore_engine.store.visibility import EVERYTHING, Visibility
from lore_engine.story.moments import is_plain_address, may_be_moment
from lore_engine.time.date import BEGINNING, END, Date, DateError
from lore_engine.time.network import Network
from lore_engine.time.window import Verdict, Window, best_verdict, cut_to_lives
from lore_engine.view import entity_index
from lore_engine.view.book_citations import BookCitations, cites_a_book
from lore_engine.view.cache import SharedCache
from lore_engine.view.entity_index import EntityIndex
from lore_engine.view.fact import Fact, LinkPlace, fold, fold_links, in_time_order, link_order, link_place
from lore_engine.view.lasting import Among, Update, replaced
from lore_engine.view.search.semantic import NO_SEMANTIC_SEARCH, SemanticSearch
from lore_engine.view.secrecy.clearance import Clearance
from lore_engine.view.story.story import Solved, Story, StoryCache

T = TypeVar("T")

_MOST_ANSWERS = 256
_MOST_REMEMBERED = 100_000
FEW_LINKS = 500


@dataclass
class ViewCache(entity_index.EntityCache):
    """What has been computed for one viewer. All but `lasting` is dropped at the next write."""

    answers: SharedCache = field(default_factory=lambda: SharedCache(_MOST_ANSWERS))
    story: StoryCache = field(default_factory=StoryCache)
    placed: entity_index.EntityCache = field(default_factory=entity_index.EntityCache)
    """The entities again, with their lives placed on the network."""
    indexes: dict[str, Any] = field(default_factory=dict)


class View:
    """Reads entities and facts for one viewer. Every query takes one, so no query filters secrets itself."""

    def __init__(
        self,
        reader: Reader,
        config: Config,
        setting: Setting,
        cache: ViewCache,
        clearance: Clearance | None = None,
        meaning: SemanticSearch = NO_SEMANTIC_SEARCH,
    ) -> None:
        self.meaning = meaning
        self.clearance = clearance or Clearance(config.tiers.reach([]), {})
        self.columns = reader.columns
        self.graph = reader.graph
        self.images = reader.images
        self.prose = reader.prose
        self._reader = reader
        self._cache = cache
        self._cited: dict[int, Citation] = {}
        self._remembered: dict[Hashable, Any] = {}
        self._are_lives_placed = False
        self.visibility = reader.visibility
        self.config = config
        self.ontology = config.ontology
        self.entities = EntityIndex(reader, setting.id, config.ontology, cache)
        self.story = Story(reader, config, setting.id, cache, cache.story)
        if self.story.exists:
            reader.place_by(self.story.place, self.story.reword)
            self.entities = EntityIndex(
                reader, setting.id, config.ontology, cache, self.story.with_moments_placed
            )
            if not setting.calendar.now and config.now_may_move(setting):
                setting = replace(setting, calendar=self.story.solved.calendar)
        self.setting = setting
        self.calendar = setting.calendar

    def place_lives(self) -> None:
        """From here on, lives begin and end at the instants that `birth of X` and `death of X` name.

        It is slower, and only a question about a moment can tell the difference.
        """
        refine, self._are_lives_placed = self.story.with_life_placed, True
        self.entities = EntityIndex(self._reader, self.setting.id, self.ontology, self._cache.placed, refine)

    def on_network(self, network: Network) -> "View":
        """Returns this view with its moments, and the lives that they name, placed on another network."""
        solved = self.story.solved
        cache = ViewCache(
            story=StoryCache(True, Solved(solved.written, network, solved.outline, solved.may_name))
        )
        reader = self.reader_for(self.visibility)
        view = View(reader, self.config, self.config.setting(self.setting.id), cache, self.clearance)
        view.entities = EntityIndex(
            reader, self.setting.id, self.ontology, cache, view.story.with_named_life_placed
        )
        return view

    def with_tiers(self) -> "View":
        """Returns this view with characters' tiers, to work out access. Only the author may be told them."""
        if self.visibility.mode.tierless is None:
            return self
        reader = self.reader_for(self.visibility.with_tiers())
        view = View(reader, self.config, self.setting, ViewCache(story=self._cache.story), self.clearance)
        view.entities = self.entities
        return view

    def reader_for(self, visibility: Visibility) -> Reader:
        """Returns a reader for working out another viewer's access. No answer may hold what it reads."""
        return self._reader.seeing(visibility)

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Returns a slow result from this viewer's cache, computing it if need be. A write empties the cache."""
        return self._cache.answers.get_or_compute(key, compute)

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Like `cached`, for many small results. They last as long as this object: one call, or one export."""
        if key not in self._remembered:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered = {}
            self._remembered[key] = result = compute()
            return result
        found: T = self._remembered[key]
        return found

    def cached_index(self, name: str, build: Callable[[], T]) -> T:
        """Like `cached`, but never evicted: for the few indexes that take reading every text to build."""
        if name not in self._cache.indexes:
            self._cache.indexes[name] = build()
        index: T = self._cache.indexes[name]
        return index

    def cached_across_writes(
        self, name: Hashable, build: Callable[[], T], update: Update[T], basis: object = None
    ) -> T:
        """Like `cached`, but a write leaves the result for `update`, so long as its `basis` stays equal.

        The result must not depend on where moments lie, unless `basis` does too.
        """
        current = partial(
            self._cache.lasting.current, self._reader, name, build, update, (self.config, basis)
        )
        return self.cached(name, current)

    def cached_by_entity(self, name: str, read: Callable[[Among], Mapping[int, T]]) -> Mapping[int, T]:
        """Returns something for each entity. After a write, `read` is asked only about those that it touched."""
        return self.cached_across_writes(
            name, lambda: read(None), lambda earlier, touched: replaced(earlier, touched, read(touched))
        )

    def cached_with_lives(self, name: Hashable, build: Callable[[], T], update: Update[T]) -> T:
        """Like `cached_across_writes`, for what holds entities or their dated values.

        Any write may move a moment, so those that are dated by one always count as touched.
        """
        if self._are_lives_placed:
            return self.cached((name, "with lives placed"), build)

        def follow(earlier: T, touched: set[int]) -> T:
            moving = self.cached_by_entity("moments", self.columns.moments) if self.has_moments() else ()
            return update(earlier, touched.union(moving))

        return self.cached_across_writes(name, build, follow)

    def has_moments(self) -> bool:
        """Whether anything is dated by a moment, for anyone: a way to skip work, and no part of an answer."""
        return self.story.exists and self.cached("has moments", lambda: bool(self._reader.moments()))

    def may_see(self, template: Template, tier: str, clearance: Clearance | None = None) -> bool:
        """Whether this viewer holds a tier that a template asks for: anywhere, or within its faction."""
        clearance = clearance or self.clearance
        if not tier or not self.visibility.mode.restricted or tier in clearance.anywhere:
            return True
        groups = clearance.groups_with(tier)
        if not (groups and template.of):
            return False
        return template.of_path or any(
            entity.key in groups for entity in self.entities.matching(template.of[0])
        )

    def disclosing(self) -> "View":
        """Returns the author's view. No answer may hold any of it but the totals that a template `discloses`."""
        return View(
            self._reader.seeing(EVERYTHING), self.config, self.setting, self.cached("whole", ViewCache)
        )

    def date(self, text: str) -> Date:
        """Parses the date or moment in a question, and refuses one that cannot be compared with this setting's."""
        try:
            date = self.story.asked(text) or self._parsed(text)
        except DateError as error:
            raise BadValueError(f'cannot read the date "{text}": {error}') from None
        if date and date.moment:
            self.place_lives()
            return date
        if date is None or date.plain is None:
            raise BadValueError(f'"{text}" is no time to ask about; give an era, a year, a month or a day')
        if not self._has_dates(date.plain) and self._has_dates(not date.plain):
            raise BadValueError(self._era_mismatch(text, date.plain))
        return date

    def _parsed(self, text: str) -> Date | None:
        try:
            return (
                self.story.date(text) if is_plain_address(text, self.calendar) else self.setting.parse(text)
            )
        except DateError:
            if not may_be_moment(text, self.calendar, has_now=bool(self.calendar.now)):
                raise
            return self.story.date(text, self.calendar)

    def _era_mismatch(self, text: str, plain: bool) -> str:
        if not plain:
            return f'"{text}" names an era, and no date of "{self.setting.id}" does; leave the era out'
        eras = ", ".join(era["id"] for era in self.calendar.describe()["eras"])
        return f'"{text}" names no era; add one ({eras}), or set `default_era` in the calendar'

    def mixes_dates(self) -> bool:
        """Whether some dates name an era and others do not. The first call may read every claim."""
        return self._has_dates(plain=True) and self._has_dates(plain=False)

    def has_dates(self) -> bool:
        return self._has_dates(plain=True) or self._has_dates(plain=False)

    def _has_dates(self, plain: bool) -> bool:
        return self.cached(("dates", plain), lambda: self._reader.has_dates(plain))

    def links(
        self,
        subject: int | None = None,
        relation: Relation | None = None,
        target: int | None = None,
        at: Date | None = None,
    ) -> Iterator[Fact]:
        """Yields the matching relations in time order. With `at`, only those that hold or may hold then."""
        directions = {(subject, target)}
        if relation and relation.spec.symmetric:
            directions.add((target, subject))
        return self._links(directions, relation, at)

    def links_from(self, place: LinkPlace | None) -> Iterator[Fact]:
        """Yields what `links()` does, from the first link at a place on."""
        day, within_day, predicate, low, high = place or LinkPlace(BEGINNING, (), "", 0, 0)
        # On one day, the links that start at a moment come after the others.
        start = (day + 1, "", 0, 0) if within_day else (day, predicate, low, high)
        facts = fold_links(self._reader.links_from(*start), self.ontology)
        if not self.has_moments():
            return facts
        at_moments = self.cached("links at moments", self._links_at_moments)
        first = bisect_left(at_moments, place, key=link_place) if place else 0
        by_calendar = (fact for fact in facts if not link_place(fact).within_day)
        return heapq.merge(at_moments[first:], by_calendar, key=link_place)

    def _links_at_moments(self) -> list[Fact]:
        links = (fact for fact in self.placed() if fact.is_relation and link_place(fact).within_day)
        return sorted(links, key=link_place)

    def count_links(self, relation: Relation | None) -> int:
        """Counts the facts of one relation, or of all relations."""
        name = relation.name if relation else None

        def count() -> int:
            if self.has_moments():  # The store cannot tell which moments are the same.
                return sum(1 for _ in self.links(relation=relation))
            read = partial(self._reader.count_links, name, self.ontology.symmetric)
            return sum(self.cached_by_entity(f"count of links {name}", read).values())

        return self.cached(("count of links", name), count)

    def links_of(self, entity: int, other: int | None = None, at: Date | None = None) -> Iterator[Fact]:
        """Like `links`, with the entity at either end."""
        return self._links({(entity, other), (other, entity)}, None, at)

    def links_if_few(self, entity: int) -> Sequence[Fact] | None:
        """Returns all of `links_of`, read once for whatever shows the entity; or None if it is a hub."""
        facts = self.remembered(("links", entity), lambda: list(islice(self.links_of(entity), FEW_LINKS + 1)))
        return facts if len(facts) <= FEW_LINKS else None

    def links_to(
        self, targets: Collection[int], relations: Iterable[Relation], at: Date | None
    ) -> Iterator[Fact]:
        """Yields, in no order, the facts of some relations whose object is any of `targets`."""
        rows = self._reader.links_to(targets, frozenset(relation.name for relation in relations))
        facts = fold(list(rows), self.ontology)
        return self.holding(facts, at) if at else iter(facts)

    def kin_links(self, people: Collection[int]) -> list[Fact]:
        """Returns the stated kinships that have any of some people at either end."""
        return fold(list(self._reader.kin_links(people)), self.ontology)

    def worded_links(self, person: int) -> list[Fact]:
        """Returns a person's kinships that were written with an everyday word, such as `aunt`."""
        return fold(list(self._reader.worded_links(person)), self.ontology)

    def _links(
        self,
        directions: Collection[tuple[int | None, int | None]],
        relation: Relation | None,
        at: Date | None,
    ) -> Iterator[Fact]:
        during = at and During(at.earliest, at.latest, *self.ontology.needing_existence)
        name = relation.name if relation else None
        streams = [self._reader.links(subject, name, target, during) for subject, target in directions]
        rows = heapq.merge(*streams, key=link_order) if len(streams) > 1 else streams[0]
        facts = fold_links(rows, self.ontology)
        facts = self.holding(facts, at) if at else facts
        return in_time_order(facts) if self.story.exists else facts

    def holding(self, facts: Iterable[Fact], at: Date) -> Iterator[Fact]:
        for batch in batches(facts, 64):
            self.entities.load(party for fact in batch for party in self.parties_that_cut(fact))
            yield from (fact for fact in batch if self.verdict(fact, at) is not Verdict.NO)

    def verdict(self, fact: Fact, at: Date) -> Verdict:
        pieces = self.pieces(fact)
        return best_verdict(pieces, at) if pieces else Verdict.NO

    def pieces(self, fact: Fact) -> list[Window]:
        """Returns the windows in which a fact holds, once its open ends are cut to its entities' lives."""
        if fact.derived:
            return fact.derived.pieces
        parties = self.parties_that_cut(fact)
        if not parties:
            return [fact.window]
        return cut_to_lives(fact.window, [self.entities[key].lives for key in parties])

    def parties_that_cut(self, fact: Fact) -> list[int]:
        """Returns the entities whose lives limit a fact's open-ended window."""
        if (fact.window.start and fact.window.end) or not fact.is_relation:
            return []
        subjects, objects = self.ontology.needing_existence
        ends = (fact.subject, subjects), (fact.object, objects)
        return [party for party, needed in ends if fact.predicate in needed]

    def values(self, entities: Collection[int]) -> list[Fact]:
        """Returns some entities' names, dates, properties and observations, in the order of their sources."""
        return self.as_written(fold(list(self._reader.values(entities)), self.ontology))

    def as_written(self, facts: Sequence[Fact]) -> list[Fact]:
        """Sorts facts by the file and line that state them."""
        cited = self._citations(facts)
        return sorted(facts, key=lambda fact: min(cited[claim.id][:2] for claim in fact.claims))

    def definitions(self, entities: Collection[int]) -> list[Fact]:
        return fold([row for row in self._reader.identities(entities) if row.predicate == ID], self.ontology)

    def values_of(self, predicate: str, among: Among = None) -> Iterator[Fact]:
        """Yields one property's values across entities, in no order, with a fact for each claim."""
        return self.singly(self._reader.values_of(predicate, among))

    def values_with(self, word: str, about: Collection[int] = (), most: int = END) -> Iterator[Fact]:
        """Yields the properties and observations that hold a word, starting with those `about` some entities."""
        return self.singly(self._reader.values_with(word, about, most))

    def public_names_with(self, name: str) -> list[Fact]:
        return fold(list(self._reader.public_names_with(name)), self.ontology)

    def secret_names(self, fact: Fact) -> dict[int, list[str]]:
        """Returns the secret names that a fact is written under, by claim id."""
        return self._reader.secret_names([claim.id for claim in fact.claims])

    def singly(self, rows: Iterable[ClaimRow]) -> Iterator[Fact]:
        """Yields a fact for each claim, without folding together the claims that agree."""
        return (fact for row in rows for fact in fold([row], self.ontology))

    def dated(self, end: End, first: int, last: int, resumed: int = BEGINNING) -> Iterator[Fact]:
        """Yields the facts that start, or end, between two days, by that date's `moment` from `resumed` on."""

        def neighbourhood(row: ClaimRow) -> tuple[Any, ...]:
            date = row.start if end == "from" else row.end
            return date and moment(date), row.predicate, {row.subject, row.object}

        for _, rows in groupby(self._reader.dated(end, first, last, resumed), neighbourhood):
            yield from fold(list(rows), self.ontology)

    def placed(self) -> list[Fact]:
        """Returns the facts that start or end at a moment, which `dated` cannot put in order."""
        rows = self._reader.unplaced() if self.story.exists else ()
        return fold([row for row in rows if row.window.has_moment], self.ontology)

    def kept_for(self, audiences: Collection[int]) -> list[Fact]:
        """Returns the facts that are marked for some audiences, but for passages and images."""
        return fold(list(self._reader.kept_for(audiences)), self.ontology)

    def visible(self, claim_ids: Collection[int]) -> set[int]:
        return self._reader.visible(claim_ids)

    def relations_in_use(self) -> list[str]:
        return self.cached("relations", lambda: self._reader.predicates(of_links=True))

    def has_type(self, wanted: str) -> bool:
        """Whether any entity is of a declared type, or of one of its subtypes."""
        kinds = (name for name in self.ontology.types if self.ontology.is_a(name, wanted))
        return self.cached(("has type", wanted), lambda: any(map(self._reader.has_type, kinds)))

    def has_value(self, predicate: str) -> bool:
        return self.cached(("has value", predicate), lambda: self._reader.has_value(predicate))

    def properties_in_use(self) -> list[str]:
        return self.cached("properties", lambda: self._reader.predicates(of_links=False))

    def sources(self, facts: Sequence[Fact]) -> list[list[Citation]]:
        """Returns each fact's citations. File names can give away secrets, so only the author gets any."""
        if self.visibility.mode.restricted:
            return [[] for _ in facts]
        cited = self._citations(facts)
        return [sorted({cited[claim.id] for claim in fact.claims}) for fact in facts]

    def _citations(self, facts: Sequence[Fact]) -> dict[int, Citation]:
        """The last result is kept, as facts are often sorted by source and then cited."""
        claim_ids = {claim.id for fact in facts for claim in fact.claims}
        if not claim_ids <= self._cited.keys():
            self._cited = self._read_citations(claim_ids)
        return self._cited

    def facts_of(self, claim_ids: Collection[int]) -> list[Fact]:
        return fold(list(self._reader.by_ids(claim_ids)), self.ontology)

    def citations(self, claim_ids: Collection[int]) -> dict[int, Citation]:
        return {} if self.visibility.mode.restricted else self._read_citations(claim_ids)

    def _read_citations(self, claim_ids: Collection[int]) -> dict[int, Citation]:
        cited = self._reader.citations(claim_ids)
        if self.visibility.mode.restricted:
            return cited
        if self.config.spec.chapters and (of_books := [one for one in cited if cites_a_book(cited[one])]):
            books = BookCitations(self.story.outline, self._reader.citations)
            cited |= {claim: books.by_chapter(claim, cited[claim]) for claim in of_books}
        pinned = {claim: one for claim, one in cited.items() if "@" in one.label}
        return cited | {
            claim: one._replace(label=self.story.cited(one.label)) for claim, one in pinned.items()
        }

    def audiences_over(self, claim_ids: Collection[int]) -> set[int]:
        return self._reader.audiences_over(claim_ids)


def moment(date: Date) -> int:
    """Returns the day by which a date is sorted: its earliest, or its latest if it is `before` something."""
    return date.latest if date.earliest == BEGINNING else date.earliest
