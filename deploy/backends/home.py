"""The folder that the servers share: their password, and a certificate with its authority."""

import secrets
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deploy.backends.programs import run
from deploy.backends.server import hand_over


def make_home(home: Path, password: str) -> None:
    (home / "password").write_text(password)
    request = ("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "365")
    run(
        *(*request, "-subj", "/CN=Auwai test CA", "-keyout", "ca.key", "-out", "ca.pem"),
        *("-addext", "keyUsage=keyCertSign"),
        cwd=home,
    )
    # For `localhost` alone, so that 127.0.0.1 is a name that the certificate lacks.
    run(
        *(*request, "-subj", "/CN=localhost", "-keyout", "key.pem", "-out", "cert.pem"),
        *("-CA", "ca.pem", "-CAkey", "ca.key", "-addext", "subjectAltName=DNS:localhost"),
        *("-addext", "basicConstraints=CA:FALSE"),
        cwd=home,
    )
    for path in (home, *home.iterdir()):
        hand_over(path)


@contextmanager
def temporary_home() -> Iterator[Path]:
    """In the system's temporary folder, which a server's unprivileged user can reach."""
    with tempfile.TemporaryDirectory(prefix="auwai-") as folder:
        make_home(Path(folder), secrets.token_hex(8))
        yield Path(folder)
