"""Putting a world into Cognee, and having Cognee read its prose."""
