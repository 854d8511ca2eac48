"""The reader: what has been told by each scene, and the private copy of the store that holds no more than that."""
