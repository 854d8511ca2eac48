"""Patterns under `tables:` that name no table. A misspelt one would leave a column of secrets in the open."""

from collections.abc import Callable, Collection, Iterator

from lore_engine.formats.tables.xlsx import sheet_names
from lore_engine.model.config import CONFIG_FILE, Config
from lore_engine.model.config_sections import fits
from lore_engine.model.problem import Problem, Severity

_WORKBOOK = ".xlsx"


def mistakes_in_tables(
    paths: Collection[str], read: Callable[[str], bytes], config: Config
) -> Iterator[Problem]:
    tables = [path for path in paths if path.lower().endswith((".csv", ".tsv", _WORKBOOK))]

    def names(pattern: str, path: str) -> bool:
        if "#" in pattern and path.lower().endswith(_WORKBOOK):
            return any(fits(pattern, path, sheet) for sheet in sheet_names(read(path)))
        return fits(pattern, path, "")

    for pattern in config.spec.tables:
        if not any(names(pattern, path) for path in tables):
            message = f'"{pattern}" matches no table in the folder; check its spelling'
            yield Problem(CONFIG_FILE, config.line_of(("tables", pattern)), message, Severity.WARNING)
