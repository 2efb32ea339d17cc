"""Delivering lines to a session, and crediting it with those that arrived."""
