"""The counts with which an ingest ends."""

from collections import Counter
from typing import NamedTuple


class DateCount(NamedTuple):
    """How many claims of a setting are dated, and how many of them lie after its present."""

    dated: int
    later: int
    now: str


class Census(NamedTuple):
    """The counts by which an author can see how a world was read."""

    types: Counter[str]
    """Entities by type. Those with none are under the empty name."""
    secret_entities: int
    passages: int
    secret_passages: int
    untyped_notes: list[str]
    unmapped_keys: Counter[str]
    """The keys of notes that hold links, and name no relation of the ontology."""
    dates: dict[str, DateCount]
    """For each setting that has a `now`."""
