"""From prose to claims: extraction, and the checking of drafts."""
