"""The secrecy that a claim takes from other sources, which a file's reader cannot know."""
