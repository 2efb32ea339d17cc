"""The ingest service: merges the events of many ledgers, and answers questions about the result."""
