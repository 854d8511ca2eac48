"""Changes to the tables, with the look-ups that each table needs."""
