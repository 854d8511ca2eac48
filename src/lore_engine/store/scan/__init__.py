"""Unfiltered searches for the checks and for ingest; never for an answer."""
