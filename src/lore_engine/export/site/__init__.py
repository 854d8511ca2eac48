"""The wiki as plain files: for one viewer, or for a reader at whichever chapter they choose."""
