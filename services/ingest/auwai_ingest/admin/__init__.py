"""What `auwai admin` does to the tables of ingest. All of it is safe beside a running service."""
