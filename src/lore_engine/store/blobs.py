"""Stores the bytes of pictures, each under its own hash: in the world's folder, or on S3."""

import os
from pathlib import Path

from lore_engine.model.problem import StoreError
from lore_engine.store import files
from lore_engine.store.bucket import Bucket, configured_bucket
from lore_engine.store.files import ignored_folder

BLOB_FOLDER = Path(".lore", "images")


class BlobFolder:
    """Blobs as files in the world's folder."""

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
            files.replace(ignored_folder(self._path) / blob, data)
        except OSError as error:
            fix = "check the disk's free space, and that you may write there"
            raise StoreError(
                f"{BLOB_FOLDER.as_posix()} cannot be written ({error.strerror}); {fix}"
            ) from None


Blobs = BlobFolder | Bucket


def blobs_of(root: Path) -> Blobs:
    """Returns a world's blob storage. Incomplete S3 settings are an error, never a reason to use the folder."""
    return configured_bucket(os.environ) or BlobFolder(root / BLOB_FOLDER)
