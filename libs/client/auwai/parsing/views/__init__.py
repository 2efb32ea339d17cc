"""What a grammar is given in place of a file that it could not read as it is.

A view is a function from bytes to bytes. It keeps every row, and for facts every column too.
"""

from collections.abc import Callable

View = Callable[[bytes], bytes]

_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def blank(data: bytes) -> bytes:
    return data.translate(_SPACES)
