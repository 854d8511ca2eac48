"""Ingesting a vault of notes, against only parsing them."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from markdown_it import MarkdownIt

from benchmarks.ratio import Ratio, Result
from lore_engine import World


def measure(root: Path, vault: Path) -> Iterator[Result]:
    """Works on a copy of the vault, with the lore.yaml that `lore init` proposes."""
    if not vault.is_dir():
        raise SystemExit(f"{vault} is absent: name a folder of notes with --vault.")
    shutil.copytree(vault, root, copy_function=shutil.copyfile, ignore=shutil.ignore_patterns("lore.db*"))
    for folder in (root, *filter(Path.is_dir, root.rglob("*"))):
        folder.chmod(0o700)
    if not (root / "lore.yaml").exists():
        subprocess.run([sys.executable, "-m", "lore_engine", "init", root], check=True, capture_output=True)

    notes, parser = [path.read_text("utf-8", "replace") for path in root.rglob("*.md")], MarkdownIt()
    parsing = _timed(lambda: all(parser.parse(note) is not None for note in notes))
    with closing(World.open(root)) as world:
        first, again = _timed(world.ingest), _timed(world.ingest)
    yield Ratio(f"First ingest of {len(notes):,} notes", first, "markdown-it-py parsing them", parsing, 1.5)
    yield Ratio("The same notes, unchanged", again, "first ingest", first, 0.1)


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
