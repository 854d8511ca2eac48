"""What a reader may need to know besides the bytes."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from lore_engine.formats.notes.neighbours import Neighbours, no_neighbours
from lore_engine.model.config import Config
from lore_engine.model.secrecy import EVERYBODY, Audience


class EventNote(NamedTuple):
    """The note that an event of a calendar belongs to."""

    id: str
    name: str
    takes_a_date: bool
    """Whether it can be the event itself, unlike the note of a person or a place."""
    is_dated: bool


class Listed(NamedTuple):
    """Where an index note puts a file in its book."""

    index_note: str
    place: int = 0
    """0 for a file that it leaves out, which is the author's alone."""
    chapter: int = 0
    """The place of its chapter's first file."""
    chapter_name: str = ""
    """Empty if the file is a whole chapter."""
    parts: tuple[str, ...] = ()
    is_head: bool = False
    """Whether others are indented under it."""
    above: tuple[str, ...] = ()
    """The front matter of the index, and of each note that it is indented under."""
    of_chapter: str = ""
    """That of its chapter's note."""


@dataclass
class Context:
    """The world's configuration and the options for reading one source."""

    config: Config | None = None
    source_type: str = ""
    lenient: bool = False
    """Whether to keep what no longer fits, as findings: the text was accepted once, and a template changed."""
    partial: bool = False
    """Whether the instances exist already, and give only the fields that change."""
    exported: bool = False
    """Whether the source is an export, which spells out the defaults and entities that log entries imply."""
    clashing: frozenset[str] = frozenset()
    """The ids that another file of its format would also give, so that this one must qualify them."""
    cuts: tuple[tuple[int, str], ...] = ()
    """For a chapter, the words at which `starts` begins a scene, each after the ordinal of the text they are in.

    For a note, the paragraphs that have been revealed, each after the ordinal of its reveal.
    """
    listed: Listed | None = None
    """For a note of a Longform project."""
    event_notes: Mapping[str, EventNote] = field(default_factory=dict)
    """For a calendar, the notes of its events, by how the events name them."""
    kept_for: Audience = EVERYBODY
    """More secrecy for the whole file, as a secret folder gives.

    In our own YAML and JSON it is no part of the claims' keys, so a load after it has changed must replace
    the stored claims, as for an outdated source: a diff by key would keep their old secrecy.
    """
    neighbours: Neighbours = field(default_factory=no_neighbours)
    """The notes in the world's folder. An upload has none, so that a replay finds the same claims."""
    used: set[str] = field(default_factory=set)
    """The ids of the templates that have been asked for."""
    repeats: Counter[int] = field(default_factory=Counter)
    """How often each log entry has come, in all the documents of the source."""

    def portable(self) -> dict[str, Any]:
        """Returns the fields that can be sent to another process: all but the configuration and the neighbours."""
        return {name: value for name, value in vars(self).items() if name not in ("config", "neighbours")}

    def knows(self, name: str) -> bool:
        return self.config is not None and name in self.config.templates
