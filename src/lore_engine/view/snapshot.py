"""Opens views, and keeps what they work out for as long as the store stands still."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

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
from lore_engine.templates.catalog import configured
from lore_engine.time.date import Date
from lore_engine.view import access
from lore_engine.view.cache import SharedCache
from lore_engine.view.clearance import Clearance
from lore_engine.view.entity import Entity
from lore_engine.view.semantic import Model, SemanticSearch
from lore_engine.view.view import MOST_LASTING, View, ViewCache

UNREADABLE = "this world cannot be read just now; ask its author"

_MOST_OUTLOOKS = 64


def stored_config(session: Session) -> Config:
    state = session.state()
    return configured(state.config or "", state.nows, state.templates, state.calendars)


def view_within(
    session: Session, config: Config, setting_name: str | None, visibility: Visibility = EVERYTHING
) -> View:
    """A view from inside a write. It remembers what it reads, so it is good until the next change."""
    setting = config.setting(setting_name)
    return View(Reader(session, setting.id, visibility), config, setting, ViewCache())


class _Outlook(NamedTuple):
    """One viewer's part of one setting."""

    setting: Setting
    visibility: Visibility
    clearance: Clearance | None
    memory: ViewCache


@dataclass
class _Edition:
    generation: int
    config: Config
    templates_in_use: frozenset[str]
    lasting: SharedCache
    refusing: list[str]
    """The broken files because of which only the author is answered."""
    outlooks: SharedCache = field(default_factory=lambda: SharedCache(_MOST_OUTLOOKS))
    audiences: Mapping[int, Audience] | None = None


