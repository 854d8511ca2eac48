"""Keeping a copy of a world in Neo4j, and reading a graph out of it."""
