"""Terraform, with its blocks called what expressions call them: `var.region`, `local.prefix`."""

import re

_AS_USED = {b"variable": b"var", b"locals": b"local"}
_BLOCK = re.compile(rb"(?m)^([ \t]*)(variable(?=[ \t]+[\"\w])|locals(?=[ \t]*\{))")


def as_used(data: bytes) -> bytes:
    return _BLOCK.sub(lambda block: block[1] + _AS_USED[block[2]].ljust(len(block[2])), data)
