"""The jobs service: creates, leases and finishes jobs."""
