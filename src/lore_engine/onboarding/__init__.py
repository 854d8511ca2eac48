"""What `lore init` proposes for a folder that already holds a world."""
