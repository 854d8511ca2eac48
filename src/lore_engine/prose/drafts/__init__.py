"""Checking a draft against canon."""
