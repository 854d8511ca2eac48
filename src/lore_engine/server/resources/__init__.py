"""Entities, scenes and diagrams as MCP resources."""

from lore_engine.server.resources.kinds import completed, templates
from lore_engine.server.resources.listing import digest, listed
from lore_engine.server.resources.reading import read

__all__ = ["completed", "digest", "listed", "read", "templates"]
