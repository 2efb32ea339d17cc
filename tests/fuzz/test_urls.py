"""The URLs are only parsed. Nothing here connects."""

from contextlib import suppress
from pathlib import Path
from unittest.mock import patch
from urllib.parse import quote
from urllib.request import Request

from hypothesis import example, given
from hypothesis import strategies as st

from auwai.checkout.config import checked_url
from auwai.checkout.remotes import default_repo_id
from auwai.errors import ConfigError
from auwai_adapters.database import driver_for
from auwai_adapters.queues.kafka import cluster_options, parse_servers
from auwai_adapters.queues.redis.connecting import _pool
from auwai_adapters.urls import ServerUrl
from auwai_protocol.errors import SetupError
from tests.support.fuzzing import jumbles, seeded

PARSERS = {
    **dict.fromkeys(["sqlite", "postgresql", "mysql"], lambda url: driver_for(url).location),
    **dict.fromkeys(
        ["redis", "redis+sentinel"], lambda url: bool(_pool(ServerUrl(url, "queue"), "auwai"))
    ),
    "kafka": lambda url: bool(cluster_options(parse_servers(url))),
}
tails = jumbles(
    [
        *("host", "user", "1", "99999", "\u0663", "::1", "a" * 70, "%00", "%ff", "%", "\u2100"),
        *(*":@/?#[]&=,;. \t\\", "..", "[::1]", "host/name?", "host/1?", "/a/", "connect_timeout="),
        *("sslmode=", "verify-ca", "sslrootcert=", "sslcert=", "sslkey=", "sasl_mechanism="),
        *("options=", "-c", "%5C"),
    ],
    most=8,
)


@seeded(250)
@given(st.sampled_from(sorted(PARSERS)), tails)
@example("sqlite", "/%00")
@example("mysql", "host/name?sslrootcert=%00")
def test_a_stores_url_is_taken_or_refused_in_one_line(scheme, tail):
    try:
        assert PARSERS[scheme](f"{scheme}://{tail}")
    except SetupError as error:
        assert "URL" in str(error) and "\n" not in str(error)


@seeded(250)
@given(st.sampled_from(["postgresql", "mysql", "redis", "kafka"]), tails, tails, tails)
def test_a_password_is_never_shown_even_if_it_is_not_escaped(scheme, before, after, tail):
    try:
        shown = PARSERS[scheme](f"{scheme}://user:{before}hunter2{after}@host{tail}")
    except SetupError as error:
        shown = error
    assert "hunter2" not in str(shown)


@seeded(100)
@given(tails)
@example("a..b")
def test_a_stores_hosts_are_refused_or_can_be_looked_up(hosts):
    with suppress(SetupError):
        for host, port in ServerUrl(f"kafka://{hosts}", "queue").addresses:
            assert len(max(host.encode("idna").split(b"."), key=len)) < 64
            assert 0 <= (port or 0) < 65536


@seeded(100)
@given(st.text(), st.text())
def test_an_escaped_login_comes_back_exactly(user, password):
    url = ServerUrl(f"mysql://{quote(user, safe='')}:{quote(password, safe='')}@host/name", "any")
    assert (url.user, url.password, url.addresses) == (user, password, [("host", None)])


@seeded(150)
@given(tails)
@example("%ff")
@example("a..b")
def test_a_services_url_is_refused_or_can_be_put_in_a_request(tail):
    with suppress(ConfigError):
        request = Request(checked_url("url", f"https://{tail}") + "/v1/sync")
        assert request.selector.endswith("/v1/sync")
        assert request.host.encode("idna").decode().isprintable()  # as the resolver is asked


@seeded(150)
@given(st.sampled_from(["https://", "ssh://", ""]), tails, tails)
@example("https://", "", "[host/repo")
def test_any_git_remote_gives_a_repository_id_without_its_password(scheme, after, tail):
    remote = f"{scheme}user:hunter2{after}@{tail}" if scheme else tail
    with patch.multiple(
        "auwai.checkout.git", remote_url=lambda _: remote, first_commit=lambda _: "abc"
    ):
        assert "hunter2" not in default_repo_id(Path())
