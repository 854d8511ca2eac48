"""Revisions: the writes that no source file holds."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from lore_engine.model.spec import Spec

JOURNAL_FILE = "lore-journal.yaml"
UPLOAD_PREFIX = "upload:"
REVISION_PREFIX = "revision:"
RENAME = "rename"
"""The action of a revision that an ingest makes, when a note has a new name."""

Hex = Annotated[str, Field(pattern="^[0-7][0-9a-f]{15}$")]
"""The key of a claim or a finding."""
Number = Annotated[int, Field(ge=1, le=10**12)]


def as_hex(key: int) -> str:
    return f"{key:016x}"


def undone(undoes: Mapping[int, int]) -> set[int]:
    """Takes the revision that each undo names. An undo that has itself been undone undoes nothing."""
    numbers: set[int] = set()
    for number in sorted(undoes, reverse=True):
        if number not in numbers and undoes[number] < number:
            numbers.add(undoes[number])
    return numbers


class Upload(Spec):
    name: str
    source_type: str = ""
    content: str = ""


class Claims(Spec):
    """Stored claims. Their keys outlive line numbers and file names, and lapse when the claims change."""

    what: str = ""
    claims: list[Hex]


class Decision(Claims):
    proposal: Annotated[str, Field(pattern=r"^\d{1,12}\.\d+$")]


class Reveal(Claims):
    who: str = ""
    tier: str = ""
    since: str = ""


class Succession(Spec):
    """A claim of a renamed note. What was revealed or retracted under its former keys holds of it too."""

    claim: Hex
    was: list[Hex]


class Dismissal(Spec):
    finding: Hex
    what: str = ""
    reason: str


class Merge(Spec):
    keep: str
    drop: str


class Now(Spec):
    time: str
    over: str = ""
    """What lore.yaml said. Once it says something else, it is right again."""


class Revision(Spec):
    """One entry of the journal. It may do several things, which stand or fall together."""

    revision: Number
    at: str = ""
    action: str = ""
    summary: str = ""
    setting_id: str = ""
    source: str = ""
    propose: bool = False
    secret: Any = None
    """The secrecy of each claim below that does not give its own."""
    entities: list[Any] = Field(default_factory=list)
    facts: list[Any] = Field(default_factory=list)
    images: list[Any] = Field(default_factory=list)
    template: str = ""
    partial: bool = False
    """Its instances exist already, and give only the fields that change."""
    instances: list[Any] = Field(default_factory=list)
    events: list[Any] = Field(default_factory=list)
    memory: list[str] = Field(default_factory=list)
    """Entities and relations, each as a line of a memory file."""
    retract: list[Claims] = Field(default_factory=list)
    reveal: Reveal | None = None
    merge: Merge | None = None
    carry: list[Succession] = Field(default_factory=list)
    now: Now | None = None
    upload: Upload | None = None
    accept: list[Decision] = Field(default_factory=list)
    reject: list[Decision] = Field(default_factory=list)
    dismiss: list[Dismissal] = Field(default_factory=list)
    undo: Number | None = None
    check: str = ""

    @property
    def has_claims(self) -> bool:
        return bool(self.entities or self.facts or self.images or self.template or self.memory)
