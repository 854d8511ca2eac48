"""Where the bytes of pictures are kept, each under its own hash: in the world's folder, or on S3."""

import os
from pathlib import Path

from lore_engine.model.problem import StoreError
from lore_engine.store import durable
from lore_engine.store.bucket import Bucket, configured_bucket
from lore_engine.store.git_ignore import ignored_folder

BLOB_FOLDER = Path(".lore", "images")


class BlobFolder:
    home = "folder"

    def __init__(self, path: Path) -> None:
        self._path = path

    def has(self, blob: str) -> bool:
        return (self._path / blob).is_file()

    def get(self, blob: str) -> bytes | None:
        try:
            return (self._path / blob).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def put(self, blob: str, data: bytes) -> None:
        try:
            durable.replace(ignored_folder(self._path) / blob, data)
        except OSError as error:
            fix = "check the disk's free space, and that you may write there"
            raise StoreError(
                f"{BLOB_FOLDER.as_posix()} cannot be written ({error.strerror}); {fix}"
            ) from None


Blobs = BlobFolder | Bucket


def blobs_of(root: Path) -> Blobs:
    """S3 settings that are incomplete are an error, and never a reason to use the folder."""
    return configured_bucket(os.environ) or BlobFolder(root / BLOB_FOLDER)
