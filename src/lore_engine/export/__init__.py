"""Taking a world out: exports for other programs, and backups."""
