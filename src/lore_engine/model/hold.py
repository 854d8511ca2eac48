"""Holds: secrecy that is kept when a change to the files would have taken it away as a side effect."""

from typing import Annotated

from pydantic import Field

from lore_engine.model.names import key_of
from lore_engine.model.secrecy import AUTHOR_ONLY, Audience
from lore_engine.model.spec import Spec

HELD_SOURCE = "(held)"
"""The source that defines held names, so that they go on hiding what refers to them."""


class HeldName(Spec):
    """A secret entity or name that no source defines any longer. `text` is the entity's id, or the name."""

    text: str
    is_entity: bool = False
    names: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()
    setting_id: str = ""
    source: str = ""
    """The source that last defined the name."""

    @property
    def id(self) -> str:
        """The id that the name is defined under. A lone name gets a suffix, to avoid a public entity's id."""
        return self.text if self.is_entity else f"{self.text} (held)"


class HeldRules(Spec):
    """The last good text of lore.yaml or of a template."""

    file: str
    text: str
    template: str = ""
    calendars: str = ""
    """What lore.yaml took from calendar files, without which it cannot be read."""


class Hold(Spec):
    """One thing that is held: a path (a folder, if it ends in a slash), a name, some rules or some claims."""

    why: str = ""
    audience: str = AUTHOR_ONLY.as_json()
    path: str = ""
    as_chapter: str = ""
    """For a file that was a chapter, its audience then. The hold ends when it is such a chapter again."""
    name: HeldName | None = None
    rules: HeldRules | None = None
    claims: tuple[Annotated[str, Field(pattern="^[0-7][0-9a-f]{15}$")], ...] = ()

    @property
    def id(self) -> str:
        """A hash of what is held, so that two machines that see the same change make the same hold."""
        name = (self.name.setting_id, self.name.id) if self.name else ()
        rules = (self.rules.file, self.rules.template) if self.rules else ()
        return f"{key_of(self.path, *name, *rules, *self.claims) % 2**32:08x}"

    @property
    def kept_for(self) -> Audience:
        return Audience.from_json(self.audience)
