"""What the files that an ingest has read give away, where hiding more would be a guess."""
