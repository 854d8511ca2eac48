"""Answering a question in character."""
