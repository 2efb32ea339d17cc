"""Recall: the notes that answer a question."""
