"""Ranking what a search finds. Scores count only what the viewer sees. It loads NumPy, so import it late."""
