"""Our own YAML and JSON, read and written."""
