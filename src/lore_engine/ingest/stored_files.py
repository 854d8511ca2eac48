"""The files that the store has read, and which of them have changed since.

Whether a folder is the one that a shared store is filled from. Any other would read as all its files deleted.
"""

import os
import socket
from pathlib import Path

from lore_engine.ingest.folder import Folder, Listing, path_of
from lore_engine.ingest.source import digest
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.hold import HELD_SOURCE
from lore_engine.model.problem import LoreError
from lore_engine.model.revision import REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session
from lore_engine.store.write.sources import SourceWriter


def stored_files(session: Session) -> dict[str, SourceRow]:
    return {
        name: row
        for name, row in SourceWriter(session).all().items()
        if name not in (CONFIG_FILE, HELD_SOURCE) and not name.startswith((UPLOAD_PREFIX, REVISION_PREFIX))
    }


def changed_files(root: Path, config: Config, stored: dict[str, SourceRow], since: float) -> list[str]:
    """Sources that differ from their files, and files newer than `since` that may be sources."""
    listing = Listing(Folder(root, config), config)
    paths = {name: path for name in listing.formats if (path := path_of(root, name)).is_file()}

    def has_changed(name: str) -> bool:
        if name in stored:
            return digest(listing.peek(name)) != content_digest(stored[name])
        return paths[name].stat().st_mtime >= since and listing.formats[name].fits(paths[name])

    return sorted({*filter(has_changed, paths), *(stored.keys() - paths.keys())})


def content_digest(stored: SourceRow) -> str:
    return stored.digest.partition(":")[0]


NO_FOLDER = Path(os.devnull)
"""The root of a world that is opened from its store alone. Nothing is found under it, or can be put there."""


class NoFolderError(LoreError):
    """The world's files are somewhere else."""


def has_folder(session: Session, root: Path) -> bool:
    if not session.is_shared:
        return True
    if not root.is_dir():
        return False
    files, is_marked = stored_files(session), (root / CONFIG_FILE).is_file()
    present = sum(path_of(root, name).exists() for name in files)
    if session.origin() == _place(root) and (is_marked or present):
        return True
    # Another checkout has most of the same files. Another world shares a name or two by chance.
    return (is_marked or not session.state().config) and 2 * present >= len(files)


def refuse_other_world(session: Session, root: Path) -> None:
    """LORE_DATABASE_URL outlasts a change of folder, and one world must not answer for another."""
    if (root / CONFIG_FILE).is_file() and not has_folder(session, root):
        raise NoFolderError(
            f"{root} lacks most of the files that the database in LORE_DATABASE_URL was filled from; "
            "use that world's folder, or unset the variable, or give this world a database of its own"
        )


def require_folder(session: Session, root: Path) -> None:
    if not has_folder(session, root):
        refuse_other_world(session, root)
        raise NoFolderError(
            f"this needs the world's folder, with its {CONFIG_FILE}; run `lore ingest` there, or pass --world"
        )


def adopt_folder(session: Session, root: Path) -> None:
    require_folder(session, root)
    session.note_origin(_place(root))


def _place(root: Path) -> str:
    return f"{socket.gethostname()} {root.as_uri()}"
