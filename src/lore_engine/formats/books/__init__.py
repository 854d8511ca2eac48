"""Reads books where they are written. Each format gives a `Book`, which is then read as any chapter is."""
