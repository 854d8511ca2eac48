"""The secrecy that a claim takes from other sources, and that its own reader therefore cannot give it."""
