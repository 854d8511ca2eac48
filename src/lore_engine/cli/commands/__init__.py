"""One module for each `lore` command, named after it."""
