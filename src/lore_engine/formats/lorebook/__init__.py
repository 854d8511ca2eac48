"""SillyTavern's lorebooks and character cards."""
