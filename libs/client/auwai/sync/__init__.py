"""Team mode: all that the client says to the service. No local command imports this."""
