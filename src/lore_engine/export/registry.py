"""The formats that a world can be exported in."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from lore_engine.export import bible, graphml, lorebook, memory_file
from lore_engine.export.contents import ExportContents
from lore_engine.export.site import whole as whole_site
from lore_engine.export.yaml import world as yaml_world
from lore_engine.model.names import unknown
from lore_engine.model.problem import BadCallError


class Exporter(NamedTuple):
    """How one format is written, and how its earlier exports are recognised."""

    as_file: Callable[[ExportContents], Iterator[str]] | None = None
    """Gives the file's text, piece by piece."""
    as_folder: Callable[[ExportContents], Iterator[tuple[str, str | bytes]]] | None = None
    """Gives each piece with the name of the file to append it to."""
    suffixes: tuple[str, ...] = ()
    """For a format that has both forms, the endings that ask for one file."""
    needs_viewer: bool = False
    """Whether the format is for handing out, and so must not hold the author's secrets by default."""
    recognise: Callable[[ExportContents, Iterator[str]], bool] | None = None
    """Tells from a file's lines whether they are just as `as_file` writes them."""
    replaces_folder: bool = False
    """Whether it may take the place of its own earlier folder, as a site that is published again does."""


EXPORTERS = {
    "yaml": Exporter(
        yaml_world.as_file, yaml_world.as_folder, (".yaml", ".yml"), recognise=yaml_world.recognise
    ),
    "memory": Exporter(memory_file.as_file, recognise=memory_file.recognise),
    "graphml": Exporter(graphml.as_file, recognise=graphml.recognise),
    "lorebook": Exporter(lorebook.as_file, needs_viewer=True, recognise=lorebook.recognise),
    "bible": Exporter(as_folder=bible.as_folder),
    "site": Exporter(as_folder=whole_site.as_folder, needs_viewer=True, replaces_folder=True),
}


def exporter_for(name: str) -> Exporter:
    if name.lower() not in EXPORTERS:
        raise BadCallError(unknown("format", name, EXPORTERS))
    return EXPORTERS[name.lower()]
