"""Works with an author's prose: extracts claims from it, and checks drafts against canon."""
