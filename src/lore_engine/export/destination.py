"""Checks where an export may go, and writes it there."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, groupby
from operator import itemgetter
from pathlib import Path

from lore_engine.export.contents import ExportContents
from lore_engine.export.registry import Exporter
from lore_engine.export.replacement import (
    check_replaceable,
    clear_for,
    earlier_files,
    keep_copy_if_unrecorded,
    record,
)
from lore_engine.export.staging import staged
from lore_engine.formats.registry import format_of
from lore_engine.ingest.disk import names_in
from lore_engine.ingest.folder import TOKENS_REQUIRED, Folder, name_within, resolved
from lore_engine.model.config import CONFIG_FILE, TEMPLATE_FOLDER, Config
from lore_engine.model.problem import BadValueError
from lore_engine.model.revision import JOURNAL_FILE
from lore_engine.store.database import STORE_FILE


def export(contents: ExportContents, exporter: Exporter, out: Path | None, dry_run: bool) -> dict[str, int]:
    """Writes an export, and returns each file's size. A dry run writes nothing, and needs no `out`."""
    target = out and resolved(out)
    written = _pieces(contents, exporter, target)
    pieces = ((name, piece.encode() if isinstance(piece, str) else piece) for name, piece in written)
    with contents.snapshot.sorting_much():
        if target and not dry_run:
            with staged(target) as staging:
                sizes = _write(staging, pieces)
                keep_copy_if_unrecorded(contents, target, staging)
                if exporter.replaces_folder:
                    clear_for(contents.root, target, staging)
            if target.is_file():
                record(contents.root, target)
        else:
            sizes = Counter[str]()
            for name, data in pieces:
                sizes[name] += len(data)
    return {str((out or Path("export")) / name): size for name, size in sizes.items()}


def _pieces(
    contents: ExportContents, exporter: Exporter, target: Path | None
) -> Iterator[tuple[str, str | bytes]]:
    """The export's pieces, each with its file's name. The name is empty if the export is one file."""
    names_a_file = target and target.suffix.lower() in exporter.suffixes and not target.is_dir()
    if exporter.as_folder and not names_a_file:
        if target:
            _check_folder(contents.root, target, exporter)
        return exporter.as_folder(contents)
    assert exporter.as_file is not None
    if target:
        check_file(contents.root, contents.snapshot.config, target)
        check_replaceable(contents, target)
    return chain([("", "")], (("", text) for text in exporter.as_file(contents)))


def _write(staging: Path, pieces: Iterator[tuple[str, bytes]]) -> Counter[str]:
    sizes = Counter[str]()
    for name, own in groupby(pieces, itemgetter(0)):
        (staging / name).parent.mkdir(parents=True, exist_ok=True)
        with (staging / name).open("ab") as file:
            sizes[name] += sum(file.write(data) for _, data in own)
    return sizes


def check_file(root: Path, config: Config, target: Path) -> None:
    """Refuses a path that holds part of a world, or where this world would read what is written."""
    if target.is_dir():
        raise BadValueError(f"{target} is a folder; give the name of a file")
    if name := name_within(root, target):
        is_read = format_of(name, config) is not None and not Folder(root, config).ignores(name)
        if _is_the_engines(name) or name in config.calendar_files or (is_read and target.exists()):
            raise BadValueError(
                f"{target} is one of the world's own files, and is never overwritten; choose another"
            )
        if is_read:
            raise BadValueError(
                f"{target} is inside the world, which would ingest it again as lore; "
                f"write it outside the world's folder, or list it under `ignore:` in {CONFIG_FILE}"
            )
    elif other := next((folder for folder in target.parents if _is_a_world(folder)), None):
        name = target.relative_to(other).as_posix()
        if _is_the_engines(name) or (target.exists() and format_of(name)):
            raise BadValueError(
                f"{target} belongs to the world in {other}; choose another name, or delete it first"
            )


def _check_folder(root: Path, target: Path, exporter: Exporter) -> None:
    """Refuses a folder that is in use. One inside a world is safe: its lore.yaml makes it another world."""
    if exporter.replaces_folder and target.is_dir():
        earlier_files(root, target)
    elif target.exists() and (not target.is_dir() or names_in(target)):
        raise BadValueError(
            f"{target} exists already, and is never overwritten; name a new or an empty folder"
        )
    if (name := name_within(root, target)) and _is_the_engines(name):
        raise BadValueError(f"{target} is inside the world, which would read it again; write it elsewhere")


def _is_the_engines(name: str) -> bool:
    first = name.partition("/")[0].casefold()
    return first in (CONFIG_FILE, JOURNAL_FILE, TOKENS_REQUIRED, TEMPLATE_FOLDER) or first.startswith(
        STORE_FILE
    )


def _is_a_world(folder: Path) -> bool:
    return (folder / CONFIG_FILE).is_file() or (folder / STORE_FILE).is_file()
