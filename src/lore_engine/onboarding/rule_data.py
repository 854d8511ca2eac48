"""Finds the JSON and YAML that other tools keep in a vault, such as lists of spells, to propose ignoring it."""

from collections.abc import Sequence
from pathlib import Path
from posixpath import splitext

from lore_engine.formats.config import read_config
from lore_engine.formats.context import Context
from lore_engine.formats.registry import FORMATS
from lore_engine.ingest.folder import path_of, read_file
from lore_engine.model.problem import BadSourceError, Problems

_ENDINGS = (".json", ".yaml", ".yml")


def other_tools_data(root: Path, files: Sequence[str]) -> list[str]:
    return [name for name in files if name.endswith(_ENDINGS) and _is_not_lore(root, name)]


def _is_not_lore(root: Path, name: str) -> bool:
    problems, file_format = Problems(name), FORMATS[splitext(name)[1]]
    try:
        data = read_file(path_of(root, name), file_format.largest, problems)
        return file_format.reader(data, problems, Context(read_config(""))) is None and not problems.failed
    except BadSourceError:
        return False
