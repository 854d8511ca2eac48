"""Opening views on a consistent snapshot of the store, and caching their work until the next write."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeVar

from lore_engine.inference.embedder import Embedder
from lore_engine.model.config import Config, Setting
from lore_engine.model.problem import BadValueError, LoreError, ViewerError
from lore_engine.model.secrecy import AUTHOR, Audience, TierError, Viewer
from lore_engine.store.database import Store
from lore_engine.store.read.reader import Reader
from lore_engine.store.scan.census import count_hidden
from lore_engine.store.session import Session
from lore_engine.store.visibility import EVERYTHING, WITH_BELIEFS, Visibility
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.doubts import DoubtRows
from lore_engine.store.write.findings import Findings
from lore_engine.store.write.revisions import Revisions
from lore_engine.store.write.sources import SourceWriter
from lore_engine.story.address import PIN
from lore_engine.templates.catalog import configured
from lore_engine.time.date import Date
from lore_engine.view.cache import SharedCache
from lore_engine.view.entity import Entity
from lore_engine.view.lasting import LastingIndexes
from lore_engine.view.search.semantic import EmbeddingModel, SemanticSearch
from lore_engine.view.secrecy import access
from lore_engine.view.secrecy.clearance import Clearance
from lore_engine.view.secrecy.clock import Clock
from lore_engine.view.story.pinning import fixed_time, unpinned, with_pins
from lore_engine.view.story.place import PlaceInStory
from lore_engine.view.view import View, ViewCache

T = TypeVar("T")

UNREADABLE = "this world cannot be read just now; ask its author"
GONE = "this viewer is not in the world as it now stands; ask its author"

_MOST_VIEWS = 64


def stored_config(session: Session) -> Config:
    state = session.state()
    return configured(state.config or "", state.nows, state.templates, state.calendars)


def view_within(
    session: Session, config: Config, setting_name: str | None, visibility: Visibility = EVERYTHING
) -> View:
    """Returns a view for use inside a write. It caches what it reads, so discard it at the next change."""
    setting = config.setting(setting_name)
    return View(Reader(session, setting.id, visibility), config, setting, ViewCache())


class ViewState(NamedTuple):
    """All that is needed to open one viewer's view of one setting again."""

    setting: Setting
    visibility: Visibility
    clearance: Clearance | None
    cache: ViewCache


@dataclass
class Generation:
    """What all snapshots share between one write and the next."""

    generation: int
    config: Config
    templates_in_use: frozenset[str]
    lasting: LastingIndexes
    refusing: list[str]
    """The broken files because of which only the author is answered."""
    states: SharedCache = field(default_factory=lambda: SharedCache(_MOST_VIEWS))
    audiences: Mapping[int, Audience] | None = None


