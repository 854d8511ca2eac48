"""Consistency rules, and running the ones that a change bears on."""
