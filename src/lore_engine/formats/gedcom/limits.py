"""The two ways in which a small tree can stand for a vast one."""

from collections.abc import Sequence

from lore_engine.formats.gedcom.records import Record
from lore_engine.model.problem import Problems

_MOST_PARTNERS = 20
_MOST_FROM_SHARED_NOTES = 100_000_000
_NOTES = ("NOTE", "SNOTE")


def check_limits(records: Sequence[Record], problems: Problems) -> None:
    for family in (record for record in records if record.tag == "FAM"):
        if len(family.all("HUSB", "WIFE")) > _MOST_PARTNERS:
            problems.error(family.line, f"this family has over {_MOST_PARTNERS} partners; split it")
    sizes = {record.xref: len(record.value) for record in records if record.tag in _NOTES and record.xref}
    if sizes and _expanded(records, sizes) > _MOST_FROM_SHARED_NOTES:
        cause = f"shared notes expand to over {_MOST_FROM_SHARED_NOTES:,} characters"
        problems.error(0, f"{cause}; attach the long ones to fewer people")


def _expanded(records: Sequence[Record], sizes: dict[str, int]) -> int:
    return sum(
        sizes.get(record.pointer, 0) if record.tag in _NOTES else _expanded(record.children, sizes)
        for record in records
    )
