"""Calendars, dates and windows. Pure."""
