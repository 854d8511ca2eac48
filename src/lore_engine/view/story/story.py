"""Story time as one viewer knows it: their scenes, and the dates that moments stand for."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial

from lore_engine.model.claim import SOURCE_KEYS
from lore_engine.model.config import Config
from lore_engine.model.names import closest, slug
from lore_engine.model.secrecy import Grant
from lore_engine.store.database import without_collection
from lore_engine.store.read.reader import Reader
from lore_engine.story import gaps
from lore_engine.story.address import PIN
from lore_engine.story.chronology import Chronology, life_moment, moment_of, scene_moment
from lore_engine.story.moments import Anchor, Phrase, UnknownMomentError, has_address, read_moment
from lore_engine.story.outline import Outline
from lore_engine.story.scene import Said, Scene
from lore_engine.time.calendar import Calendar
from lore_engine.time.date import UNKNOWN, Date, DateError, LooseDate
from lore_engine.time.instant import Limit, Moment, earlier_of, later_of
from lore_engine.time.network import Network
from lore_engine.time.window import Window
from lore_engine.view.entity import Entity
from lore_engine.view.entity_index import EntityCache, EntityIndex
from lore_engine.view.story.chronology import EVENT, EVENT_DATES, Finder, Written, life_of, read_written
from lore_engine.view.story.outline import lasting_outline

_MOST_DATES = 50_000


@dataclass
class Solved:
    """One viewer's network, with the dates that have been placed on it. It lasts until the next write."""

    written: Written
    network: Network
    outline: Outline
    """The scenes that the viewer knows of. For one who is bound to a time, those that have begun."""
    may_name: Callable[[Anchor], bool] | None = None
    """Whether a date may name a scene or an event. None for the author."""
    grants: frozenset[Grant] | None = None
    """The ways by which they know the secrets that are opened at some time. None for the author."""
    stored: dict[tuple[str, bool], Date | None] = field(default_factory=dict)
    asked: dict[str, Date] = field(default_factory=dict)
    lone: dict[int, Network] = field(default_factory=dict)
    """For each entity that only a question has named, the network of its own dates."""

    @cached_property
    def calendar(self) -> Calendar:
        """The setting's calendar, with a `now` that is a moment placed."""
        calendar, now = self.written.calendar, self.written.calendar.now
        if not (now and now.moment):
            return calendar
        label = self.written.whole.unpinned(now.label)
        if self.may_name and not (now.moment.scenes and self.may_name(Anchor(label, now.moment))):
            label = "now"
        return calendar.at(Date.of(label, now.moment.on(self.network)))

    def place(self, text: str, is_moment: bool) -> Date | None:
        """Returns the date of a claim. None if its text is no moment, and so stays as it is."""
        if (text, is_moment) not in self.stored:
            self.stored[text, is_moment] = self._placed(text, is_moment)
        return self.stored[text, is_moment]

    def _placed(self, text: str, is_moment: bool) -> Date | None:
        phrase = self.written.phrases.get(text)
        if isinstance(phrase, Phrase):
            return self.dated(text, phrase)
        if phrase is None or not (is_moment or has_address(text)):
            return None
        return UNKNOWN if self.may_name else UNKNOWN._replace(label=self.written.whole.unpinned(text))

    def dated(self, text: str, phrase: Phrase) -> Date:
        """Places a phrase. If it names what the viewer may not know, its label is its bounds."""
        date = Date.of(text, phrase.moment.on(self.network), phrase.approximate)
        if self.may_name and not all(map(self.may_name, phrase.anchors)):
            return date._replace(label=self.written.calendar.label_of(date.earliest, date.latest))
        return date._replace(label=self.outline.unpinned(text)) if PIN.search(text) else date


@dataclass
class StoryCache:
    """What a view has worked out of the story."""

    exists: bool | None = None
    solved: Solved | None = None
    attended: frozenset[int] | None = None
    named: dict[str, Entity | None] = field(default_factory=dict)


