"""The store as one file in the world's folder."""
