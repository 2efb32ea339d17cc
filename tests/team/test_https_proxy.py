"""A service behind HTTPS_PROXY. One socket on loopback plays both."""

import socket
import ssl
import threading
from http.client import parse_headers

import pytest

from deploy.backends.home import temporary_home

URL = "https://localhost:1"  # nothing listens there, so only the proxy can answer for it
BUSY, REFUSED = "429 Too Many Requests\r\nRetry-After: 1", "403 Forbidden"
ERROR = '{"error": {"code": "forbidden", "message": "the last answer"}}'


@pytest.fixture
def alice(new_checkout):
    return new_checkout(AUWAI_KNOWLEDGE_URL=URL, AUWAI_KNOWLEDGE_TOKEN="secret")


def answer_in_tunnels(listener, context):
    for status in (BUSY, BUSY, REFUSED):
        answer(listener.accept()[0], context, status)


def answer(link, context, status):
    with link:
        with link.makefile("rb") as lines:
            assert lines.readline().startswith(b"CONNECT localhost:1 ")
            assert "Authorization" not in parse_headers(lines)
        link.sendall(b"HTTP/1.0 200 OK\r\n\r\n")
        with context.wrap_socket(link, server_side=True) as tunnel, tunnel.makefile("rb") as lines:
            assert lines.readline().startswith(b"GET /v1/jobs?")
            assert parse_headers(lines)["Authorization"] == "Bearer secret"
            tunnel.sendall(f"HTTP/1.0 {status}\r\n\r\n{ERROR}".encode())


@pytest.mark.runs("openssl")
def test_every_try_at_a_busy_service_is_encrypted(alice):
    with temporary_home() as home, socket.create_server(("127.0.0.1", 0)) as listener:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        context.load_cert_chain(home / "cert.pem", home / "key.pem")
        threading.Thread(target=answer_in_tunnels, args=(listener, context), daemon=True).start()
        variables = {
            "HTTPS_PROXY": f"http://127.0.0.1:{listener.getsockname()[1]}",
            "SSL_CERT_FILE": str(home / "ca.pem"),
        }
        assert "the last answer" in alice.error("jobs", "list", env=variables)


def test_a_proxy_that_is_down_is_named_unless_no_proxy_passes_it_by(alice):
    proxy = {"HTTPS_PROXY": "http://user:hunter2@127.0.0.1:2"}
    assert f"{URL} through the proxy 127.0.0.1:2: " in alice.error("sync", env=proxy)
    assert f"{URL}: " in alice.error("sync", env=proxy | {"NO_PROXY": "localhost"})
