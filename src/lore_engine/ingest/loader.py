"""Loads and removes sources within one transaction."""

from collections.abc import Iterator
from contextlib import contextmanager

from lore_engine.checks.changes import Changes
from lore_engine.checks.run import FindingChanges, recheck
from lore_engine.ingest.claim_writer import Counts
from lore_engine.ingest.derived import Derived
from lore_engine.ingest.pieces import PiecedFile
from lore_engine.ingest.secrecy.spread import restrict
from lore_engine.ingest.source import Load, Source
from lore_engine.model.claim import Batch
from lore_engine.model.problem import Problems
from lore_engine.model.revision import REVISION_PREFIX
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session
from lore_engine.store.write.sources import SourceWriter
from lore_engine.view.snapshot import stored_config


class Loader:
    """Writes sources' claims and counts them. Call `finish` to spread secrecy and run the rules."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.state = session.state()
        """The store's state when the loader was made."""
        self.config = stored_config(session)
        self.sources = SourceWriter(session)
        self.counts = Counts()
        self.changes = Changes()

    def outdates(self, stored: SourceRow) -> bool:
        """Whether a source was read under another calendar, ontology, template or `now`."""
        return stored.basis != self.config.basis(stored.relative, stored.templates)

    def replaces(self, source: Source, stored: SourceRow) -> bool:
        """Whether loading a source makes all its claims afresh."""
        return source.replaces(stored, self.config)

    def is_current(self, source: Source, stored: SourceRow | None) -> bool:
        return stored is not None and stored.digest == source.digest and not self.outdates(stored)

    def load(self, source: Source, batch: Batch, pieced: PiecedFile | None = None) -> None:
        """Stores a source's claims. Raises `BadSourceError` on an error, so a caller that goes on needs a savepoint."""
        derived = Derived(self.session, self.config, self.changes)
        self.counts += Load(self.session, self.config, derived, source, batch).run(pieced)
        if not source.name.startswith(REVISION_PREFIX):
            self.changes.files.add(source.name)

    def remove(self, name: str) -> None:
        source = Source(name, "")
        if self.sources.get(source.key):
            self.load(source, Batch((), Problems(name)))
            self.sources.drop(source.key)

    def finish(self) -> FindingChanges:
        """Spreads secrecy and runs the rules, for all that has changed since the loader was made."""
        restrict(self.session, self.config, self.changes)
        return recheck(self.session, self.config, self.changes)

    @contextmanager
    def deriving(self) -> Iterator[Derived]:
        derived = Derived(self.session, self.config, self.changes)
        yield derived
        derived.settle()
