"""URLs, passwords and TLS: what connects, and the one line that says why the rest do not."""

import re
import socket
import threading
from urllib.parse import unquote, urlsplit

import pytest

from auwai_adapters.database.postgres_url import PostgresUrl
from auwai_runtime.settings import load_settings
from tests.support.backends import DATABASES, OWN_SERVERS, VARIABLES, each, sql, url_of

SERVERS = ["postgresql", "mysql", "mariadb"]
WITH_LOGIN = [*SERVERS, "redis", "rabbitmq"]


@pytest.fixture
def refusal(checkout):
    def start(server, url, status=1):
        flags = ["--database"] if server in DATABASES else ["--queue", server, "--queue-url"]
        words = "serve", "--allow-anonymous", "--port", "0", *flags, url
        message = checkout.error(*words, status=status)
        secrets = ["hunter2", *re.findall(r"://[^:]*:([^@]+)@", url)]
        assert [each for each in secrets if each in message or unquote(each) in message] == []
        return message

    return start


@pytest.mark.parametrize(
    ("server", "url", "cause"),
    [
        ("postgresql", "postgres://u:hunter2/x@127.0.0.1:1/d", "percent-encode"),
        ("postgresql", "postgres://u:hunter2#x@127.0.0.1:1/d", "percent-encode"),
        ("postgresql", "postgres://u:hunter2/d", "port that is not a number"),
        ("postgresql", "postgres://u:hunter2@127.0.0.1:1/d?sslmode=on", "sslmode"),
        ("postgresql", "postgres://u:hunter2@127.0.0.1:1/d?gssencmode=require", "GSSAPI"),
        ("postgresql", "postgres://u:hunter2@127.0.0.1:1/d?require_auth=gss", "not supported"),
        (
            "postgresql",
            "postgres://127.0.0.1:1/d?sslrootcert=system&sslmode=require",
            "verify-full",
        ),
        ("redis", "redis+sentinel://u:hunter2@127.0.0.1:1", "the Sentinels' primary"),
        ("mysql", "mysql://u:[hunter2@127.0.0.1:1/d", "percent-encode"),
        ("mysql", "mysql://u:hunter2@127.0.0.1:1", "a database's name"),
        ("mysql", "mysql://u@127.0.0.1:1/d?password=hunter2", "the option 'password'"),
        ("mysql", "mysql://u:hunter2@127.0.0.1:1/d?ssl-ca=/no/such.pem", "cannot be read"),
        ("mysql", "mysql://127.0.0.1:1/d;user=u;password=hunter2", "do not follow a ?"),
        ("redis", "amqp://u:hunter2@127.0.0.1:1", "must start with redis://"),
        ("redis", "redis://u:hunter2@127.0.0.1:1/jobs", "a database's number"),
        ("redis", "", "needs --queue-url, or REDIS_URL"),
        ("rabbitmq", "amqp://u:hunter2@/", "must name one host"),
        ("kafka", "kafka://u:hunter2@127.0.0.1:1?sasl_mechanism=x", "sasl_mechanism"),
    ],
)
def test_a_wrong_url_is_named(refusal, server, url, cause):
    assert cause in refusal(server, url, status=2)


def test_a_url_may_be_spelt_as_the_servers_own_tools_spell_it(refusal):
    assert "redis://:***@127.0.0.1:1" in refusal("redis", "redis://hunter2@127.0.0.1:1")
    assert "connection refused" in refusal("kafka", "PLAINTEXT://127.0.0.1:1")
    for prefix in ("SASL_SSL", "kafka+ssl"):
        message = refusal("kafka", f"{prefix}://127.0.0.1:1,{prefix}://127.0.0.1:2")
        assert "kafkas://127.0.0.1:1,127.0.0.1:2: connection refused" in message


def test_each_host_that_cannot_be_used_is_named(refusal):
    message = refusal("mysql", "mysql://u:hunter2@127.0.0.1:1,127.0.0.1:2/d")
    assert message.endswith("127.0.0.1:1: connection refused; 127.0.0.1:2: connection refused")


