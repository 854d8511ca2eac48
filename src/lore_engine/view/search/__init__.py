"""What a search reads: the texts that a viewer may see, and their embeddings."""
