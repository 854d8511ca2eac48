"""Bridges to the graphs that other programs keep: Neo4j and Cognee."""
