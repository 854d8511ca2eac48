"""A spare record of what is secret, beside lore.db, so that a rebuilt store has something to compare with.

The journal has the holds. This covers a mishap that comes together with the store's loss, before any
ingest has seen it.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from pydantic import Field, ValidationError

from lore_engine.checks.changes import Changes
from lore_engine.ingest.config import guard_lines, hides_anything
from lore_engine.ingest.folder import stored_file_names
from lore_engine.ingest.holds.lost_names import LostName, keep_lost, read_lost, secret_names
from lore_engine.ingest.holds.register import HoldRegister, holds_in_force, releases
from lore_engine.model.hold import Hold
from lore_engine.model.spec import Spec
from lore_engine.store.files import ignored_folder, replace
from lore_engine.store.kept import kept_rows
from lore_engine.store.session import Session
from lore_engine.store.write.bindings import BindingWriter
from lore_engine.store.write.holds import Namings, Remembered, Trace
from lore_engine.store.write.revisions import Revisions
from lore_engine.view.snapshot import stored_config

SPARE_FILE = Path(".lore", "local", "secrets.json")


class SpareRecord(Spec):
    rules: dict[str, str] = Field(default_factory=dict)
    files: tuple[str, ...] = ()
    traces: tuple[Trace, ...] = ()
    names: tuple[LostName, ...] = ()
    derived: dict[int, str] = Field(default_factory=dict)
    """The audience of each claim that a tool derived from something secret, by its key."""
    holds: tuple[Hold, ...] = ()
    releases: tuple[str, ...] = ()


def recall(session: Session, root: Path, register: HoldRegister) -> SpareRecord:
    """Restores the spare record into a new store, and returns it. A store that is not new gets an empty one."""
    if session.is_shared or session.state().config is not None:
        return SpareRecord()
    try:
        record = SpareRecord.model_validate_json((root / SPARE_FILE).read_bytes())
    except (OSError, ValidationError):
        return SpareRecord()
    session.set_state(**{name: record.rules.get(name, "") for name in ("config", "calendars", "templates")})
    Remembered(session).put_traces(record.traces)
    keep_lost(session, record.names)
    register.known_releases = list(record.releases)
    register.held_at_first = {one.id: one for one in record.holds}
    return record


def keep_up(
    session: Session, root: Path, changes: Changes, is_due: bool = False, files: Iterable[str] | None = None
) -> None:
    """Writes the record again if it is due, or if the changes bear on a name."""
    if session.is_shared or not (is_due or changes.has_names):
        return
    state, config = session.state(), stored_config(session)
    audience_of = cache(BindingWriter(session).audience)
    lost = [one for one in read_lost(session) if not one.in_refused_file]
    names = [*map(_as_json, lost), *chain(*kept_rows(session, _secret_names, config).values())]
    record = SpareRecord(
        rules={"config": state.config or "", "calendars": state.calendars, "templates": state.templates},
        files=tuple(stored_file_names(session) if files is None else files),
        traces=tuple(Remembered(session).traces().values()),
        derived={
            key: audience_of(one).as_json() for key, one in Remembered(session).derived_secrets().items()
        },
        holds=tuple(holds_in_force(Revisions(session)).values()),
        releases=tuple(releases(Revisions(session))),
    )
    has_secrets = names or record.traces or record.derived or record.holds or guard_lines(state.templates)
    if not (has_secrets or hides_anything(state.config or "") or (root / SPARE_FILE).exists()):
        return
    with suppress(OSError):  # The store and the journal are whole without it.
        ignored_folder((root / SPARE_FILE).parent)
        rest = _as_json(record).removeprefix("{")
        replace(root / SPARE_FILE, f'{{"names":[{",".join(names)}],{rest}'.encode())


def _secret_names(session: Session, among: Collection[int] | None) -> Iterator[tuple[int, str]]:
    """Yields them as JSON, since to write them all out at each save would take longer than the rest of it."""
    entities = Namings(session).with_secrets() if among is None else among
    return ((key, _as_json(name)) for key, name in secret_names(session, stored_config(session), entities))


def _as_json(record: Spec) -> str:
    return record.model_dump_json(exclude_defaults=True)
