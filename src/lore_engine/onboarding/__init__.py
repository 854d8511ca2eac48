"""Works out the lore.yaml that `lore init` proposes for a folder that already holds a world."""
