"""Ranked search of the code. A result points at lines, and is no read of them."""
