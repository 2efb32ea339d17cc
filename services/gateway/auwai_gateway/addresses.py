"""Where a request comes from, as far as a limit on callers with no good token needs to know."""

import re
from contextlib import suppress
from ipaddress import IPv6Network, ip_address

from aiohttp import web

_WITH_PORT = re.compile(r"\[(.+)\](?::\d+)?|([\d.]+):\d+")


def address_of(request: web.Request) -> str:
    """The peer, or the caller for whom a peer on a private network says that it forwards.

    A proxy adds the last entry of X-Forwarded-For. The peer stays in the name, so one that makes
    that entry up cannot pass for anyone behind a real proxy.
    """
    peer = request.remote or ""
    with suppress(ValueError):
        if ip_address(peer).is_global:
            return _network(peer)
        last = ",".join(request.headers.getall("X-Forwarded-For", [])).rpartition(",")[2].strip()
        bare = _WITH_PORT.fullmatch(last)
        return f"{_network(bare[1] or bare[2] if bare else last)} by way of {peer}"
    return peer


def _network(text: str) -> str:
    """One IPv6 caller has a whole /64 to choose from."""
    address = ip_address(text)
    address = getattr(address, "ipv4_mapped", None) or address
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))
