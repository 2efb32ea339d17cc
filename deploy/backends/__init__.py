"""Real databases and brokers on loopback, for tests, with no container engine."""
