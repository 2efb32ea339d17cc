"""From a use of a name to what it means. It reads a `Project`, and does no I/O of its own."""
