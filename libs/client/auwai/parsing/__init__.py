"""From a file's bytes to its chunks, facts, search terms and uses. No ledger, and no checkout."""
