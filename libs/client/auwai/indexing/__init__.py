"""Keeps the ledger's index in step with the checkout's files."""
