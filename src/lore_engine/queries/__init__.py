"""Questions, asked of a View."""
