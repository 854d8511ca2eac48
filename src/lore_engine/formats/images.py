"""Picture files: telling one from anything else, and making a thumbnail. Pillow is imported when needed."""

import hashlib
import warnings
from io import BytesIO
from xml.etree import ElementTree

from lore_engine.model.image import MEDIA_TYPES
from lore_engine.model.problem import LoreError

LARGEST_PICTURE = 32 * 2**20
"""Limit: The size of a picture."""
_MOST_PIXELS = 80_000_000
"""Limit: Pixels of a picture."""
THUMBNAIL_TYPE = "image/jpeg"

_THUMBNAIL_SIZE = (384, 384)
# Left to itself Pillow tries every format that it knows, and hands some to other programs.
_RASTERS = [name.upper() for name in MEDIA_TYPES if name != "svg"]
_NOT_AN_IMAGE = "is not an image, or is damaged; save it as PNG, JPEG, GIF, WebP, AVIF, BMP or SVG"
_TOO_MANY_PIXELS = f"has over {_MOST_PIXELS // 10**6} million pixels; scale it down"


class BadPictureError(LoreError):
    """A file is not a usable picture. The message is worded to follow the file's name."""


def blob_name(data: bytes) -> str:
    """Returns the name to store a picture under: its hash, and the format that its bytes show."""
    return f"{hashlib.sha256(data).hexdigest()}.{'svg' if _is_svg(data) else _raster_format(data)}"


def thumbnail(data: bytes) -> bytes | None:
    """Returns a small JPEG of a picture, or None if Pillow cannot draw it, as with SVG."""
    from PIL import Image, ImageOps

    try:
        with Image.open(BytesIO(data), formats=_RASTERS) as image:
            image.draft(None, _THUMBNAIL_SIZE)
            in_colour = image.convert("RGBA")  # A palette would be scaled without smoothing.
            in_colour.thumbnail(_THUMBNAIL_SIZE)
            upright = ImageOps.exif_transpose(in_colour)
    except (OSError, ValueError, SyntaxError):
        return None
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    on_white.convert("RGB").save(small := BytesIO(), "JPEG", quality=85)
    return small.getvalue()


def _is_svg(data: bytes) -> bool:
    try:
        _, root = next(ElementTree.iterparse(BytesIO(data), ["start"]))
    except (ElementTree.ParseError, ValueError, LookupError):
        return False
    return root.tag in ("svg", "{http://www.w3.org/2000/svg}svg")


def _raster_format(data: bytes) -> str:
    from PIL import Image

    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_RASTERS) as image:
            if image.width * image.height > _MOST_PIXELS:
                raise BadPictureError(_TOO_MANY_PIXELS)
            # Each of these reads to the end of the file, at a fraction of the cost of a full decode.
            if image.format == "PNG":
                image.verify()
            else:
                image.draft(None, (1, 1))
                image.load()
            return "jpeg" if image.format == "MPO" else str(image.format).lower()
    except Image.DecompressionBombError:
        raise BadPictureError(_TOO_MANY_PIXELS) from None
    except (OSError, ValueError, SyntaxError, EOFError, IndexError, RuntimeError):
        raise BadPictureError(_NOT_AN_IMAGE) from None
