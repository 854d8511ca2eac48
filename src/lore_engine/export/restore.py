"""Restores a backup under the store's lock, so that servers see either the old world or the new."""

import hashlib
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from lore_engine.export.archive import Manifest, digest, is_backup, write_archive
from lore_engine.export.backup import world_files
from lore_engine.formats.registry import may_be_source
from lore_engine.ingest.disk import names_in
from lore_engine.ingest.folder import composed, name_within
from lore_engine.ingest.report import Report
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.problem import BadValueError
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.database import STORE_FILE
from lore_engine.store.files import ignored_folder, move
from lore_engine.store.session import Session
from lore_engine.store.write.tokens import TokenRows
from lore_engine.view.snapshot import stored_config
from lore_engine.writes.tokens import require_tokens
from lore_engine.writes.writer import Writer

KEPT_FOLDER = ".lore-replaced"
_MOST_NAMED = 5


class Restored(NamedTuple):
    """The outcome of a restore."""

    report: Report
    kept: Path | None  # A backup of the world that was replaced.


def check_folder(root: Path, manifest: Manifest) -> None:
    """Refuses a folder that is neither a world nor empty: its notes would pass for sources to replace."""
    if (root / CONFIG_FILE).exists() or (root / STORE_FILE).exists():
        return
    expected = {name.partition("/")[0] for name in manifest.files}
    for path in map(root.joinpath, names_in(root)):
        if not (path.name.startswith(".") or path.name in expected or is_backup(path)):
            raise BadValueError(
                f"{root} is neither a world nor empty (it holds {path.name}); name a new folder with --world"
            )


def restore(writer: Writer, root: Path, unpacked: Path, manifest: Manifest, replace: bool) -> Restored:
    for name in manifest.files:
        blocked = (root / name).is_dir() or any((root / folder).is_file() for folder in Path(name).parents)
        if blocked or name_within(root, Path(name)) is None:
            raise BadValueError(
                f"{root / name} cannot be written, for a link, file or folder in its way; move that"
            )
    with writer.locked() as session:
        present = world_files(session, root)
        present = {name: root / name for name in manifest.files if (root / name).is_file()} | present
        lost = _files_at_risk(root, stored_config(session), present, manifest)
        if lost and not replace:
            named = ", ".join(lost[:_MOST_NAMED]) + (", ..." if len(lost) > _MOST_NAMED else "")
            raise BadValueError(
                f"the world in {root} differs from this backup ({named}); restore into a new folder with --world, "
                "or add --replace, which first saves the world as it is now",
                differing=lost,
            )
        kept = _keep(session, root, present) if lost else None
        for name in lost:
            if name not in manifest.files:
                (root / name).unlink(missing_ok=True)
        for name in manifest.files:
            # What was compared is the whole journal, of which the file may hold less than the store.
            if name in lost or name == JOURNAL_FILE or not (root / name).exists():
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                move(unpacked / name, root / name)
        _merge_tokens(TokenRows(session), manifest)
        if manifest.tokens:
            require_tokens(root)
        return Restored(writer.rebuild(session), kept)


def _files_at_risk(
    root: Path, config: Config, present: Mapping[str, Path | bytes], manifest: Manifest
) -> list[str]:
    """The files that the backup would overwrite, and the sources that it lacks. Other files may stay."""
    changed = [
        name for name in present.keys() & manifest.files if _hash(present[name]) != manifest.files[name]
    ]
    added = [
        name for name in present.keys() - manifest.files if may_be_source(root / name, composed(name), config)
    ]
    return sorted(changed + added)


def _hash(content: Path | bytes) -> str:
    return hashlib.sha256(content).hexdigest() if isinstance(content, bytes) else digest(content)


def _keep(session: Session, root: Path, present: Mapping[str, Path | bytes]) -> Path:
    kept = ignored_folder(root / KEPT_FOLDER) / f"{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.zip"
    write_archive(kept, present, TokenRows(session).all())
    return kept


def _merge_tokens(rows: TokenRows, manifest: Manifest) -> None:
    """Adds the backup's tokens. Newer ones stay, or a server might be left open; so do revocations."""
    for token in manifest.tokens:
        if rows.get(token.id) is None:
            rows.add(token)
        elif token.revoked:
            rows.revoke(token.id)
