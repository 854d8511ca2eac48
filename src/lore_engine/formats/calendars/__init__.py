"""Calendars from Calendarium and Fantasy-Calendar, turned into what `calendar:` would say."""
