"""The clients of models: an LLM, and an embedder."""
