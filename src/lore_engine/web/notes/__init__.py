"""Notes as an editor would draw them, from the passages that a viewer may read."""
