"""Writes that no file holds."""

from lore_engine.model.ontology import Spec

UPLOAD_PREFIX = "upload:"


class Upload(Spec):
    name: str
    source_type: str = ""
    content: str


class Revision(Spec):
    revision: int
    upload: Upload | None = None
