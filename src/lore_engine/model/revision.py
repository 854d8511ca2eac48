"""The schema of the journal, which records each write made by a tool or command as a revision."""

import re
import secrets
import time
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import Field

from lore_engine.model.hold import HeldRules, Hold
from lore_engine.model.spec import Spec

JOURNAL_FILE = "lore-journal.yaml"
UPLOAD_PREFIX = "upload:"
REVISION_PREFIX = "revision:"
AMEND, EXTRACT = "amend", "extract"
SPLIT = "split"
"""The action of a revision that parts two entities. It may undo their merge, and yet is a write of its own."""
RENAME = "rename"
"""The action of a revision that an ingest makes, when a note has a new name."""
HOLD = "hold"
"""The action of a revision, made automatically, that adds or lifts holds."""
LIFT = "lift"

Hex = Annotated[str, Field(pattern="^[0-7][0-9a-f]{15}$")]
"""The key of a claim or a finding."""
HoldId = Annotated[str, Field(pattern="^[0-9a-f]{8}$")]
Number = Annotated[int, Field(ge=1, le=10**12)]
EntryId = Annotated[str, Field(pattern=r"^[\w-]{0,40}$")]
"""A journal entry's id, unique across machines. Numbers are not: two machines each write a revision 1."""
_TIMED_ID = re.compile(r"([0-9a-f]{12})-[0-9a-f]{8}")
_JOURNAL_COPY = re.compile(
    r"""lore-journal(
        [^/]*(?i:conflict)[^/]*  # Dropbox, Nextcloud, Syncthing, rclone
        | (\ \d+ | \ ?\([^/]+\) | -[A-Z][^/]*)\.yaml  # iCloud; Google Drive, or Dropbox translated; OneDrive
    )""",
    re.VERBOSE,
)


def is_journal_copy(name: str) -> bool:
    """Whether a path in the world's folder is a sync program's name for a second version of the journal."""
    return bool(_JOURNAL_COPY.fullmatch(name))


def new_id(after: int) -> str:
    """Returns an entry id that begins with the time in milliseconds, or `after` + 1 if the clock is behind."""
    return f"{max(time.time_ns() // 10**6, after + 1):012x}-{secrets.token_hex(4)}"


def time_in(entry_id: str) -> int:
    """Returns the time that `new_id` put in an id, or 0 for any other id."""
    found = _TIMED_ID.fullmatch(entry_id)
    return int(found[1], 16) if found else 0


def as_hex(key: int) -> str:
    return f"{key:016x}"


def undone(undoes: Mapping[int, int]) -> set[int]:
    """Returns the revisions that are undone, given each undo's target. An undo that is undone has no effect."""
    numbers: set[int] = set()
    for number in sorted(undoes, reverse=True):
        if number not in numbers and undoes[number] < number:
            numbers.add(undoes[number])
    return numbers


class Upload(Spec):
    """A source that was sent to a tool, and is kept in the journal."""

    name: str
    source_type: str = ""
    content: str = ""


class Claims(Spec):
    """Some stored claims, by key. A key survives moving the claim, but not changing it."""

    what: str = ""
    claims: list[Hex]


class Statement(Spec):
    """What a retracted, amended or revealed claim says, so that it can be found after its file is edited."""

    claim: Hex
    subject: str
    predicate: str
    object: str = ""
    """Empty for a value, whose subject is then an id."""
    gist: str = ""
    """A hash of its value and dates."""
    secrecy: str = ""
    """A hash of the secrecy that its source gave it."""
    item: int | None = None
    """The index of the amended copy among the entry's facts or entities."""
    kept: list[str] = Field(default_factory=list)
    """The qualifiers that the copy took from the original."""


class CitedFile(Spec):
    """The file that an entry's `source` meant. Its `note` id and `opening` words find it after a rename."""

    file: str
    note: str = ""
    opening: str = ""


class Basis(Spec):
    """The evidence in the cited files for some claims: a passage or, if `fact`, a fact or a value."""

    claims: list[Hex]
    secrets: list[list[tuple[str, str, str]]] = Field(default_factory=list)
    """The evidence's audience, used if the evidence can no longer be found."""
    excerpts: list[str] = Field(default_factory=list)
    fact: bool = False


class Decision(Claims):
    """The acceptance or rejection of one proposal."""

    proposal: Annotated[str, Field(pattern=r"^\d{1,12}\.\d+$")]
    proposed_in: EntryId = ""

    def about(self, number: int, entry_id: str) -> "Decision":
        proposal = f"{number}.{self.proposal.partition('.')[2]}"
        return self.model_copy(update={"proposal": proposal, "proposed_in": entry_id})


