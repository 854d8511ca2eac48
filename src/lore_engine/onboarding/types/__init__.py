"""Finds each note's type from all its signs, and the patterns for lore.yaml that give it."""
