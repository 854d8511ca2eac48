"""Makes a backup, even while servers are writing."""

from pathlib import Path

from lore_engine.export.archive import Manifest, is_backup, is_untouched_backup, write_archive
from lore_engine.export.destination import check_file
from lore_engine.export.replacement import is_empty_file
from lore_engine.ingest.disk import is_clutter, is_same, offloaded_by, why_out_of_reach
from lore_engine.ingest.folder import TOKENS_REQUIRED, Folder, name_within, path_of, require_folder, resolved
from lore_engine.ingest.loader import Loader
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER
from lore_engine.model.problem import BadValueError
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.blobs import BLOB_FOLDER
from lore_engine.store.session import Session
from lore_engine.store.write.tokens import TokenRows
from lore_engine.view.snapshot import stored_config
from lore_engine.writes.journal.file import JournalFile
from lore_engine.writes.journal.shared import journal_of
from lore_engine.writes.writer import Writer


def back_up(writer: Writer, root: Path, out: Path) -> Manifest:
    target = resolved(out)
    if target.is_dir():
        raise BadValueError(f"{out} is a folder; give the name of a file, such as {out / 'backup.zip'}")
    if target.exists() and not (is_empty_file(target) or is_untouched_backup(target)):
        raise BadValueError(
            f"{out} exists, and is not a backup as `lore backup` wrote it, so it is not overwritten; "
            "choose another name"
        )
    # The engine writes only the journal and the tokens, so the lock need not wait for the other files.
    with writer.locked() as session:
        require_folder(session, root)
        if not is_backup(target):
            check_file(root, stored_config(session), target)
        files, tokens = world_files(session, root), TokenRows(session).all()
    return write_archive(target, files, tokens)


def world_files(session: Session, root: Path) -> dict[str, Path | bytes]:
    """A world's files by name, with pictures. Leaves out hidden and ignored files, and other backups."""
    config = stored_config(session)
    # A registered picture whose file has gone lives only among the blobs.
    found = (path for folder in (TEMPLATE_FOLDER, BLOB_FOLDER) for path in (root / folder).rglob("*"))
    unlisted = (path.with_name(offloaded_by(path.name) or path.name) for path in found)
    names = {CONFIG_FILE, TOKENS_REQUIRED, *config.calendar_files}
    listed = (path_of(root, name) for name in Folder(root, config).files())
    names.update(path.relative_to(root).as_posix() for path in listed)
    by_case = {name.casefold(): root / name for name in names}
    for path in unlisted:
        name = path.relative_to(root).as_posix()
        # Where the disk ignores case, `templates` may be a vault's `Templates`, whose notes are listed already.
        is_listed = name.casefold() in by_case and is_same(path, by_case[name.casefold()])
        is_wanted = not (is_listed or path.name.startswith(".") or is_clutter(path.name))
        if is_wanted and (path.is_file() or why_out_of_reach(path)) and name_within(root, path):
            names.add(name)
    for name in sorted(names):
        if why := why_out_of_reach(root / name):
            raise BadValueError(f"{name} could not be saved, so nothing was done: {why}")
    files: dict[str, Path | bytes] = {
        name: root / name for name in names if (root / name).is_file() and not is_backup(root / name)
    }
    files |= {copy.name: root / copy.name for copy in JournalFile(root).copies()}
    if text := journal_of(root, Loader(session)).whole_text():
        files[JOURNAL_FILE] = text.encode(errors="surrogateescape")
    return files