@pytest.mark.parametrize(
    ("server", "url"),
    [
        ("postgresql", "postgresql://u:hunter2@{}/d?connect_timeout=5"),
        ("mysql", "mysql://u:hunter2@{}/d"),
        ("redis", "redis://u:hunter2@{}"),
        ("rabbitmq", "amqp://u:hunter2@{}"),
        ("kafka", "kafka://u:hunter2@{}"),
    ],
)
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_an_unreachable_server_is_named(refusal, server, url, host):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"{host}:{unused.getsockname()[1]}"
        assert re.search(
            rf"u:\*\*\*@{address}.*: connection refused$", refusal(server, url.format(address))
        )


@pytest.mark.parametrize("server", each(WITH_LOGIN, OWN_SERVERS))
def test_a_wrong_password_is_named(refusal, server):
    url = url_of(server)
    message = refusal(server, url.replace(urlsplit(url).password, "hunter2"))
    assert re.search("password|Login was refused", message)


@pytest.mark.parametrize("server", each(["postgresql", "mysql", "rabbitmq"], OWN_SERVERS))
def test_a_database_or_vhost_that_is_not_there_is_named(refusal, server):
    message = refusal(server, url_of(server) + "-absent")
    assert re.search("does not exist|denied .* to database", message)


def with_tls(server, host="localhost", trusted=True):
    url = VARIABLES.get(f"{server.upper()}_TLS_URL") or url_of(server) + "?sslmode=verify-full"
    authority = f"{'&' if '?' in url else '?'}sslrootcert={VARIABLES[OWN_SERVERS]}"
    return url.replace("localhost", host) + authority * trusted


@pytest.mark.parametrize("server", each(WITH_LOGIN, OWN_SERVERS))
def test_a_certificate_of_another_authority_or_name_is_refused(refusal, server):
    assert "certificate was refused" in refusal(server, with_tls(server, trusted=False))
    assert "mismatch" in refusal(server, with_tls(server, host="127.0.0.1"))


