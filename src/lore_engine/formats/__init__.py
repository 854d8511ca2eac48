"""One module for each file format: bytes in, claims out. Knows no store."""
