"""What `tables:` in lore.yaml says."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pathspec import GitIgnoreSpec
from pydantic import AfterValidator, Field, model_validator

from lore_engine.model.notes import KeySpec
from lore_engine.model.revision import UPLOAD_PREFIX
from lore_engine.model.spec import ONE_OR_MANY, Spec, Words

_Meanings = Annotated[tuple[KeySpec, ...], ONE_OR_MANY]


class TableSpec(Spec):
    type: str = Field(default="", description="The type of the rows that give none.")
    keys: dict[str, _Meanings] = Field(default={}, description="What a column means, as in `notes.keys`.")
    empty: Words = Field(default=(), description="Cells that mean nothing, such as `n/a`.")
    ignore: bool = Field(default=False, description="It is not lore.")

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, written: Any) -> Any:
        return {"ignore": True} if written == "ignore" else written


def spec_for(specs: Mapping[str, TableSpec], source: str, sheet: str) -> TableSpec:
    """All that applies to one table. Where two disagree, the one that names it more closely holds."""
    path = source.removeprefix(UPLOAD_PREFIX)
    fitting = (pattern for pattern in specs if fits(pattern, path, sheet))
    merged = TableSpec()
    for pattern in sorted(fitting, key=lambda pattern: ("#" in pattern, "*" not in pattern, len(pattern))):
        spec = specs[pattern]
        stated = {name: getattr(spec, name) for name in spec.model_fields_set}
        added = {"keys": merged.keys | spec.keys, "empty": merged.empty + spec.empty}
        merged = merged.model_copy(update=stated | added)
    return merged


def fits(pattern: str, path: str, sheet: str) -> bool:
    """A pattern is a file's, or `FILE#SHEET`, or `#SHEET` for that sheet of any workbook."""
    files, _, sheets = pattern.casefold().partition("#")
    if pattern.casefold() == path.casefold():
        return True
    if sheets and not (sheet and (sheets == sheet.casefold() or fnmatchcase(sheet.casefold(), sheets))):
        return False
    return files in ("", path.casefold()) or GitIgnoreSpec.from_lines([files]).match_file(path.casefold())


def _checked_table_pattern(pattern: str) -> str:
    try:
        GitIgnoreSpec.from_lines([pattern.casefold().partition("#")[0]])
    except (ValueError, re.error):
        raise ValueError(f'"{pattern}" is not a pattern; write one such as "cast.xlsx#People"') from None
    return pattern


TablePattern = Annotated[str, AfterValidator(_checked_table_pattern)]
