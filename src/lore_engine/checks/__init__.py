"""The consistency rules, and running those that a change affects."""
