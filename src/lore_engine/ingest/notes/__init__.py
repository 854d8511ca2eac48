"""What notes need of each other: distinct ids, their neighbours' types, and their calendar events."""
