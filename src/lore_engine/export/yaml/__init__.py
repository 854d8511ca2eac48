"""A world as our own YAML."""
