"""Setting a checkout up, and checking that it works: `init` and `doctor`."""
