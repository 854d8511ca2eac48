"""Who may know what: a viewer's groups, tiers and present, and why a claim is hidden."""
