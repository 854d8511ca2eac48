"""Reads for an answer, always filtered for one viewer."""
