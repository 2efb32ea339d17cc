"""Code and its terms are most of a ledger, so they are stored as Zstandard frames."""

from cramjam import DecompressionError, zstd

DAMAGE = (DecompressionError, UnicodeDecodeError)  # what `unpacked` raises for a damaged frame


def packed(text: str) -> bytes:
    return bytes(zstd.compress(text.encode(), level=1))


def unpacked(frame: bytes) -> str:
    return str(zstd.decompress(frame), "utf-8")


def from_hex(key: str) -> bytes:
    """SQLite has `unhex` only from 3.41."""
    return bytes.fromhex(key)