class Snapshot:
    """Every setting, at one moment of the store, for one viewer."""

    def __init__(self, session: Session, edition: _Edition, viewer: Viewer, model: Model) -> None:
        self._meaning = SemanticSearch(model, session, discreet=not viewer.is_author)
        self._session = session
        self._edition = edition
        self.viewer = viewer
        self.config = edition.config
        self.refusing = edition.refusing
        self.templates_in_use = edition.templates_in_use

    def view(self, setting_name: str | None = None) -> View:
        setting = self.config.setting(setting_name)
        if self.viewer.is_author:
            return self._whole(setting)
        try:
            return self._view((self.viewer, setting.id), lambda: self._viewers(setting))
        except (LoreError, TierError) as error:
            # The reason was found in the author's view, and may name what this viewer must not learn.
            raise ViewerError("this viewer is not in the world as it now stands; ask its author") from error

    def through(self, outer: View, character: Entity, at: Date | None) -> View:
        """What a character knows at a time (by default, now), of what this viewer may know."""
        if self.refusing:
            raise LoreError(f"no character is answered until this is fixed: {', '.join(self.refusing)}")
        at = at or outer.calendar.now
        if at and at.latest > outer.visibility.today:
            at = outer.calendar.now
        key = self.viewer, outer.setting.id, character.key, at
        return self._view(key, lambda: self._characters(outer, character, at))

    def character(self) -> tuple[View, Entity]:
        """The viewer's own character, as the author sees them, in the first setting that has one so named."""
        views = [self._whole(setting) for setting in self.config.settings.values()]
        name = self.viewer.character or ""
        home = next((view for view in views if view.entities.matching(name)), views[0])
        return home, access.named(home, name) or home.entities.resolve(name)

    def still_to_come(self, setting: Setting) -> Counter[str]:
        """Counts what only its date hides from this viewer. It is for the author's eyes, never the viewer's."""
        visibility = self.view(setting.id).visibility
        if not visibility.mode.timed:
            return Counter()
        if self.viewer.tier:
            in_the_end = self._tier_at(self._whole(setting), None).visibility(self.audiences())
        else:
            in_the_end = replace(visibility, mode=visibility.mode._replace(timed=False))
        return count_hidden(self._session, setting.id, visibility, in_the_end)

    @property
    def findings(self) -> Findings:
        return Findings(self._authors_only())

    @property
    def revisions(self) -> Revisions:
        return Revisions(self._authors_only())

    def with_beliefs(self, setting: Setting) -> View:
        self._authors_only()
        return self._view(("beliefs", setting.id), lambda: _Outlook(setting, WITH_BELIEFS, None, ViewCache()))

    def as_written(self, links: Collection[int]) -> dict[int, tuple[str, str]]:
        """The two references of each claim, which may be secret names."""
        return BindingWriter(self._authors_only()).as_written(links)

    def standing_view(self, found: access.CharacterAccess) -> View:
        """A view for one look, and not worth remembering."""
        return view_within(
            self._authors_only(), self.config, found.view.setting.id, found.visibility(self.audiences())
        )

    def audiences(self) -> Mapping[int, Audience]:
        if self._edition.audiences is None:
            self._edition.audiences = BindingWriter(self._session).audiences()
        return self._edition.audiences

    def _authors_only(self) -> Session:
        if not self.viewer.is_author:
            raise ViewerError("only the author may see this")
        return self._session

    def _whole(self, setting: Setting) -> View:
        return self._view(setting.id, lambda: _Outlook(setting, EVERYTHING, None, ViewCache()))

    def _view(self, key: Hashable, work_out: Callable[[], _Outlook]) -> View:
        setting, visibility, clearance, memory = self._edition.outlooks.get_or_compute(key, work_out)
        memory.lasting = self._edition.lasting
        reader = Reader(self._session, setting.id, visibility)
        return View(reader, self.config, setting, memory, clearance, self._meaning)

    def _viewers(self, setting: Setting) -> _Outlook:
        whole = self._whole(setting)
        if self.viewer.tier:
            return self._outlook(setting, self._tier_at(whole, setting.calendar.now))
        home, character = self.character()
        at = home.date(self.viewer.at) if self.viewer.at else home.calendar.now
        if home.setting.id != setting.id:
            return self._outlook(setting, access.of_tier(whole, None, setting.calendar.now))
        return self._characters(whole, character, at)

    def _tier_at(self, whole: View, at: Date | None) -> access.CharacterAccess:
        return access.of_tier(whole, self.config.tiers.named(self.viewer.tier or ""), at)

    def _characters(self, outer: View, character: Entity, at: Date | None) -> _Outlook:
        if at and character.born and at.certainly_before(character.born):
            raise BadValueError(f"{character.name()} does not exist yet in {at.label}; give a later time")
        return self._outlook(outer.setting.at(at), access.of_character(outer, character, at))

    def _outlook(self, setting: Setting, found: access.CharacterAccess) -> _Outlook:
        """No more than the view that it was worked out in can see."""
        outer = found.view
        clearance = found.clearance().narrowed(outer.clearance if outer.visibility.mode.restricted else None)
        return _Outlook(
            setting, found.visibility(self.audiences()).within(outer.visibility), clearance, ViewCache()
        )


class Views:
    def __init__(self, store: Store, embedder: Embedder) -> None:
        self._model = Model(embedder)
        self._store = store
        self._edition: _Edition | None = None
        self._lasting = SharedCache(MOST_LASTING)

    @contextmanager
    def snapshot(self, viewer: Viewer = AUTHOR) -> Iterator[Snapshot]:
        with self._snapshot(viewer) as snapshot:
            if snapshot.refusing and not viewer.is_author:
                raise LoreError(UNREADABLE)
            yield snapshot

    @contextmanager
    def _snapshot(self, viewer: Viewer) -> Iterator[Snapshot]:
        with self._store.reading() as session:
            generation, edition = session.generation(), self._edition
            if edition is None or edition.generation != generation:
                edition = self._edition = _Edition(
                    generation,
                    stored_config(session),
                    SourceWriter(session).templates_in_use(),
                    self._lasting,
                    DoubtRows(session).refusing(),
                )
            yield Snapshot(session, edition, viewer, self._model)

    def settled(self, viewer: Viewer) -> Viewer:
        """A viewer checked against the world, with its character as an id. Errors are for the author's eyes."""
        with self._snapshot(viewer) as snapshot:
            try:
                snapshot.view()
                if viewer.character is None:
                    return viewer
                home, character = snapshot.character()
                snapshot.view(home.setting.id)
            except ViewerError as error:
                raise ViewerError(f"cannot view as {viewer}: {error.__cause__}") from None
            return Viewer(character.id, home.date(viewer.at).label if viewer.at else None)
