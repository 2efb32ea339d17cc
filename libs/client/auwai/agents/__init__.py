"""Coding agents: what differs between their hosts, their hooks, and their installation."""
