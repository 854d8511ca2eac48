"""Transactions on PostgreSQL: one writer at a time, and readers on a replica while it keeps up."""

import logging
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

import psycopg

from lore_engine.model.problem import StoreError
from lore_engine.store.database import Store
from lore_engine.store.postgres.pool import Address, Pool
from lore_engine.store.postgres.session import PostgresSession
from lore_engine.store.schema import metadata
from lore_engine.store.session import Session
from lore_engine.store.versions import bring_up_to_date, is_current, refuse_if_newer
from lore_engine.store.write.touched import next_generation

log = logging.getLogger("lore")

READERS, WRITERS = 8, 2
_RETRY_SECONDS = 10

_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
# A writer takes no snapshot, which would date from before its wait. With the lock, it needs none.
_WRITE = "BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock(hashtext('lore ' || current_schema()))"
# Vectors and grants change without raising the generation.
_PROGRESS = (
    "SELECT generation, written, (SELECT max(id) FROM vectors), (SELECT sum(renewed) FROM grants) FROM state"
)
_IN_DOUBT = (
    "PostgreSQL went away while this was being saved, so it was saved either whole or not at all. "
    "Look before you repeat it"
)

for _index in (index for table in metadata.tables.values() for index in table.indexes):
    _index.dialect_options["postgresql"]["where"] = _index.dialect_options["sqlite"]["where"]


class PostgresStore(Store):
    """A store in a PostgreSQL database, with an optional read replica."""

    def __init__(self, primary: Address, replica: Address | None = None) -> None:
        # Writers wait their turn, and must not take up the readers' connections meanwhile.
        self._readers, self._writers = Pool(primary, READERS), Pool(primary, WRITERS)
        self._replica = Pool(replica, READERS) if replica else None
        self._retry_replica_at = 0.0
        self._name = primary.variable
        try:
            with self._snapshot(self._readers) as session:
                current = is_current(session)
            if not current:
                with self._committing() as session:
                    bring_up_to_date(session, self._name)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with ExitStack() as stack:
            yield self._on_replica(stack) or stack.enter_context(self._snapshot(self._readers))

    @contextmanager
    def _writing(self, journalled: bool) -> Iterator[Session]:
        with self.caching() as session:
            began, session.has_written = time.time(), False
            # Before the first ingest, there is nothing to read.
            session.may_drop_indexes = not journalled and session.state().config is None
            yield session
            if session.has_written:
                next_generation(session)
                session.query("UPDATE state SET written = $1", began)

    @contextmanager
    def dry_run(self) -> Iterator[Session]:
        with self._writers.session(_WRITE) as session:
            session.may_drop_indexes = False
            yield session

    @contextmanager
    def caching(self) -> Iterator[PostgresSession]:
        with self._committing() as session:
            # Another server may have been upgraded since this one began.
            refuse_if_newer(session, self._name)
            yield session

    @contextmanager
    def _committing(self) -> Iterator[PostgresSession]:
        with self._writers.session(_WRITE) as session:
            yield session
            session.flush()
            try:
                session.driver.commit()
            except psycopg.OperationalError:
                raise StoreError(_IN_DOUBT) from None

    def last_written(self) -> float:
        with self._snapshot(self._readers) as session:
            return float(session.query("SELECT written FROM state")[0][0])

    def close(self) -> None:
        for pool in filter(None, (self._readers, self._writers, self._replica)):
            pool.close()

    @contextmanager
    def _snapshot(self, pool: Pool) -> Iterator[PostgresSession]:
        with pool.session(_READ) as session:
            try:
                yield session
            finally:
                # Not a rollback, after which psycopg would prepare every statement again.
                with suppress(psycopg.OperationalError):
                    session.driver.commit()

    def _on_replica(self, stack: ExitStack) -> PostgresSession | None:
        """Returns a snapshot on the replica if that has caught up, so that no answer or token is ever stale."""
        if self._replica is None or time.monotonic() < self._retry_replica_at:
            return None
        with self._snapshot(self._readers) as primary:
            wanted = primary.query(_PROGRESS)
        try:
            with ExitStack() as attempt:
                session = attempt.enter_context(self._snapshot(self._replica))
                if session.query(_PROGRESS) == wanted:
                    stack.push(attempt.pop_all())
                    return session
        except (psycopg.errors.UndefinedTable, psycopg.errors.UndefinedColumn):
            pass  # The new store has not reached it yet.
        except StoreError as error:
            log.warning("reading from the primary for now. %s", error)
            self._retry_replica_at = time.monotonic() + _RETRY_SECONDS
        return None
