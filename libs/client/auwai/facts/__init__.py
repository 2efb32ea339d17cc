"""Facts: short statements that point at code. They are never evidence that it was read."""
