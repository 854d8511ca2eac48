"""Every change that no file holds: tool writes, the journal, review and undo."""
