"""A world that was exported as one file brings its lore.yaml and templates inside that file."""

from pathlib import Path

from lore_engine.formats.exported import carried_files
from lore_engine.formats.nodes import read_documents
from lore_engine.formats.registry import FORMATS
from lore_engine.formats.text import open_text
from lore_engine.ingest.folder import name_within, size_of
from lore_engine.model.config import CONFIG_FILE
from lore_engine.model.problem import Problems


def carried(root: Path) -> dict[str, str]:
    """By name, the text of each file that the first export at the top of the folder holds."""
    for path in sorted(root.glob("[!.]*")):
        is_yaml = path.suffix.lower() in (".yaml", ".yml")
        if is_yaml and 0 < size_of(path) <= FORMATS[".yaml"].largest and name_within(root, path):
            try:
                files = carried_files(open_text(path.read_bytes(), Problems(path.name)))
            except OSError:  # It is reported when it is read as a source.
                continue
            if files:
                return files
    return {}


def config_text(root: Path, own: str) -> str:
    """The folder's own lore.yaml; or an export's, while that says no more than `lore init` wrote."""
    problems = Problems(CONFIG_FILE)
    said = [document.plain() for document in read_documents(own, problems)]
    is_blank = not problems.failed and all(
        isinstance(keys, dict) and set(keys) <= {"setting"} for keys in said
    )
    return carried(root).get(CONFIG_FILE, own) if is_blank else own
