"""The queries behind the read tools. Each takes a `View`, and most return JSON."""
