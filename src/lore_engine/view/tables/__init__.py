"""A template's instances and a log's entries, as tables."""
