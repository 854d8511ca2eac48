"""Scenes: where they begin in a manuscript, and what files state of them."""