class RevealedText(Spec):
    """Some paragraphs of one passage, with what it takes to find them after their note is edited."""

    of: str
    headings: list[str] = Field(default_factory=list)
    secrecy: str = ""
    """A hash of the secrecy that their source gave them."""
    paragraphs: list[str]


class Reveal(Claims):
    """Secret claims that are opened to a character, group or tier from some date."""

    who: str = ""
    tier: str = ""
    since: str = ""
    name_of: str = ""
    """The id of an entity of which only the name is opened."""
    text: RevealedText | None = None


class Hide(Claims):
    """Claims that are closed to all but the author, with what it takes to follow them when their file is edited."""

    subject: str
    predicate: str
    object: str = ""
    spared: list[Hex] = Field(default_factory=list)
    """The other claims that had the same parties and predicate, and the sentences that other notes had too."""
    headings: list[str] = Field(default_factory=list)
    paragraphs: list[str] = Field(default_factory=list)


class Succession(Spec):
    """The new and former keys of a renamed note's claim, so that reveals and retractions carry over."""

    claim: Hex
    was: list[Hex]


class Dismissal(Spec):
    """A finding that the author has dismissed, and why."""

    finding: Hex
    what: str = ""
    reason: str


class Merge(Spec):
    """Two entities that are declared to be one."""

    keep: str
    drop: str


class Now(Spec):
    """A change of the present date. It applies only while lore.yaml's `now` is still `over`."""

    time: str
    over: str = ""


class Revision(Spec):
    """One entry of the journal. All of its changes are applied together, or none is."""

    revision: Number
    id: EntryId = ""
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
    scenes: list[Any] = Field(default_factory=list)
    images: list[Any] = Field(default_factory=list)
    template: str = ""
    partial: bool = False
    """Whether the instances exist already, and give only the fields that change."""
    instances: list[Any] = Field(default_factory=list)
    events: list[Any] = Field(default_factory=list)
    memory: list[str] = Field(default_factory=list)
    """Entities and relations, each as a line of a memory file."""
    retract: list[Claims] = Field(default_factory=list)
    reveal: Reveal | None = None
    hide: Hide | None = None
    stated: list[Statement] = Field(default_factory=list)
    cites: list[CitedFile] = Field(default_factory=list)
    bases: list[Basis] = Field(default_factory=list)
    merge: Merge | None = None
    carry: list[Succession] = Field(default_factory=list)
    now: Now | None = None
    upload: Upload | None = None
    accept: list[Decision] = Field(default_factory=list)
    reject: list[Decision] = Field(default_factory=list)
    dismiss: list[Dismissal] = Field(default_factory=list)
    hold: list[Hold] = Field(default_factory=list)
    guards: list[HeldRules] = Field(default_factory=list)
    """The templates that hide this entry's entities, to be held if their files are deleted."""
    release: list[HoldId] = Field(default_factory=list)
    lift: list[HoldId] = Field(default_factory=list)
    """Holds that ended by themselves. `release` lists those that the author ended."""
    undo: Number | None = None
    undo_id: EntryId = ""
    check: str = ""

    @property
    def has_claims(self) -> bool:
        return bool(self.entities or self.facts or self.scenes or self.images or self.template or self.memory)

    @property
    def references(self) -> list[tuple[int, str]]:
        """The number and id of the revision that this one undoes, then of those whose proposals it decides."""
        decided = [
            (int(one.proposal.partition(".")[0]), one.proposed_in) for one in self.accept + self.reject
        ]
        return [(self.undo, self.undo_id), *decided] if self.undo else decided

    def referring_to(self, references: list[tuple[int, str]]) -> "Revision":
        rest = iter(references)
        changes: dict[str, Any] = {}
        if self.undo:
            changes["undo"], changes["undo_id"] = next(rest)
            changes["summary"] = self.summary.replace(
                f"revision {self.undo}:", f"revision {changes['undo']}:", 1
            )
        for key, decisions in (("accept", self.accept), ("reject", self.reject)):
            changes[key] = [one.about(*next(rest)) for one in decisions]
        return self.model_copy(update=changes)

    @property
    def marked_keys(self) -> set[int]:
        """The keys of the claims that this revision retracts, reveals or hides."""
        marked = [*self.retract, *filter(None, [self.reveal, self.hide])]
        return {int(key, 16) for claims in marked for key in claims.claims}
