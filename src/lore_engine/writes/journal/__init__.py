"""The journal: its file, merging two of them, and keeping the store in step with it."""
