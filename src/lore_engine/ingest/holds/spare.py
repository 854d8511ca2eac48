"""A spare record of what is secret, beside lore.db, so that a rebuilt store has something to compare with.

The journal has the holds. This covers a mishap that comes together with the store's loss, before any
ingest has seen it.
"""

from contextlib import suppress
from itertools import chain
from pathlib import Path

from pydantic import ValidationError

from lore_engine.checks.changes import Changes
from lore_engine.ingest.holds.lost_names import LostName, keep_lost, read_lost, secret_names
from lore_engine.ingest.holds.register import Register, releases
from lore_engine.ingest.stored_files import stored_files
from lore_engine.model.spec import Spec
from lore_engine.store import durable
from lore_engine.store.holds import Namings, Remembered, Trace
from lore_engine.store.revisions import Revisions
from lore_engine.store.rows import Kind
from lore_engine.store.session import Session
from lore_engine.view.views import stored_config

SPARE_FILE = Path(".lore", "local", "secrets.json")


class _Record(Spec):
    rules: dict[str, str]
    files: list[str]
    traces: list[Trace]
    names: list[LostName]
    releases: list[str]


def recall(session: Session, root: Path, register: Register) -> list[str]:
    """Gives a new store what the last one knew of secrets. Returns the files that it had read."""
    if session.is_shared or session.state().config is not None:
        return []
    try:
        record = _Record.model_validate_json((root / SPARE_FILE).read_bytes())
    except (OSError, ValidationError):
        return []
    session.set_state(**{name: record.rules.get(name, "") for name in ("config", "calendars", "templates")})
    Remembered(session).put_traces(record.traces)
    keep_lost(session, record.names)
    register.known_releases = record.releases
    return record.files


def keep_up(session: Session, root: Path, changes: Changes, is_due: bool = False) -> None:
    """Writes the record again if it is due, or if the changes bear on a name."""
    renames = changes.sweeping or any(
        touch.kind == Kind.IDENTITY for touch in chain(*changes.by_setting.values())
    )
    if session.is_shared or not (is_due or renames):
        return
    state, config = session.state(), stored_config(session)
    lost = [one for one in read_lost(session) if not one.in_refused_file]
    text = _Record(
        rules={"config": state.config or "", "calendars": state.calendars, "templates": state.templates},
        files=sorted(stored_files(session)),
        traces=list(Remembered(session).traces().values()),
        names=[*lost, *secret_names(session, config, Namings(session).with_secrets())],
        releases=releases(Revisions(session)),
    ).model_dump_json(exclude_defaults=True)
    with suppress(OSError):  # The store and the journal are whole without it.
        (root / SPARE_FILE).parent.mkdir(parents=True, exist_ok=True)
        (root / SPARE_FILE).with_name(".gitignore").write_bytes(b"*\n")
        durable.replace(root / SPARE_FILE, text.encode())
