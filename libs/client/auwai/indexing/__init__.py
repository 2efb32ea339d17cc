"""From the files of a checkout to the chunks and snapshot in its ledger."""
