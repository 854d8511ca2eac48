"""Loads many new files, or a large one, as a first ingest has to."""
