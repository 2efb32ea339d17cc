"""Who gets in, how often, and over what."""

import json
import socket
import ssl
from contextlib import ExitStack, closing
from datetime import UTC, datetime, timedelta
from http.client import HTTPSConnection
from ipaddress import ip_address
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from auwai_gateway import failures
from tests.support.deployment import ADMIN, deployment_at
from tests.support.waiting import eventually

DAY = timedelta(days=1)


def test_the_auth_file_is_followed_through_a_secrets_swap_and_a_broken_edit(checkout, tmp_path):
    """As the kubelet does it: `auth.json` leads through the link `..data`, which is replaced."""
    mount = tmp_path / "mount-\udce9"  # a name in Latin-1, which the log must survive
    made = [checkout.json("admin", "token", n, "--repo-id", "*", "--scope", "read") for n in "ab"]

    def publish(version, text):
        (mount / version).mkdir(parents=True)
        (mount / version / "auth.json").write_text(text)
        (mount / "next").symlink_to(version)
        (mount / "next").replace(mount / "..data")

    publish("1", json.dumps({"tokens": made[0]["tokens"]}))
    (mount / "auth.json").symlink_to("..data/auth.json")
    assert made[0]["token"] not in (mount / "auth.json").read_text()
    with deployment_at(tmp_path / "service", AUWAI_AUTH_FILE=str(mount / "auth.json")) as service:
        apis, log = [service.new_repo().as_(m["token"]) for m in made], service.parts["gateway"].log

        def statuses():
            return [api.try_get("/v1/facts").status for api in apis]

        assert statuses() == [200, 401]
        assert apis[0].try_post("/v1/sync", events=[]).status == 403
        publish("2", json.dumps({"tokens": made[1]["tokens"]}))
        eventually(lambda: statuses() == [401, 200])
        publish("3", '{"tokens": ')
        eventually(lambda: statuses() and 'one stays in force"' in log.read_text())
        assert statuses() == [401, 200]


def test_a_principal_over_its_rate_gets_429_alone_and_only_for_a_moment(tmp_path):
    with deployment_at(tmp_path, AUWAI_RATE_LIMIT="3") as service:
        api = service.new_repo()
        replies = (api.try_get("/v1/repos") for _ in range(1000))
        refused = next(reply for reply in replies if reply.status != 200)
        assert (refused.problem, refused.headers["Retry-After"]) == ((429, "rate_limited"), "1")
        assert api.as_("reader").try_get("/v1/repos").status == 200
        eventually(lambda: api.try_get("/v1/repos").status == 200)


def test_failed_sign_ins_are_limited_and_shut_out_nobody_behind_the_same_proxy(tmp_path):
    with deployment_at(tmp_path) as service:

        def ask(token, forwarded="192.0.2.1"):
            headers = {"X-Forwarded-For": forwarded}
            return service.new_repo().as_(token).send("GET", "/v1/repos", headers=headers)

        assert {ask(f"guess-{n}", f"10.0.0.{n}, 192.0.2.1:{n}").status for n in range(60)} == {401}
        held = ask("one more")
        assert held.problem == (429, "rate_limited")
        assert (held.headers["Retry-After"], held.headers["WWW-Authenticate"]) == ("1", "Bearer")
        assert [ask("reader").status, ask(None).status] == [200, 401]
        assert "from 192.0.2.1 by way of 127.0.0.1" in service.parts["gateway"].log.read_text()

        stale = [ask("stale", f"2001:db8::{n}").status for n in range(61)]
        assert stale == [401] * 60 + [429]
        assert ask("a typo", "2001:db8::1").status == ask("a typo", "unknown").status == 401


def test_failures_from_countless_addresses_share_a_count_and_all_end_with_the_minute(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(failures, "time", clock)
    counted = failures.Failures()
    assert sum(counted.admits(f"address {n}", f"guess {n}") for n in range(5000)) == 1000 + 60
    clock.monotonic = lambda: 61
    assert counted.admits("address 4999", "guess 4999")


def test_idle_and_slow_clients_hold_up_nobody_and_are_dropped(tmp_path):
    head = f"POST /v1/sync HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer {ADMIN}\r\n"
    openings = ["", head, head + "Content-Length: 100\r\n\r\n{"] * 50
    with deployment_at(tmp_path, AUWAI_IDLE_SECONDS="2") as service, ExitStack() as stack:
        api, address = service.new_repo(), ("127.0.0.1", urlsplit(service.url).port)
        links = [stack.enter_context(socket.create_connection(address, 60)) for _ in openings]
        for link, opening in zip(links, openings, strict=True):
            link.sendall(opening.encode())
        assert api.create()["status"] == "queued"
        assert api.claim(kind="none", wait_seconds=3) is None  # a long poll is not idle
        assert [link.recv(12) for link in links] == [b"", b"", b"HTTP/1.1 408"] * 50


def write_certificate(cert, key):
    secret = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=test"), datetime.now(UTC)
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ip_address("127.0.0.1"))])
    draft = x509.CertificateBuilder(name, name, secret.public_key(), 1, now - DAY, now + DAY)
    signed = draft.add_extension(loopback, critical=False).sign(secret, hashes.SHA256())
    cert.write_bytes(signed.public_bytes(Encoding.PEM))
    key.write_bytes(secret.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))


def test_the_service_speaks_tls_to_a_client_that_trusts_it(new_checkout, tmp_path):
    cert, key = str(tmp_path / "cert.pem"), str(tmp_path / "key.pem")
    write_certificate(Path(cert), Path(key))
    with deployment_at(
        tmp_path / "service", flags=["--tls-cert", cert, "--tls-key", key]
    ) as service:
        assert service.url.startswith("https://")
        checkout = new_checkout(AUWAI_KNOWLEDGE_URL=service.url, AUWAI_KNOWLEDGE_TOKEN=ADMIN)
        assert "certificate verify failed" in checkout.error("sync")
        assert checkout.json("sync", env={"SSL_CERT_FILE": cert})["sent"] > 0
        port = {"AUWAI_PORT": str(urlsplit(service.url).port)}
        checkout.run("healthcheck", env=port | {"AUWAI_TLS_CERT": cert})
    assert "does not answer" in checkout.error("healthcheck", env=port)


def test_a_renewed_certificate_is_served_and_half_of_one_is_not(tmp_path):
    cert, key, new_cert, new_key = (tmp_path / name for name in ("c", "k", "new-c", "new-k"))
    write_certificate(cert, key)
    write_certificate(new_cert, new_key)
    old, flags = cert.read_text(), ["--tls-cert", str(cert), "--tls-key", str(key)]
    with deployment_at(tmp_path / "service", flags=flags) as service:
        port, log = urlsplit(service.url).port, service.parts["gateway"].log
        trusting = ssl.create_default_context(cadata=old)
        earlier = HTTPSConnection("127.0.0.1", port, context=trusting)
        earlier.connect()

        def served(host="127.0.0.1"):
            return ssl.get_server_certificate((host, port))

        cert.write_bytes(new_cert.read_bytes())
        eventually(lambda: served() and "not a PEM certificate" in log.read_text())
        assert served() == old
        key.unlink()
        eventually(lambda: served() and "No such file" in log.read_text())
        assert served() == old
        new_key.replace(key)
        eventually(lambda: served() == served("localhost") == new_cert.read_text())
        with closing(earlier):
            earlier.request("GET", "/livez")
            assert earlier.getresponse().status == 200
