"""Finds the people, places and groups of a book, and the names that each goes by, with no LLM."""
