"""Scenes and moments as one viewer knows them."""
