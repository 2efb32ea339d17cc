"""What the reviewer of a change must have seen, and whether they have."""
