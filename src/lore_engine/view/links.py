"""URLs for pictures. Each is signed and expires, so whoever holds it needs no token."""

import hmac
import os
import time
from pathlib import Path

from lore_engine.model.problem import LoreError
from lore_engine.store.blobs import Blobs, blobs_of
from lore_engine.store.bucket import Bucket
from lore_engine.view.view import View

ROUTE = "/images/"
DEFAULT_ORIGIN = "http://127.0.0.1:8765"

_LONGEST_LIFE = 7 * 24 * 3600  # S3 allows no more.


class Links:
    def __init__(self, root: Path, origin: str = "") -> None:
        """`origin` is the address at which the caller reached this server, if it came over HTTP."""
        self._root = root
        self._origin = origin

    def at(self, origin: str) -> "Links":
        return self if origin == self._origin else Links(self._root, origin)

    @property
    def blobs(self) -> Blobs:
        return blobs_of(self._root)

    def url(self, view: View, blob: str) -> str:
        """For a blob that the view has shown."""
        if isinstance(self.blobs, Bucket):
            return self.blobs.presigned(blob, _lifetime())
        origin = os.environ.get("LORE_PUBLIC_URL", "").rstrip("/") or self._origin or DEFAULT_ORIGIN
        return origin + self.path(view, blob)

    def path(self, view: View, blob: str) -> str:
        """On `lore serve` itself, wherever the blob is kept."""
        key, expires = view.images.url_key(), str(int(time.time()) + _lifetime())
        assert key is not None
        return f"{ROUTE}{blob}?expires={expires}&signature={_signature(key, blob, expires)}"

    def is_valid(self, view: View, blob: str, expires: str, signature: str) -> bool:
        key = view.images.url_key()
        if key is None or not (blob + expires + signature).isascii():
            return False
        return hmac.compare_digest(signature, _signature(key, blob, expires)) and time.time() < int(expires)


def _signature(key: str, blob: str, expires: str) -> str:
    return hmac.new(key.encode(), f"{blob}\n{expires}".encode(), "sha256").hexdigest()[:32]


def _lifetime() -> int:
    written = os.environ.get("LORE_IMAGE_URL_SECONDS", "").strip() or "3600"
    if not (written.isdecimal() and 1 <= float(written) <= _LONGEST_LIFE):
        raise LoreError(f"LORE_IMAGE_URL_SECONDS must be a whole number from 1 to {_LONGEST_LIFE}")
    return int(written)
