"""The images that one viewer can see, and the signed URLs that serve them."""

import hmac
import time
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from lore_engine.model.claim import IMAGE
from lore_engine.model.environment import Variable
from lore_engine.model.image import Image
from lore_engine.model.names import key_of
from lore_engine.model.problem import LoreError
from lore_engine.store.blobs import Blobs, blobs_of
from lore_engine.store.bucket import Bucket
from lore_engine.store.rows import ClaimRow, read_detail
from lore_engine.view.fact import Fact
from lore_engine.view.view import View

ROUTE = "/images/"
DEFAULT_ORIGIN = "http://127.0.0.1:8765"
_LONGEST_LIFE = 7 * 24 * 3600  # S3 allows no more.


class VisibleImage(NamedTuple):
    """One image, folded from the visible claims that give the same picture, date, caption and tags."""

    id: str
    blob: str
    caption: str
    tags: Sequence[str]
    entities: Sequence[int]
    fact: Fact

    @property
    def era(self) -> str | None:
        start = self.fact.window.start
        return start.label if start else None


def every_image(view: View) -> Sequence[VisibleImage]:
    """Returns all visible images, in an order that depends on no file name or row id."""
    return view.cached("images", lambda: _shown(view, view.images.all()))


def images_of(view: View, entity: int) -> list[VisibleImage]:
    return [shown for shown in _shown(view, view.images.mentioning(entity)) if entity in shown.entities]


def images_with(view: View, claim_ids: Collection[int]) -> list[VisibleImage]:
    facts = (fact for fact in view.facts_of(claim_ids) if fact.is_image)
    return _shown(view, (claim for fact in facts for claim in fact.claims))


def with_id(view: View, image_id: str) -> VisibleImage | None:
    """Returns the image with an id, or None. If several share the id, its fact has the claims of all."""
    found = [shown for shown in every_image(view) if shown.id == image_id] if image_id else []
    if not found:
        return None
    claims = [claim for shown in found for claim in shown.fact.claims]
    return found[0]._replace(fact=found[0].fact._replace(claims=claims))


def _shown(view: View, claims: Iterable[ClaimRow]) -> list[VisibleImage]:
    images = {row: Image.stored(read_detail(row.detail).qualifiers) for row in claims}
    blobs = view.images.blobs({image.file.key for image in images.values()})
    bindings = view.images.bindings([row.id for row in images])
    alike: dict[tuple[object, ...], list[ClaimRow]] = defaultdict(list)
    for row, image in images.items():
        if blob := blobs.get(image.file.key):
            alike[row.window.order[0], row.from_label, image.caption, image.id, blob, *image.tags].append(row)

    shown = []
    for _, rows in sorted(alike.items()):
        first, image = rows[0], images[rows[0]]
        blob = blobs[image.file.key]
        entities = {bindings[row.id, reference] for row in rows for reference in images[row].depicts}
        # A file's name may give away a secret, so an id is made of what the viewer is shown anyway.
        image_id = image.id or f"img_{key_of(blob, first.value, first.from_label) % 16**10:010x}"
        fact = Fact(first.subject, IMAGE, 0, first.value, first.window, rows)
        shown.append(VisibleImage(image_id, blob, image.caption, image.tags, sorted(entities), fact))
    return shown


class ImageUrls:
    """Makes and checks image URLs. Each is signed and expires, so whoever holds it needs no token."""

    def __init__(self, root: Path, origin: str = "") -> None:
        """`origin` is the address at which the caller reached this server, if it came over HTTP."""
        self._root = root
        self._origin = origin

    def at(self, origin: str) -> "ImageUrls":
        return self if origin == self._origin else ImageUrls(self._root, origin)

    @property
    def blobs(self) -> Blobs:
        return blobs_of(self._root)

    def url(self, view: View, blob: str) -> str:
        """Returns a blob's full URL. Pass only a blob that the view can see."""
        if isinstance(self.blobs, Bucket):
            return self.blobs.presigned(blob, _lifetime())
        origin = Variable.LORE_PUBLIC_URL.text.rstrip("/") or self._origin or DEFAULT_ORIGIN
        return origin + self.path(view, blob)

    def path(self, view: View, blob: str) -> str:
        """Returns a blob's signed path on `lore serve`, even if the blob is in a bucket."""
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
    written = Variable.LORE_IMAGE_URL_SECONDS.text or "3600"
    if not (written.isdecimal() and 1 <= float(written) <= _LONGEST_LIFE):
        raise LoreError(f"LORE_IMAGE_URL_SECONDS must be a whole number from 1 to {_LONGEST_LIFE}")
    return int(written)
