"""A spreadsheet's date that has lost its format is a count of days, which would pass for a far-off year."""

import re

from lore_engine.formats.fields import SYNONYMS
from lore_engine.formats.tables.blocks import Block
from lore_engine.formats.tables.faults import Faults
from lore_engine.formats.tables.header import Header
from lore_engine.formats.terms import WINDOW_KEYS, window_key
from lore_engine.model.claim import EXISTENCE

_SERIAL = re.compile(r"[1-5]\d{4}")  # From 1927 to 2064.


def warn_of_serials(header: Header, block: Block, faults: Faults) -> None:
    for name, column in zip(header.names, block.columns, strict=True):
        if (window_key(name, header.names) or SYNONYMS.get(name, name)) not in (*WINDOW_KEYS, *EXISTENCE):
            continue
        for line, cell in zip(block.lines, column, strict=True):
            if _SERIAL.fullmatch(cell):
                cause = f"{cell} is read as a year, but may be a spreadsheet's number for a day"
                faults.warn(line, f"{cause}; format `{name}` as dates, or write year_{cell}")
                break