class Snapshot:
    """One read transaction for one viewer, which opens their view of any setting."""

    def __init__(self, session: Session, shared: Generation, viewer: Viewer, model: EmbeddingModel) -> None:
        self._meaning = SemanticSearch(model, session, discreet=not viewer.is_author)
        self._model = model
        self._session = session
        self._shared = shared
        self.viewer = viewer
        self.config = shared.config
        self.refusing = shared.refusing
        self.templates_in_use = shared.templates_in_use

    def sorting_much(self) -> AbstractContextManager[None]:
        """Saves memory while the whole world is read in some order."""
        return self._session.sorting_much()

    def view(self, setting_name: str | None = None) -> View:
        setting = self.config.setting(setting_name)
        if self.viewer.is_author:
            return self._whole(setting)
        if self.viewer.is_reader:
            raise ViewerError("a reader is answered only from a copy of what has been told")
        try:
            return self._view((self.viewer, setting.id), lambda: self._viewer_state(setting))
        except (LoreError, TierError) as error:
            # The reason was found in the author's view, and may name what this viewer must not learn.
            raise ViewerError(GONE) from error

    def through(self, outer: View, character: Entity, at: Date | None) -> View:
        """Returns a character's view at a time (by default, now), limited to what this viewer may know."""
        if self.refusing:
            raise LoreError(f"no character is answered until this is fixed: {', '.join(self.refusing)}")
        at = at or outer.calendar.now
        now, mode = outer.calendar.now, outer.visibility.mode
        if at and now and mode.timed and not Clock(now, mode.lenient).has_passed(at):
            at = now
        key = self.viewer, outer.setting.id, character.key, at
        return self._view(key, lambda: self._character_state(outer, character, at))

    def character(self) -> tuple[View, Entity]:
        """Returns the author's view of the first setting that has the viewer's character, and that character."""
        views = [self._whole(setting) for setting in self.config.settings.values()]
        name = self.viewer.character or ""
        home = next((view for view in views if view.entities.matching(name)), views[0])
        return home, access.named(home, name) or home.entities.resolve(name)

    def still_to_come(self, setting: Setting) -> Counter[str]:
        """Counts what is hidden from this viewer only by its date. Show it to the author, never the viewer."""
        visibility = self.view(setting.id).visibility
        if not visibility.mode.timed:
            return Counter()
        if self.viewer.tier:
            in_the_end = self._state(setting, self._tier_at(self._whole(setting), None)).visibility
        else:
            in_the_end = replace(visibility, mode=visibility.mode._replace(timed=False))
        return count_hidden(self._session, setting.id, visibility, in_the_end)

    @property
    def session(self) -> Session:
        return self._authors_only()

    def unfiltered(self, name: str, build: Callable[[Session], T]) -> T:
        """Returns an index of the whole store, which all viewers share. No answer may hold any of it."""
        return self._whole(self.config.setting()).cached_index(name, lambda: build(self._session))

    def for_viewer(self, viewer: Viewer) -> "Snapshot":
        """Returns another viewer's snapshot of the same transaction."""
        return Snapshot(self._authors_only(), self._shared, viewer, self._model)

    @property
    def findings(self) -> Findings:
        return Findings(self._authors_only())

    @property
    def revisions(self) -> Revisions:
        return Revisions(self._authors_only())

    def with_beliefs(self, setting: Setting) -> View:
        self._authors_only()
        return self._view(
            ("beliefs", setting.id), lambda: ViewState(setting, WITH_BELIEFS, None, ViewCache())
        )

    def as_written(self, links: Collection[int]) -> dict[int, tuple[str, str]]:
        """Returns each claim's subject and object as written. They may be secret names."""
        return BindingWriter(self._authors_only()).as_written(links)

    def uncached_view(self, found: access.CharacterAccess) -> View:
        """Returns the view that some access gives, for a single use."""
        return self.opened(self.state_of(found))

    def state_of(self, found: access.CharacterAccess) -> ViewState:
        """Returns what some access gives, which may be cached until the next write."""
        return self._state(self.config.setting(found.view.setting.id), found)

    def opened(self, state: ViewState) -> View:
        setting, visibility, _, cache = state
        return View(Reader(self._authors_only(), setting.id, visibility), self.config, setting, cache)

    def within(self, session: Session) -> "Snapshot":
        """Returns the author's snapshot of a write that is under way. Discard it at the next change."""
        self._authors_only()
        lasting, states = LastingIndexes(), SharedCache(_MOST_VIEWS)
        fresh = replace(self._shared, lasting=lasting, states=states, audiences=None)
        return Snapshot(session, fresh, self.viewer, self._model)

    def audiences(self) -> Mapping[int, Audience]:
        if self._shared.audiences is None:
            self._shared.audiences = BindingWriter(self._session).audiences()
        return self._shared.audiences

    def unpinned(self, text: str) -> str:
        """Returns a recorded moment of any setting with today's addresses."""
        self._authors_only()
        settings = self.config.settings.values() if PIN.search(text) else ()
        return unpinned(map(self._whole, settings), text)

    def _authors_only(self) -> Session:
        if not self.viewer.is_author:
            raise ViewerError("only the author may see this")
        return self._session

    def _whole(self, setting: Setting) -> View:
        return self._view(setting.id, lambda: ViewState(setting, EVERYTHING, None, ViewCache()))

    def _view(self, key: Hashable, compute: Callable[[], ViewState]) -> View:
        setting, visibility, clearance, cache = self._shared.states.get_or_compute(key, compute)
        cache.lasting = cache.placed.lasting = self._shared.lasting
        reader = Reader(self._session, setting.id, visibility)
        return View(reader, self.config, setting, cache, clearance, self._meaning)

    def _viewer_state(self, setting: Setting) -> ViewState:
        whole = self._whole(setting)
        if self.viewer.tier:
            return self._state(setting, self._tier_at(whole, whole.calendar.now))
        home, character = self.character()
        at = home.date(self.viewer.at) if self.viewer.at else home.calendar.now
        if home.setting.id != setting.id:
            return self._state(setting, access.of_tier(whole, None, whole.calendar.now))
        return self._character_state(whole, character, at)

    def _tier_at(self, whole: View, at: Date | None) -> access.CharacterAccess:
        return access.of_tier(whole, self.config.tiers.named(self.viewer.tier or ""), at)

    def _character_state(self, outer: View, character: Entity, at: Date | None) -> ViewState:
        if at and not character.is_born_by(at):
            raise BadValueError(f"{character.name()} does not exist yet in {at.label}; give a later time")
        return self._state(outer.setting.at(at), access.of_character(outer, character, at))

    def _state(self, setting: Setting, found: access.CharacterAccess) -> ViewState:
        """The result sees no more than the view in which the access was computed."""
        outer = found.view
        clearance = found.clearance().narrowed(outer.clearance if outer.visibility.mode.restricted else None)
        visibility, cache, at = found.visibility(self.audiences()), ViewCache(), found.clock.at
        if outer.story.exists or (at and at.moment):
            place = PlaceInStory(found, visibility, self.audiences())
            visibility, cache.story.solved = place.visibility(), place.solved
            cache.story.attended = place.attended()
            if found.character and at and at.moment:
                setting = setting.at(place.clock.at)
        return ViewState(setting, visibility.within(outer.visibility), clearance, cache)


