"""Opens a reader's snapshots on their copy, and anyone else's on the store."""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from lore_engine.inference.embedder import Embedder
from lore_engine.model.config import Setting
from lore_engine.model.problem import BadValueError, LoreError, ViewerError
from lore_engine.model.secrecy import AUTHOR, Viewer
from lore_engine.reader.copy import Copy, contents_at
from lore_engine.reader.places import Place, Readership, place_of, telling_for
from lore_engine.store.database import Store, without_collection
from lore_engine.store.session import Session
from lore_engine.store.visibility import Visibility, VisibilityMode
from lore_engine.time.date import END
from lore_engine.view.cache import SharedCache
from lore_engine.view.search.semantic import EmbeddingModel, SemanticSearch
from lore_engine.view.snapshot import GONE, UNREADABLE, Snapshot, Views, ViewState
from lore_engine.view.story.story import StoryCache
from lore_engine.view.view import View, ViewCache

_MOST_COPIES = 8
"""Cap: Readers' copies of the store that a server keeps. The first call at any other place is slower."""


class _Kept(NamedTuple):
    """A copy, and what leads from it back to one generation of the store."""

    generation: int
    copy: Copy
    scenes: list[int]
    """The index that each of its scenes has in the world."""
    unmarked: Counter[str]


class ReaderSnapshot(Snapshot):
    """A snapshot of a copy. The reader may read all of it, though as any viewer they get no sources."""

    def __init__(
        self, session: Session, kept: _Kept, viewer: Viewer, model: EmbeddingModel, world: Session
    ) -> None:
        super().__init__(session, kept.copy.shared, viewer, model)
        self._meaning = SemanticSearch(model, world, discreet=True)
        self._contents = kept.copy.contents
        self.sourced = kept.copy.contents.sourced
        self._unmarked = kept.unmarked
        # The place as the author gave it may hold a later book's title, or a pin.
        self.viewer = replace(viewer, upto=self._contents.place, stops=())

    def view(self, setting_name: str | None = None) -> View:
        setting = self.config.setting(setting_name)
        return self._view(setting.id, lambda: self._reader_state(setting))

    def still_to_come(self, setting: Setting) -> Counter[str]:
        return Counter()

    def left_out(self) -> Iterator[str]:
        """Yields a line on how much is left out for want of a `told`. Show it to the author, never the viewer."""
        if self._unmarked:
            tally = ", ".join(f"{kind}: {count:,}" for kind, count in sorted(self._unmarked.items()))
            yield f"Left out, as no scene tells it ({tally}). To let a reader have something, give it a `told`."

    def _reader_state(self, setting: Setting) -> ViewState:
        mode = VisibilityMode(restricted=True, beliefs=True, tierless=self.config.ontology.characters)
        visibility = Visibility(mode, dict.fromkeys(self.audiences(), END))
        cache = ViewCache(story=StoryCache(attended=self._contents.attended))
        return ViewState(setting, visibility, self._contents.clearances[setting.id], cache)


class ReaderViews(Views):
    """Views that serve readers too. The last few copies are kept."""

    def __init__(self, store: Store, embedder: Embedder) -> None:
        super().__init__(store, embedder)
        self._copies = SharedCache(_MOST_COPIES)
        self._copying = threading.Lock()

    @contextmanager
    def snapshot(self, viewer: Viewer = AUTHOR) -> Iterator[Snapshot]:
        with super().snapshot(AUTHOR if viewer.is_reader else viewer) as snapshot:
            if not viewer.is_reader:
                yield snapshot
                return
            if snapshot.refusing:
                raise LoreError(UNREADABLE)
            with self._opened(snapshot, viewer, self._place(snapshot, viewer)) as (readers, _):
                yield readers

    def settled(self, viewer: Viewer, pinned: bool = False) -> Viewer:
        """Validates a reader's place too."""
        if viewer.upto is None:
            return super().settled(viewer, pinned)
        in_the_world = replace(viewer, upto=None)
        in_the_world = in_the_world if in_the_world.is_author else super().settled(in_the_world, pinned)
        with super().snapshot() as authors:
            try:
                place = place_of(authors, viewer.upto)
            except BadValueError as error:
                raise ViewerError(f"cannot view as {viewer}: {error}") from None
            outline = authors.view(place.setting).story.outline
            return replace(in_the_world, upto=outline.pinned(viewer.upto) if pinned else viewer.upto)

    @contextmanager
    def at_place(self, authors: Snapshot, viewer: Viewer, place: Place) -> Iterator[ReaderSnapshot]:
        """Opens the snapshot of one whom the author lets read up to a place, in the author's own transaction."""
        if authors.refusing:
            raise LoreError(UNREADABLE)
        with self._opened(authors, replace(viewer, upto="a place"), place) as (readers, _):
            yield readers

    def _place(self, authors: Snapshot, viewer: Viewer) -> Place:
        """Returns where a reader stands. Each stop is looked for only among the scenes that they already have."""
        stops = list(viewer.stops)
        if viewer.upto is None:
            place = place_of(authors.for_viewer(Readership.of(viewer).viewer), stops.pop(0))
        else:
            try:
                place = place_of(authors, viewer.upto)
            except BadValueError as error:  # It lists scenes that this reader may not know of.
                raise ViewerError(GONE) from error
        for stop in stops:
            with self._opened(authors, viewer, place) as (readers, kept):
                place = place._replace(scene=kept.scenes[place_of(readers, stop).scene])
        return place

    @contextmanager
    def _opened(
        self, authors: Snapshot, viewer: Viewer, place: Place
    ) -> Iterator[tuple[ReaderSnapshot, _Kept]]:
        kept = self._kept(authors, Readership.of(viewer), place)
        with kept.copy.store.session() as session:
            yield ReaderSnapshot(session, kept, viewer, self._model, authors.session), kept

    def _last(self, key: tuple[Readership, Place]) -> _Kept | None:
        kept: _Kept | None = self._copies.get(key, None)
        return kept

    def _kept(self, authors: Snapshot, readership: Readership, place: Place) -> _Kept:
        key, generation = (readership, place), authors.session.generation()
        if (kept := self._last(key)) and kept.generation == generation:
            return kept
        # A crowd that comes after a write makes one copy between them.
        with self._copying, without_collection():
            if (kept := self._last(key)) and kept.generation == generation:
                return kept
            telling = telling_for(authors, readership, place.setting, place.campaign)
            contents, scenes = contents_at(
                authors.for_viewer(readership.viewer), authors.session, telling, place.scene
            )
            copy = kept.copy if kept and kept.copy.contents == contents else Copy(contents)
            renewed = _Kept(generation, copy, scenes, +telling.unmarked)
            self._copies.put(key, renewed)
            return renewed
