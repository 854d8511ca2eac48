"""A link from one note to another, as a reference."""

import re
from typing import NamedTuple

_WRITTEN = re.compile(r"\[\[(.+?)\]\](.*)", re.DOTALL)


class Link(NamedTuple):
    target: str
    """A note's name, or its path or the end of its path; with no extension, anchor or display text."""
    folder: str = ""
    """That of the note in which the link stands. Of several notes that fit, the one there is meant."""

    @property
    def reference(self) -> str:
        return f"[[{self.target}]]{self.folder}"

    @property
    def name(self) -> str:
        return self.target.rpartition("/")[2] or self.target


def link_in(reference: str) -> Link | None:
    written = reference.startswith("[[") and _WRITTEN.fullmatch(reference)
    return Link(*written.groups()) if written else None


def name_in(reference: str) -> str:
    """What a reference calls its entity. The folders in a link may tell tales, so they are left out."""
    link = link_in(reference)
    return link.name if link else reference
