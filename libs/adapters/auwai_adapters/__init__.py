"""Databases and queues, each behind one interface. Nothing outside this package names a backend."""
