"""Changing the world."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from lore_engine.ingest.writer import Writer
from lore_engine.queries.paging import Json
from lore_engine.tools.arguments import Text
from lore_engine.tools.tool import tool


@tool("write")
def ingest_structured(
    writer: Writer, file: Annotated[Text, Field(description="A path within the world's folder.")]
) -> Json:
    """Read a YAML, JSON, CSV or TSV file of the world now. A file with an error writes nothing, and every
    problem comes back with its line.
    """
    return writer.ingest_file(Path(file)).as_json()
