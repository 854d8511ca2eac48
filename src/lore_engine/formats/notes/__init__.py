"""Markdown notes, as Obsidian and its like keep them. One note is one entity."""
