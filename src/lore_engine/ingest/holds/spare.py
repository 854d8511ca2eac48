"""A spare record of what is secret, beside lore.db, so that a rebuilt store has something to compare with.

The journal has the holds. This covers a mishap that comes together with the store's loss, before any
ingest has seen it.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from itertools import chain
from pathlib import Path

from pydantic import Field, ValidationError

from lore_engine.checks.changes import Changes
from lore_engine.ingest.config import guard_lines, hides_anything
from lore_engine.ingest.folder import stored_files
from lore_engine.ingest.holds.lost_names import LostName, keep_lost, read_lost, secret_names
from lore_engine.ingest.holds.register import HoldRegister, holds_in_force, releases
from lore_engine.ingest.kept import kept_index
from lore_engine.model.config import Config
from lore_engine.model.hold import Hold
from lore_engine.model.spec import Spec
from lore_engine.store.files import ignored_folder, replace
from lore_engine.store.rows import Kind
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


class _SecretNames:
    """What would be lost of each entity that is secret, or has a secret name."""

    def __init__(self, session: Session, config: Config) -> None:
        self._config = config
        self.by_entity: dict[int, list[LostName]] = {}
        self.follow(session, Namings(session).with_secrets())

    def follow(self, session: Session, entities: Collection[int]) -> None:
        for entity in entities:
            self.by_entity.pop(entity, None)
        for entity, name in secret_names(session, self._config, entities):
            self.by_entity.setdefault(entity, []).append(name)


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
    renames = changes.sweeping or any(
        touch.kind == Kind.IDENTITY for touch in chain(*changes.by_setting.values())
    )
    if session.is_shared or not (is_due or renames):
        return
    state, config = session.state(), stored_config(session)
    audience_of = cache(BindingWriter(session).audience)
    lost = [one for one in read_lost(session) if not one.in_refused_file]
    named = kept_index(session, config, _SecretNames, lambda: _SecretNames(session, config)).by_entity
    record = SpareRecord(
        rules={"config": state.config or "", "calendars": state.calendars, "templates": state.templates},
        files=tuple(sorted(stored_files(session) if files is None else files)),
        traces=tuple(Remembered(session).traces().values()),
        names=(*lost, *chain(*named.values())),
        derived={
            key: audience_of(one).as_json() for key, one in Remembered(session).derived_secrets().items()
        },
        holds=tuple(holds_in_force(Revisions(session)).values()),
        releases=tuple(releases(Revisions(session))),
    )
    has_secrets = (
        record.names or record.traces or record.derived or record.holds or guard_lines(state.templates)
    )
    if not (has_secrets or hides_anything(state.config or "") or (root / SPARE_FILE).exists()):
        return
    with suppress(OSError):  # The store and the journal are whole without it.
        ignored_folder((root / SPARE_FILE).parent)
        replace(root / SPARE_FILE, record.model_dump_json(exclude_defaults=True).encode())
