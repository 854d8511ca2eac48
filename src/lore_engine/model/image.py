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
    """A picture file as a source refers to it. The real file and its contents are found at each ingest."""

    path: str
    folder: str = ""
    """The source's folder. The path is tried from there, and from the top of the world."""
    embedded: bool = False
    """Whether a note embeds the picture, in which case the end of its path is enough."""
    blob: str = ""
    """The stored copy made when the picture was registered, used if the file is deleted."""

    @property
    def key(self) -> int:
        return key_of("picture", *map(str, self))


class Image(NamedTuple):
    """A picture with its caption, its tags and references to the entities that it depicts."""

    file: PictureFile
    depicts: Sequence[str] = ()
    caption: str = ""
    tags: Sequence[str] = ()
    id: str = ""

    @property
    def text(self) -> str:
        """The words shown to a viewer. Tags and ids are capitalised, so that names in them are found."""
        return "\n".join([self.caption, *(label.title() for label in (*self.tags, self.id))]).strip()

    @property
    def links(self) -> Sequence[str]:
        """The references that can make the image secret. Tags count, as a tag is often an entity's id."""
        return (*self.depicts, *self.tags)

    def claim(self, line: int, terms: Terms, era: str = "") -> Claim:
        """Returns the image as a claim. No entity owns it, since it refers to them by id, name or alias."""
        fields = [
            *(("depicts", reference) for reference in self.depicts),
            *(("tag", tag) for tag in self.tags),
            ("caption", self.caption),
            ("id", self.id),
            ("embed" if self.file.embedded else "file", self.file.path),
            ("folder", self.file.folder),
            ("blob", self.file.blob),
        ]
        qualifiers = tuple((name, value) for name, value in fields if value) + terms.told
        return Claim(IMAGE, IMAGE, self.text, era, "", replace(terms, qualifiers=qualifiers), line)

    @classmethod
    def stored(cls, qualifiers: Iterable[tuple[str, str]]) -> "Image":
        fields: dict[str, list[str]] = defaultdict(list)
        for name, value in qualifiers:
            fields[name].append(value)
        caption, image_id, path, embed, folder, blob = (
            "".join(fields[name]) for name in ("caption", "id", "file", "embed", "folder", "blob")
        )
        file = PictureFile(path or embed, folder, bool(embed), blob)
        return cls(file, fields["depicts"], caption, fields["tag"], image_id)
