"""Images: a picture file and what is said of it, kept as one claim."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lore_engine.model.claim import IMAGE, Claim, Terms
from lore_engine.model.names import key_of

MEDIA_TYPES = {
    "png": "image/png",
    "jpeg": "image/jpeg",
    "gif": "image/gif",
    "webp": "image/webp",
    "avif": "image/avif",
    "bmp": "image/bmp",
    "svg": "image/svg+xml",
}
BLOB_NAME = re.compile(rf"[0-9a-f]{{64}}\.(?:{'|'.join(MEDIA_TYPES)})")
"""The SHA-256 of a picture's bytes, and its format."""


def media_type(blob: str) -> str:
    return MEDIA_TYPES[blob.rpartition(".")[2]]


class PictureFile(NamedTuple):
    """A file as a source refers to it. Which file that is, and what it holds, is worked out at each ingest."""

    path: str
    folder: str = ""
    """That of the source. The path is tried from there, and from the top of the world."""
    embedded: bool = False
    """It stands in a note, so the end of its path is enough."""
    blob: str = ""
    """What the file held when it was registered, which serves if the file goes."""

    @property
    def key(self) -> int:
        return key_of("picture", *map(str, self))


class Image(NamedTuple):
    file: PictureFile
    depicts: Sequence[str] = ()
    """References to the entities that it is an image of."""
    caption: str = ""
    tags: Sequence[str] = ()
    id: str = ""

    @property
    def text(self) -> str:
        """All its words that a viewer is shown. Tags and ids are seldom capitalised, even where they are names."""
        return "\n".join([self.caption, *(label.title() for label in (*self.tags, self.id))]).strip()

    @property
    def links(self) -> Sequence[str]:
        """The references that can hide it. A tag may well be an entity's id."""
        return (*self.depicts, *self.tags)

    def claim(self, line: int, terms: Terms, era: str = "") -> Claim:
        """It is no entity's own value, because it refers to them as a fact does: by id, name or alias."""
        said = [
            *(("depicts", reference) for reference in self.depicts),
            *(("tag", tag) for tag in self.tags),
            ("caption", self.caption),
            ("id", self.id),
            ("embed" if self.file.embedded else "file", self.file.path),
            ("folder", self.file.folder),
            ("blob", self.file.blob),
        ]
        qualifiers = tuple((name, value) for name, value in said if value)
        return Claim(IMAGE, IMAGE, self.text, era, "", replace(terms, qualifiers=qualifiers), line)

    @classmethod
    def stored(cls, qualifiers: Iterable[tuple[str, str]]) -> "Image":
        said: dict[str, list[str]] = defaultdict(list)
        for name, value in qualifiers:
            said[name].append(value)
        caption, image_id, path, embed, folder, blob = (
            "".join(said[name]) for name in ("caption", "id", "file", "embed", "folder", "blob")
        )
        file = PictureFile(path or embed, folder, bool(embed), blob)
        return cls(file, said["depicts"], caption, said["tag"], image_id)
