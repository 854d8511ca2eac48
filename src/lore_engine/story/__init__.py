"""Story time: scenes, moments, kinship and routes. Nothing here reads a file or the store."""
