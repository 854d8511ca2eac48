"""All SQL, and the only package that knows which database is in use."""
