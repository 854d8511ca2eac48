"""Sticky secrecy: whatever a change would open as a side effect is held, until the author releases it."""
