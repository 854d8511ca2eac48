"""What the claims about scenes say: where a stretch of text stands, and what is stated of a scene."""

import json
from dataclasses import replace
from typing import NamedTuple

from lore_engine.model.claim import ITEMS_PER_LINE, NOBODY, SCENE, SCENE_KEY, SCENE_START, Claim, Terms
from lore_engine.story.address import CHAPTER, Part

TITLE, WHEN, PRESENT, PLANNED, STARTS = "title", "when", "present", "planned", "starts"
FLAGS = ("flashback", "dream", PLANNED)
KEYS = (TITLE, WHEN, "pov", PRESENT, "where", "narrator", "thread", *FLAGS)
LISTED = ""
"""The key of a statement that only lists its scene."""
YES, NO = "true", "false"

OWN = "="
"""Begins the target of a statement about its own file. Alone, it stands for every chapter there."""


def own_scene(ordinal: int) -> str:
    return f"{OWN}{ordinal}"


def own_chapter(ordinal: int) -> str:
    """Returns the target for the chapter of one of a file's scenes."""
    return f"{OWN}{OWN}{ordinal}"


class Stretch(NamedTuple):
    """One scene's text. Its passages are the next of its source, one for each count in `words`."""

    file: str
    ordinal: int
    """Its place among the scenes of its file."""
    group: str
    """What the scenes of one chapter have in common."""
    story: str = ""
    is_session: bool = False
    party: str = ""
    rules: tuple[int, ...] = ()
    """The entries of lore.yaml that match its file."""
    parts: tuple[Part, ...] = ()
    word: str = CHAPTER
    number: str = ""
    """As stated; empty if it is not."""
    words: tuple[int, ...] = ()
    marks: str = ""
    """The fingerprint of its text."""
    planned: bool = False
    scene: int = 0
    """Its number within its chapter, in a copy. There nothing is worked out again, and `ordinal` is its place."""
    shared: int = 0
    """In a copy, how many of its first passages begin in the scene before."""
    index_note: str = ""
    place: int = 0
    """The note that lists its file, if any, and where."""

    def claim(self, terms: Terms, line: int, valid_from: str = "", valid_until: str = "") -> Claim:
        return Claim(
            NOBODY, SCENE, json.dumps(self, ensure_ascii=False), valid_from, valid_until, terms, line
        )

    @classmethod
    def stored(cls, value: str) -> "Stretch":
        file, ordinal, group, story, is_session, party, rules, parts, word, number, words, *rest = json.loads(
            value
        )
        listed = tuple(rules), tuple(map(Part._make, parts))
        return cls(file, ordinal, group, story, is_session, party, *listed, word, number, tuple(words), *rest)


class Stated(NamedTuple):
    """One key of a scene or chapter, with one value."""

    target: str
    """An address as written, or a place in the statement's own file."""
    starts: str
    """The words that begin the scene, within that."""
    key: str
    text: str = ""

    def claim(self, terms: Terms, line: int, valid_from: str = "", valid_until: str = "") -> Claim:
        value = "\n".join(" ".join(part.split()) for part in self)
        predicate = SCENE_START if self.key == STARTS else SCENE_KEY
        return Claim(NOBODY, predicate, value, valid_from, valid_until, terms, line)

    @classmethod
    def stored(cls, value: str) -> "Stated":
        return cls._make(value.split("\n"))


def kept_apart(claim: Claim) -> Claim:
    """Returns a copied claim with a key of its own. Its like may have come from another file, and both must stay."""
    return claim._replace(terms=replace(claim.terms, stamp=f"line {claim.line}"))


Row = tuple[int, int, int, int, str, str]
"""A stored claim's source, position, id, revision (0 for a file), predicate and value. A passage has no value."""


class Statement(NamedTuple):
    """A stated key, with its claim. Of those that disagree, the one that sorts last holds."""

    revision: int
    file: str
    """Empty for the scene's own."""
    position: int
    claim: int
    key: str
    text: str

    @property
    def is_default(self) -> bool:
        """Whether it stands on the first line of its own file, as a date from lore.yaml does."""
        return not self.file and self.key == WHEN and self.position < 2 * ITEMS_PER_LINE

    def prolongs(self, earlier: "Statement") -> bool:
        """Whether it is an earlier `when` of its own file again, up to a later day."""
        start = earlier.text.removeprefix("between ").partition(" and ")[0]
        is_alike = (self.key, earlier.key, self.file) == (WHEN, WHEN, earlier.file)
        return is_alike and self.text.startswith(f"between {start} and ")


class Story(NamedTuple):
    """A book or a campaign."""

    name: str
    is_campaign: bool = False


class Mistake(NamedTuple):
    """Why a claim about a scene could not be followed, or is doubtful."""

    claim: int
    message: str