@pytest.mark.parametrize("database", each(SERVERS, OWN_SERVERS))
def test_sslmode_decides_whether_a_database_connection_is_encrypted(database):
    def is_encrypted(url):
        if database == "postgresql":
            return sql(url, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")[0][0]
        return bool(sql(url, "SHOW SESSION STATUS LIKE 'Ssl_cipher'")[0][1])

    plain = url_of(database)
    by_address = with_tls(database, "127.0.0.1").replace("verify-full", "verify-ca")
    assert all(
        map(is_encrypted, [plain, f"{plain}?ssl-mode=REQUIRED", with_tls(database), by_address])
    )
    assert not is_encrypted(f"{plain}?sslmode=disable")


PROVIDERS_URLS = {
    "postgresql": [
        "postgres://{}?keepalives=1&keepalives_idle=30&gssencmode=disable&tcp_user_timeout=9",
        "postgresql://{}?sslmode=require&channel_binding=require&sslrootcert={}",
        "postgres://{}?sslmode=require&supa=base-pooler.x",
        "postgresql://{}?pgbouncer=true&connection_limit=1&schema=public",
        "postgresql+asyncpg://{}?sslmode=no-verify&target_session_attrs=read-write&sslsni=1",
    ],
    "mysql": [
        "mysql://{}?reconnect=true",
        "mysql://{}?sslaccept=strict&sslrootcert={}",
        'mysql://{}?ssl={{"rejectUnauthorized":true}}&sslrootcert={}',
        "mysql+pymysql://{}?charset=utf8mb4",
    ],
}


@pytest.mark.parametrize("database", each(PROVIDERS_URLS, OWN_SERVERS))
def test_a_database_url_may_be_as_a_provider_hands_it_out(database):
    for shape in PROVIDERS_URLS[database]:
        url = shape.format(url_of(database).partition("://")[2], VARIABLES[OWN_SERVERS])
        assert sql(url, "SELECT 1") == [(1,)]


@pytest.mark.parametrize("server", each(["postgresql"], OWN_SERVERS))
def test_what_a_postgresql_url_asks_for_is_not_dropped(refusal, server):
    url = url_of(server)
    assert "certificate was refused" in refusal(server, f"{url}?channel_binding=require")
    assert '"keepalive"' in refusal(server, f"{url}?keepalive=1")


@pytest.mark.parametrize("pair", each(["sqlite+redis"], OWN_SERVERS))
def test_a_redis_url_may_be_as_a_provider_hands_it_out(replica):
    url = with_tls("redis", trusted=False).replace("rediss", "valkeys")
    assert replica(AUWAI_QUEUE_URL=f"{url}?ssl_cert_reqs=CERT_NONE&family=0").new_repo().create()


@pytest.mark.parametrize("pair", each(["sqlite+redis", "sqlite+rabbitmq"], OWN_SERVERS))
def test_a_queue_works_over_tls(replica, variables):
    api = replica(AUWAI_QUEUE_URL=with_tls(variables["AUWAI_QUEUE"])).new_repo()
    assert api.create()["job_id"] == api.claim()["job_id"]


@pytest.mark.parametrize("pair", each(["sqlite+kafka"], OWN_SERVERS))
def test_kafka_logs_in_by_the_sasl_mechanism_in_its_url(replica, refusal):
    url = f"kafka://u:hunter2@{url_of('kafka')}"  # this broker offers PLAIN, and believes anyone
    assert replica(AUWAI_QUEUE_URL=url).new_repo().get("/health")["queue"] == "kafka"
    assert "not support SCRAM-SHA-256" in refusal("kafka", url + "?sasl_mechanism=scram-sha-256")


@pytest.mark.parametrize("server", each(["mysql"]))
def test_mysql_is_sent_no_login_when_tls_is_required_and_not_offered(refusal, server):
    """The real server's greeting is passed on with its offer of TLS struck out."""
    real = urlsplit(url_of(server))
    with socket.create_connection((real.hostname, real.port or 3306)) as link:
        greeting = bytearray(link.recv(4096))
    greeting[greeting.index(0, 5) + 15] &= ~0x08
    received = []

    def greet():
        with listener.accept()[0] as client:
            client.sendall(greeting)
            received.append(client.recv(4096))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=greet, daemon=True)
        thread.start()
        url = f"mysql://u:hunter2@127.0.0.1:{listener.getsockname()[1]}/d?sslmode=require"
        assert "does not offer TLS" in refusal(server, url)
        thread.join()
    assert received == [b""]


def test_the_queue_url_comes_from_the_flag_then_the_variables_then_the_file(monkeypatch):
    def url(**flags):
        return load_settings(flags, {"queue": "Kafka", "queue_url": "file"}).required_queue_url()

    order = ["KAFKA_URL", "KAFKA_BOOTSTRAP_SERVERS", "AUWAI_QUEUE_URL"]
    for variable in order:
        monkeypatch.setenv(variable, "")
    monkeypatch.setenv("REDIS_URL", "another queue's")
    assert url() == "file"
    for variable in order:
        monkeypatch.setenv(variable, f"{variable}\n")
        assert url() == variable
    assert url(queue_url="flag") == "flag"


def test_a_plus_in_an_option_reaches_the_server_as_a_plus(refusal):
    received = []

    def listen():
        with listener, listener.accept()[0] as client:
            received.append(client.recv(4096))

    listener = socket.create_server(("127.0.0.1", 0))
    thread = threading.Thread(target=listen, daemon=True)
    thread.start()
    port = listener.getsockname()[1]
    refusal("redis", f"redis+sentinel://127.0.0.1:{port}/main?sentinel_password=a+b")
    thread.join()
    assert b"\r\na+b\r\n" in received[0]


def test_postgresql_settings_may_be_spelt_as_urlencode_spells_them():
    settings = PostgresUrl("postgresql://h/d?options=-c+work_mem%3D7MB+-c+x.y%3D1+2").settings
    assert (settings["work_mem"], settings["x.y"]) == ("7MB", "1+2")
