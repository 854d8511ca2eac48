"""A world as the file of an MCP memory server."""

import heapq
import json
from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile

from lore_engine.export.contents import ExportContents
from lore_engine.queries.memory_graph import graph_lines
from lore_engine.store.session import batches

_LINES_AT_ONCE = 20_000


def as_file(contents: ExportContents) -> Iterator[str]:
    contents.notes.append(
        "A memory file holds names, types, observations and relations; no dates or secrecy."
    )
    for view in contents.views():
        # The order of the author's files is theirs to know. Entities still sort before relations.
        lines: Iterator[str] = (f"{line}\n" for line in graph_lines(view))
        for line in lines if contents.is_authors else _sorted(lines):
            record = json.loads(line)
            contents.counts["entities" if record["type"] == "entity" else "facts"] += 1
            if record["type"] == "entity":
                contents.names.append(record["name"])
            yield line


def _sorted(lines: Iterator[str]) -> Iterator[str]:
    """Sorts lines in runs, which wait on the disk so that a million are never held at once."""
    with ExitStack() as files:
        runs = []
        for run in batches(lines, _LINES_AT_ONCE):
            runs.append(files.enter_context(TemporaryFile("w+", encoding="utf-8", newline="\n")))
            runs[-1].writelines(sorted(run))
            runs[-1].seek(0)
        yield from heapq.merge(*runs)


def recognise(contents: ExportContents, lines: Iterator[str]) -> bool:
    """Whether a file holds only this world's entities. By form alone, any server's memory would pass."""
    names = set()
    for line in lines:
        try:
            record = json.loads(line)
            if record["type"] == "entity":
                names.add(record["name"])
            elif record["type"] != "relation":
                return False
        except (ValueError, LookupError, TypeError, RecursionError):
            return False
    # The earlier export may have been for a viewer who knows more than this one.
    views = [view.disclosing() for view in contents.views()]
    records = (json.loads(line) for view in views for line in graph_lines(view))
    return bool(names) and not names.difference(record.get("name") for record in records)
