"""Merging sync events, one module for each type of event."""
