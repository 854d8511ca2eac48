"""Checks a whole book: each scene against canon, and against the other scenes."""