class Story:
    """The scenes and moments of one view. Nothing is read or solved until it is needed."""

    def __init__(
        self, reader: Reader, config: Config, setting_id: str, entities: EntityCache, cache: StoryCache
    ) -> None:
        self._reader, self._config, self._setting_id = reader, config, setting_id
        self._entity_cache, self._cache = entities, cache

    @cached_property
    def _entities(self) -> EntityIndex:
        refine = self.with_moments_placed if self.exists else None
        return EntityIndex(self._reader, self._setting_id, self._config.ontology, self._entity_cache, refine)

    @property
    def exists(self) -> bool:
        """Whether the store has scenes or moments, for anyone: a way to skip work, and no part of an answer."""
        if self._cache.exists is None:
            self._cache.exists = (
                bool(self._config.setting(self._setting_id).moment_now) or self._reader.has_story()
            )
        return self._cache.exists

    @property
    def solved(self) -> Solved:
        if self._cache.solved is None:
            with without_collection():
                whole = lasting_outline(
                    self._entity_cache.lasting, self._reader, self._config, self._setting_id
                )
                written = read_written(self._reader, self._config, self._setting_id, whole)
                network = written.chronology.network()
            may_name = partial(is_known, written.outline) if self._reader.visibility.mode.restricted else None
            self._cache.solved = Solved(written, network, written.outline, may_name)
        return self._cache.solved

    @property
    def outline(self) -> Outline:
        return self.solved.outline if self.exists else Outline()

    @property
    def attended(self) -> frozenset[int] | None:
        """The indexes of the scenes that the viewer was in. None for one who is no character."""
        return self._cache.attended

    @property
    def network(self) -> Network:
        """Its `conflicts` are lists of `Stated`, and its `dropped` are `Assumption`s."""
        return self.solved.network

    @property
    def written(self) -> Written:
        return self.solved.written

    @property
    def chronology(self) -> Chronology:
        return self.solved.written.chronology

    def place(self, text: str, is_moment: bool) -> Date | None:
        return None if text == UNKNOWN.label else self.solved.place(text, is_moment)

    def reword(self, key: str, text: str) -> str:
        """Returns a value with no pins. One that dates an event names nothing that is hidden or still to come."""
        is_guarded = (
            key.lower() in EVENT_DATES and self._reader.visibility.mode.restricted and has_address(text)
        )
        if not (is_guarded or ("@" in text and PIN.search(text))):
            return text
        if slug(key) in SOURCE_KEYS and not self._reader.visibility.mode.restricted:
            return self.cited(text)
        date = self.stated(text)
        return date.label if date else UNKNOWN.label if self.solved.may_name else self.outline.unpinned(text)

    def cited(self, source: str) -> str:
        """Returns the author's `source` with today's address, if it is pinned to a scene."""
        if not PIN.search(source):
            return source
        scenes: Sequence[Scene] = ()
        with suppress(DateError):
            scenes = self.outline.find(source)
        return self.outline.address(scenes) if scenes else PIN.sub("", source)

    def asked(self, text: str) -> Date | None:
        """Returns the date of a moment that has been asked about before."""
        return self._cache.solved.asked.get(text) if self._cache.solved else None

    def date(self, text: str, calendar: Calendar | None = None, previous: Scene | None = None) -> Date:
        """Reads the moment in a question, or raises `DateError`. An offset alone counts from `previous`."""
        solved = self.solved
        phrase = self.phrase(text, calendar, previous)
        date = Date.of(solved.outline.unpinned(text), self._on_networks(phrase), phrase.approximate)
        date = LooseDate(*date) if phrase.is_loose else date
        if previous is None and len(solved.asked) < _MOST_DATES:
            solved.asked[text] = date
        return date

    def phrase(
        self,
        text: str,
        calendar: Calendar | None = None,
        previous: Scene | None = None,
        as_stored: bool = False,
    ) -> Phrase:
        """Reads a moment without placing it. `as_stored` is for the author's words, which may name hidden scenes."""
        solved = self.solved
        find = Finder(solved.written.whole if as_stored else solved.outline, self._entities, self._config)
        try:
            return read_moment(
                text,
                calendar or solved.written.calendar,
                find,
                scene_moment(previous.index) if previous else None,
            )
        except DateError as error:
            raise DateError(self.explain(error)) from None

    def explain(self, error: DateError) -> str:
        """Says why a moment cannot be read. For a text that is neither a date nor a name, it gives the nearest."""
        if not isinstance(error, UnknownMomentError):
            return str(error)
        name, ontology = error.name, self._config.ontology
        events = [one.name() for one in self._entities.similar(name) if one.is_a(EVENT, ontology)]
        titles = closest(name, {scene.title for scene in self.outline.scenes if scene.title})
        if near := " or ".join(f'"{one}"' for one in [*events, *titles][:3]):
            return f"{error}; did you mean {near}?"
        try:
            self.written.calendar.parse(name)
        except DateError as refusal:
            return str(refusal)
        return str(error)

    def stated(self, text: str) -> Date | None:
        """Reads a date or a moment that the author wrote outside a claim's window. None if it cannot be read."""
        if date := self._config.setting(self._setting_id).calendar.try_parse(text):
            return date
        try:
            known = self.solved.written.phrases.get(text)
            phrase = known if isinstance(known, Phrase) else self.phrase(text, as_stored=True)
        except DateError:
            return None
        return self.solved.dated(text, phrase._replace(moment=self._on_networks(phrase)))

    def _on_networks(self, phrase: Phrase) -> Moment:
        moment, solved = phrase.moment.on(self.network), self.solved
        for key in (one.entity for one in phrase.anchors):
            if key is not None and key not in self.chronology.entities:
                if key not in solved.lone:
                    life = partial(life_of, self._reader, self._config)
                    lone = Chronology(solved.written.calendar, lambda *_: None, life, (), (), [key])
                    solved.lone[key] = lone.network()
                moment = moment.on(solved.lone[key])
        return moment

    def date_of(self, scenes: Sequence[Scene]) -> Date:
        """Returns the period of a scene, or of a chapter's scenes."""
        return Date.of(self.outline.address(scenes), moment_of(scenes).on(self.network))

    def period(self, scene: Scene) -> Date:
        """Like `date_of`, but quicker, as it has no label."""
        return Date.of("", scene_moment(scene.index).on(self.network))

    def scenes_of(self, date: Date) -> list[Scene]:
        """Returns the scenes that a date is the address of. `after chapter 3` is that of none."""
        found = map(self.outline.at, date.moment.scenes if date.moment else ())
        return [scene for scene in found if scene]

    def entity(self, said: Said | None) -> Entity | None:
        """Returns the entity that a scene's key names, if this viewer knows just one by that name."""
        if said is None:
            return None
        named = self._cache.named
        if said.text not in named:
            found = self._entities.matching(said.text)
            found = [one for one in found if not found[1:] or self._entities.is_public(one, said.text)]
            named[said.text] = found[0] if len(found) == 1 else None
        return named[said.text]

    def with_moments_placed(self, entity: Entity) -> Entity:
        """Like `with_life_placed`, but only for an entity that begins or ends at a moment."""
        return self.with_life_placed(entity) if any(life.has_moment for life in entity.lives) else entity

    def with_named_life_placed(self, entity: Entity) -> Entity:
        """Like `with_life_placed`, but only for an entity that is in the network."""
        return self.with_life_placed(entity) if entity.key in self.chronology.entities else entity

    def with_life_placed(self, entity: Entity) -> Entity:
        """Returns an entity whose birth and death are the very instants that `death of X` and the like name."""
        if len(entity.lives) != 1:
            return entity
        (born, died), life = entity.lives[0], life_moment(entity.key).on(self.network)
        return entity._replace(lives=(Window(born and _at(born, life.first), died and _at(died, life.last)),))

    def age(self, entity: Entity, at: Date, assuming: bool = True) -> gaps.Range:
        """Returns someone's least and most age. Both are None if nothing is known of their birth."""
        ages = self.chronology.ages.get(entity.key, ())
        if not (ages or entity.born):
            return None, None
        born = _at(entity.born or UNKNOWN, life_moment(entity.key).first.on(self.network))
        left_out = {getattr(reason, "claim", 0) for conflict in self.network.conflicts for reason in conflict}
        stated = [
            (age.years, Date.of("", phrase.moment.on(self.network)))
            for age, phrase in ages
            if age.at.claim not in left_out and self._reader.visible([age.at.claim])
        ]
        if not (stated or entity.born):
            return None, None
        if not assuming:
            born, at = gaps.unassumed(born), gaps.unassumed(at)
            stated = [(years, gaps.unassumed(when)) for years, when in stated]
        return gaps.age_between(born, at, stated, self.solved.written.calendar)


def is_known(outline: Outline, anchor: Anchor) -> bool:
    """Whether an outline has the scenes of an anchor. A chapter is known if any scene of it is."""
    return not anchor.moment.scenes or any(map(outline.at, anchor.moment.scenes))


def _at(date: Date, instant: Limit) -> Date:
    moment = Moment(
        later_of(instant, date.first),
        earlier_of(instant, date.last),
        date.moment.scenes if date.moment else (),
    )
    return (
        Date.of(date.label, moment, date.approximate)
        if date.moment or date is UNKNOWN
        else date._replace(moment=moment)
    )
