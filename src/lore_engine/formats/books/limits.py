"""How large a book may be."""

_MEGABYTE = 2**20

LARGEST_FILE = 256 * _MEGABYTE
"""Limit: The size of a Word file, an EPUB, or a project's texts."""
LARGEST_UNPACKED = 512 * _MEGABYTE
"""Limit: The size of a book, unpacked."""
LARGEST_PART = 128 * _MEGABYTE
"""Limit: The size of all of a book's XML, HTML and RTF."""
LARGEST_TEXT = 32 * _MEGABYTE
"""Limit: The size of a book's words."""
MOST_PARTS = 50_000
"""Limit: Files within a book."""
MOST_XML_ENTITIES = 0
"""Limit: XML entities that a book declares. None is expanded or fetched."""
DEEPEST = 256
"""Limit: Levels of a book's XML. This is libxml2's own limit."""


def over(limit: int) -> str:
    return f"over the limit of {limit // _MEGABYTE} MB"
