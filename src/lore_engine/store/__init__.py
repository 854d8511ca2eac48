"""All SQL, and the only room that knows which database it speaks to."""
