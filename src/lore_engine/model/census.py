"""The counts with which an ingest ends."""

from collections import Counter
from typing import NamedTuple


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
    dates: dict[str, tuple[int, int]]
    """For each setting that has a `now`, how many claims are dated, and how many of them lie after it."""
