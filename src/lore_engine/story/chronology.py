"""Turns what is stated of scenes, events, lives and ages into the statements of a network."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple, cast

from lore_engine.story.assumptions import AssumedOrder
from lore_engine.story.moments import Find, Phrase, read_moment
from lore_engine.story.scene import Said, Scene, main_scenes
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import DateError
from lore_engine.time.instant import Extreme, Instant, Limit, Moment, Side, no_later
from lore_engine.time.network import Network
from lore_engine.time.solver import Statement


class Age(NamedTuple):
    """Someone's age in whole years, and when they had it."""

    years: int
    at: Said


class Life(NamedTuple):
    """What is stated of when one entity began and ended."""

    starts: Sequence[Said] = ()
    ends: Sequence[Said] = ()
    wholes: Sequence[Said] = ()
    """The dates that all of an event falls within."""
    ages: Sequence[Age] = ()


class Stated(NamedTuple):
    """The reason for a statement: a scene's `when`, an entity's `start`, `end` or `when`, or an `age`."""

    claim: int
    what: str
    text: str
    scene: int | None = None
    entity: int | None = None
    approximate: bool = False


class _Entry(NamedTuple):
    statement: Statement
    about: Moment
    """Whoever has not reached this moment does not know the statement."""


def scene_moment(index: int) -> Moment:
    return Moment(Instant(f"start of scene {index}"), Instant(f"end of scene {index}"), (index,))


def life_moment(entity: int) -> Moment:
    return Moment(Instant(f"start of {entity}"), Instant(f"end of {entity}"))


def moment_of(scenes: Sequence[Scene]) -> Moment:
    """Returns the period of some scenes, such as a chapter, which is that of the main ones among them."""
    threads: dict[str, list[Moment]] = defaultdict(list)
    main = main_scenes(scenes)
    for scene in main:
        threads[scene.thread].append(scene_moment(scene.index))
    firsts = [own[0].first for own in threads.values()] if main[0].thread else [threads[""][0].first]
    lasts = [own[-1].last for own in threads.values()] if main[-1].thread else [threads[""][-1].last]
    first = reduce(lambda a, b: Extreme(False, a, b), firsts)
    return Moment(first, reduce(lambda a, b: Extreme(True, a, b), lasts), tuple(one.index for one in scenes))


def _within(first: Limit, last: Limit, date: Moment, reason: Stated) -> Statement:
    return Statement(reason, no_later(date.first, first) + no_later(last, date.last))


# Most writes, and most characters, leave the statements as they were.
_solved = lru_cache(maxsize=8)(Network)


class Chronology:
    """All that one viewer may know of when things happened."""

    def __init__(
        self,
        calendar: Calendar,
        find: Find,
        life_of: Callable[[int], Life],
        scenes: Sequence[Scene],
        whens: Iterable[Scene] = (),
        entities: Iterable[int] = (),
    ) -> None:
        """All `scenes` keep their order. Only those among `whens` are dated, with the `entities` and any they name."""
        self.order = AssumedOrder(scenes)
        self.unread: list[tuple[Stated, DateError]] = []
        """The statements that cannot be read, and why."""
        self.whens: dict[int, Phrase] = {}
        self.ages: dict[int, list[tuple[Age, Phrase]]] = defaultdict(list)
        self._calendar, self._given = calendar, [scene_moment(scene.index) for scene in scenes]
        self._wanted, self._entries = deque(entities), list[_Entry]()
        self._add_scenes(whens, find)
        lives: dict[int, list[_Entry]] = {}
        while self._wanted:
            if (key := self._wanted.popleft()) not in lives:
                lives[key] = list(self._life_entries(key, life_of(key), find))
        for key in sorted(lives):  # The order of arrival must not decide which statements conflict.
            self._given.append(life_moment(key))
            self._entries += lives[key]
        self.entities = frozenset(lives)

    @property
    def signature(self) -> str:
        """All that the network depends on, whichever claims state it."""
        return repr((self.order.assumptions, [entry.statement.constraints for entry in self._entries]))

    def network(
        self,
        has_begun: Callable[[Moment, Network], bool] | None = None,
        keep: Callable[[Stated], bool] | None = None,
    ) -> Network:
        """Solves the statements, or those to `keep`.

        With `has_begun`, it uses only those that pass it in the very network that they make. A future date
        could otherwise show through the bounds that it puts on the present.
        """
        given = [Statement(None, no_later(first, last)) for first, last, _ in self._given]
        assumed = [
            Statement(
                one, no_later(scene_moment(one.earlier).last.beside(True), scene_moment(one.later).first)
            )
            for one in self.order.assumptions
        ]
        entries = [one for one in self._entries if not keep or keep(cast(Stated, one.statement.reason))]
        while True:
            network = _solved((*given, *(entry.statement for entry in entries)), tuple(assumed))
            kept = [one for one in entries if has_begun(one.about, network)] if has_begun else entries
            if len(kept) == len(entries):
                return network
            entries = kept

    def _read(self, stated: Stated, find: Find, previous: Moment | None = None) -> Phrase | None:
        try:
            phrase = read_moment(stated.text, self._calendar, find, previous)
        except DateError as error:
            self.unread.append((stated, error))
            return None
        self._wanted += (anchor.entity for anchor in phrase.anchors if anchor.entity is not None)
        return phrase

    def _add_scenes(self, scenes: Iterable[Scene], find: Find) -> None:
        sharing: dict[tuple[Said, int], list[Moment]] = defaultdict(list)
        for scene in scenes:
            if scene.when:
                sharing[scene.when, scene.chapter].append(scene_moment(scene.index))
        for (said, _), moments in sharing.items():
            (index,) = moments[0].scenes
            stated, base = (
                Stated(said.claim, "when", said.text, scene=index),
                self.order.counts_from.get(index),
            )
            if phrase := self._read(stated, find, None if base is None else scene_moment(base)):
                self.whens[index] = phrase
                stated = stated._replace(approximate=phrase.approximate)
                each = (_within(first, last, phrase.moment, stated) for first, last, _ in moments)
                constraints = tuple(constraint for one in each for constraint in one.constraints)
                self._entries.append(_Entry(Statement(stated, constraints), moments[0]))

    def _life_entries(self, key: int, life: Life, find: Find) -> Iterator[_Entry]:
        start, end, _ = life_moment(key)
        parts = (
            ("start", life.starts, start, start),
            ("end", life.ends, end, end),
            ("when", life.wholes, start, end),
        )
        for what, dates, first, last in parts:
            for said in sorted(dates):
                stated = Stated(said.claim, what, said.text, entity=key)
                if phrase := self._read(stated, find):
                    stated = stated._replace(approximate=phrase.approximate)
                    yield _Entry(_within(first, last, phrase.moment, stated), Moment(first, last))
        for age in sorted(life.ages):
            stated = Stated(age.at.claim, "age", age.at.text, entity=key)
            if phrase := self._read(stated, find):
                self.ages[key].append((age, phrase))
                stated = stated._replace(approximate=phrase.approximate)
                yield _Entry(
                    _within(start, start, self._birthdays(age, phrase.moment), stated), phrase.moment
                )

    def _birthdays(self, age: Age, at: Moment) -> Moment:
        """An age holds throughout a scene or a chapter, and at some time within any other date."""
        oldest, youngest = (at.last, at.first) if at.scenes else (at.first, at.last)
        fewest, most = (
            self._calendar.days_in_years(age.years)[0],
            self._calendar.days_in_years(age.years + 1)[1],
        )
        return Moment(oldest.moved(1 - most, Side.DAWN), youngest.moved(-fewest, Side.DUSK))
