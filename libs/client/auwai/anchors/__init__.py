"""Finding some lines again after edits, for findings and claims."""
