"""Compiles template YAML, and holds the shipped library."""
