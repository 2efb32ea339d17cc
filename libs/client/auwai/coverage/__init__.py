"""How much of a snapshot, or of a diff, has been read."""
