"""Chapters: prose that is a source, and no entity."""
