"""A checkout on disk: its root, git, config, locks and sessions. Nothing here opens the ledger."""
