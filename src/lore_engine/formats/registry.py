"""Which reader takes which file."""

from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import NamedTuple

from lore_engine.formats import structured, table
from lore_engine.formats.context import Context
from lore_engine.model.claim import Batch
from lore_engine.model.config import Config
from lore_engine.model.problem import Problems

MEGABYTE = 2**20

Siblings = Mapping[str, Callable[[], bytes]]
"""All the files of one format, each with a way to read it."""


class Format(NamedTuple):
    read: Callable[[bytes, Problems, Context], Batch | None]
    """None means that the content is not lore."""
    hint: str
    """Why a file of this kind might not be lore."""
    largest: int
    clashes: Callable[[Siblings, Config], Mapping[str, frozenset[str]]] | None = None
    """For a format whose files make up their own ids: those that each must qualify."""


_STRUCTURED = Format(structured.read_structured, structured.HINT, 64 * MEGABYTE)
_TABLE = Format(table.read_table, table.HINT, 512 * MEGABYTE)

FORMATS = {".yaml": _STRUCTURED, ".yml": _STRUCTURED, ".json": _STRUCTURED, ".csv": _TABLE, ".tsv": _TABLE}


def format_of(name: str) -> Format | None:
    return FORMATS.get(PurePosixPath(name).suffix.lower())
