"""`healthcheck`."""

import http.client
import os
import ssl
from contextlib import closing

import click

from auwai.cli.options import Command
from auwai.cli.output import fail, show


@click.command(cls=Command)
@click.option(
    "--port", type=click.IntRange(1, 65535), help="Its port. [default: $AUWAI_PORT, else 8765]"
)
@click.option("--tls", is_flag=True, help="Use HTTPS. [default: if $AUWAI_TLS_CERT is set]")
def healthcheck(port: int | None, tls: bool) -> None:
    """Exit 0 if the service on this machine is ready. For a container's health check.

    \b
    Example:
      auwai healthcheck --port 8766
    """
    named = os.environ.get("AUWAI_PORT", "")
    address = "127.0.0.1", port or (int(named) if named.isdecimal() else 8765)
    link = http.client.HTTPConnection(*address, timeout=5)
    if tls or os.environ.get("AUWAI_TLS_CERT"):
        # Its certificate is for another name, and nothing secret is sent.
        link = http.client.HTTPSConnection(
            *address, timeout=5, context=ssl._create_unverified_context()
        )
    try:
        with closing(link):
            link.request("GET", "/readyz")
            status = link.getresponse().status
    except (OSError, http.client.HTTPException) as error:
        fail("unreachable", f"port {address[1]} does not answer: {error}")
    if status != 200:
        fail("unavailable", f"the service is not ready: /readyz answers {status}")
    show({"ok": True}, ["Ready."])
