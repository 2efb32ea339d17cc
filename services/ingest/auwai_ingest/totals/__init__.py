"""Coverage by file and folder, which each process keeps in step with the change feed."""
