"""Checks that an answer rests on code that was read. That says nothing of whether it is true."""
