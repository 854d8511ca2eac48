"""What makes a file, a key or a piece of text secret, whatever its format."""