class Views:
    """Opens snapshots of one store, and holds the caches that they share."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._model = EmbeddingModel(embedder)
        self._store = store
        self._shared: Generation | None = None
        self._lasting = LastingIndexes()

    @contextmanager
    def snapshot(self, viewer: Viewer = AUTHOR) -> Iterator[Snapshot]:
        with self._snapshot(viewer) as snapshot:
            if snapshot.refusing and not viewer.is_author:
                raise LoreError(UNREADABLE)
            yield snapshot

    @contextmanager
    def _snapshot(self, viewer: Viewer) -> Iterator[Snapshot]:
        with self._store.reading() as session:
            generation, shared = session.generation(), self._shared
            if shared is None or shared.generation != generation:
                shared = self._shared = Generation(
                    generation,
                    stored_config(session),
                    SourceWriter(session).templates_in_use(),
                    self._lasting,
                    DoubtRows(session).refusing(),
                )
            yield Snapshot(session, shared, viewer, self._model)

    def within(self, session: Session) -> Snapshot:
        """Returns the author's snapshot of a write that is under way. Discard it at the next change."""
        shared = Generation(0, stored_config(session), frozenset(), LastingIndexes(), [])
        return Snapshot(session, shared, AUTHOR, self._model)

    def settled(self, viewer: Viewer, pinned: bool = False) -> Viewer:
        """Validates a viewer, and returns it with its character as an id. Only the author may see the errors.

        The time of a `pinned` one follows its scene when chapters are renumbered.
        """
        with self._snapshot(viewer) as snapshot:
            try:
                snapshot.view()
                if viewer.character is None:
                    return viewer
                home, character = snapshot.character()
                snapshot.view(home.setting.id)
            except ViewerError as error:
                raise ViewerError(f"cannot view as {viewer}: {error.__cause__}") from None
            at = home.date(fixed_time(home, viewer.at)).label if viewer.at else None
            return Viewer(character.id, with_pins(home, at) if at and pinned else at)
