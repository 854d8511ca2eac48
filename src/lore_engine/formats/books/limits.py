"""How large a book may be."""

_MEGABYTE = 2**20

LARGEST_FILE = 256 * _MEGABYTE
LARGEST_UNPACKED = 512 * _MEGABYTE
LARGEST_PART = 128 * _MEGABYTE
"""Of all the XML, HTML and RTF that is read from one book."""
LARGEST_TEXT = 32 * _MEGABYTE
MOST_PARTS = 50_000
DEEPEST = 256
"""The limit that libxml2 sets on nesting."""


def over(limit: int) -> str:
    return f"over the limit of {limit // _MEGABYTE} MB"
