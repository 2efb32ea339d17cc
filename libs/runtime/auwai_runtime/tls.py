"""The service's certificate, which is renewed while it runs."""

import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from auwai_protocol.errors import SetupError
from auwai_runtime.reloading import Reloading


def server_context(cert: Path, key: Path | None) -> ssl.SSLContext:
    """A context that serves each new connection with the last good pair in these files."""

    def read() -> bytes:
        with _explained():
            return cert.read_bytes() + (key.read_bytes() if key else b"")

    def load(_: bytes) -> ssl.SSLContext:
        # Into a new context: half a pair would spoil the one that is in use.
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        with _explained():
            context.load_cert_chain(cert, key, password="")
        return context

    def choose(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = pair.current()

    pair = Reloading("the TLS certificate", read, load)
    first = pair.current()
    first.sni_callback = choose  # called in every handshake, whether or not it names a server
    return first


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = "they are not a PEM certificate and its unencrypted key"
        cause = cause if isinstance(error, ssl.SSLError) else str(error.strerror)
        raise SetupError(f"cannot use --tls-cert and --tls-key: {cause}") from None
