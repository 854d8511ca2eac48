"""The files that the store has read, and which of them have changed since."""

from pathlib import Path

from lore_engine.ingest.file_names import path_of
from lore_engine.ingest.folder import Folder
from lore_engine.ingest.listing import Listing
from lore_engine.ingest.load import digest
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.hold import HELD_SOURCE
from lore_engine.model.revision import REVISION_PREFIX, UPLOAD_PREFIX
from lore_engine.store.rows import SourceRow
from lore_engine.store.session import Session
from lore_engine.store.sources import SourceWriter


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
