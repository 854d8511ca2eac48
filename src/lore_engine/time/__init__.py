"""Calendars, dates and windows. Nothing here reads a file or the store."""
