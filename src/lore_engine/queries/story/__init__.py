"""Questions about scenes, and about the order of moments."""
