"""Opens views, and keeps what they work out for as long as the store stands still."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from lore_engine.formats.config import read_config
from lore_engine.model.config import Config
from lore_engine.store.database import Store
from lore_engine.store.findings import Findings
from lore_engine.store.reader import Reader
from lore_engine.store.revisions import Revisions
from lore_engine.store.session import Session
from lore_engine.store.sight import EVERYTHING
from lore_engine.view.view import Memory, View


def stored_config(session: Session) -> Config:
    state = session.state()
    return read_config(state.config or "", state.nows)


def view_within(session: Session, config: Config, setting_name: str | None) -> View:
    """The author's view from inside a write. It remembers what it reads, so it is good until the next change."""
    setting = config.setting(setting_name)
    return View(Reader(session, setting.id, EVERYTHING), config, setting, Memory())


@dataclass
class _Edition:
    generation: int
    config: Config
    memories: dict[str, Memory] = field(default_factory=lambda: defaultdict(Memory))


class Snapshot:
    """Every setting, at one moment of the store."""

    def __init__(self, session: Session, edition: _Edition) -> None:
        self._session = session
        self._edition = edition
        self.config = edition.config
        self.findings = Findings(session)
        self.revisions = Revisions(session)

    def view(self, setting_name: str | None = None) -> View:
        setting = self.config.setting(setting_name)
        reader = Reader(self._session, setting.id, EVERYTHING)
        return View(reader, self.config, setting, self._edition.memories[setting.id])


class Views:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._edition: _Edition | None = None

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        with self._store.reading() as session:
            generation, edition = session.generation(), self._edition
            if edition is None or edition.generation != generation:
                edition = self._edition = _Edition(generation, stored_config(session))
            yield Snapshot(session, edition)
