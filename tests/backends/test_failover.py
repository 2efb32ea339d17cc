"""A real replica takes over from its primary, while callers write."""

import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest
import redis

from deploy.backends.brokers import Sentinel
from deploy.backends.home import temporary_home
from deploy.backends.kinds import DATABASES, QUEUES
from deploy.backends.replication import REPLICATIONS
from deploy.backends.server import ADMIN, USER
from scripts.faults.relay import relay_to
from tests.support import events
from tests.support.backends import OWN_SERVERS, each
from tests.support.deployment import deployment_at
from tests.support.waiting import eventually


@pytest.fixture
def resources():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def servers(store, resources):
    home = resources.enter_context(temporary_home())
    servers = resources.enter_context(closing(REPLICATIONS[(DATABASES | QUEUES)[store]](home)))
    servers.primary.start()
    servers.add_replica()
    return servers


@pytest.fixture
def serve(store, resources, tmp_path):
    def start(url):
        on_redis = {"AUWAI_QUEUE": "redis", "AUWAI_QUEUE_URL": url}
        variables = on_redis if store == "redis" else {"AUWAI_DATABASE": url}
        folder = tmp_path / uuid.uuid4().hex
        return resources.enter_context(deployment_at(folder, **variables)).new_repo()

    return start


def url_at(server, *ports):
    url, hosts = next(iter(server.variables().values())), (f"127.0.0.1:{it}" for it in ports)
    return url.replace(f"localhost:{server.port()}", ",".join(hosts))


def is_ready(api):
    return api.try_get("/readyz").status == 200


@contextmanager
def writing(api):
    """Callers make findings and jobs all through the block, and a few more of each at both ends.

    Yields the ids of those that were acknowledged.
    """
    findings, jobs, is_over = set(), set(), threading.Event()

    def write():
        while not is_over.wait(0.02):
            name = uuid.uuid4().hex
            synced = api.try_post("/v1/sync", events=[events.finding(name)])
            created = api.try_post("/v1/jobs", kind="k", payload={})
            assert {synced.status, created.status} <= {200, 201, 503}
            findings.update([name] * (synced.status == 200))
            jobs.update([created.body["job"]["job_id"]] if created.status != 503 else [])

    def await_progress():
        goals = len(findings) + 10, len(jobs) + 10
        eventually(lambda: len(findings) >= goals[0] and len(jobs) >= goals[1])

    with ThreadPoolExecutor() as pool:
        writers = [pool.submit(write) for _ in range(4)]
        try:
            await_progress()
            yield findings, jobs
            await_progress()
        finally:
            is_over.set()
    for writer in writers:
        writer.result()


def lost(api, findings, jobs):
    stored = {it["finding_id"] for it in api.rows("findings")}
    return findings - stored | jobs - {it["job_id"] for it in api.rows("jobs")}


@pytest.mark.parametrize("store", each(["postgresql", "mysql", "mariadb", "redis"], OWN_SERVERS))
def test_a_switchover_is_followed_and_loses_nothing(store, servers, serve, resources):
    """A relay is the one name. As with DNS, open connections stay where they are when it moves."""
    name = resources.enter_context(relay_to(lambda: servers.primary.port()))
    url = url_at(servers.primary, name.port)
    if store == "mariadb":  # past a host that is down, and as one whom `read_only` does not stop
        url = url_at(servers.primary, 1, name.port).replace(f"{USER}:", f"{ADMIN}:", 1)
    api = serve(url)
    with writing(api) as written:
        servers.demote()
        assert api.try_post("/v1/jobs", kind="k", payload={}).problem == (503, "unavailable")
        assert (is_ready(api), api.try_get("/livez").status) == (False, 200)
        servers.promote()
    assert is_ready(api)
    assert not lost(api, *written)


@pytest.mark.parametrize("store", each(["postgresql"], OWN_SERVERS))
def test_of_several_hosts_the_primary_is_used_and_a_replica_alone_serves_only_an_export(
    servers, serve, checkout
):
    replica_url = url_at(servers.replica, servers.replica.port())
    starting = "serve", "--allow-anonymous", "--port", "0", "--database", replica_url
    assert "it is read-only" in checkout.error(*starting)

    api = serve(url_at(servers.primary, 1, servers.replica.port(), servers.primary.port()))
    api.sync(events.finding("f1"))
    servers.demote()
    assert not is_ready(api)  # though no write has failed
    checkout.run("admin", "export", "all.gz", "--database", replica_url)
    servers.promote()
    eventually(lambda: is_ready(api))
    api.sync(events.finding("f2"))
    assert len(api.rows("findings")) == 2


@pytest.mark.parametrize("store", each(["redis"], OWN_SERVERS))
@pytest.mark.parametrize("former_primary", ["dies", "is never told"])
def test_the_primary_that_sentinel_names_is_used(
    servers, serve, resources, checkout, former_primary
):
    def link_to(server, username=ADMIN):
        link = redis.Redis("127.0.0.1", server.port(), username=username, password=server.password)
        return resources.enter_context(link)

    def goes_to_the_replica():
        job = api.try_post("/v1/jobs", kind="k", payload={}).body.get("job")
        return job and promoted.hexists("{auwai}:specs", job["job_id"])

    sentinel = Sentinel(servers.primary.folder.parent)
    sentinel.watched_port = servers.primary.port()
    resources.callback(sentinel.stop)
    sentinel.start()
    api = serve(url_at(sentinel, 1, sentinel.port()))  # the first is down
    asked, promoted = link_to(sentinel, None), link_to(servers.replica)
    eventually(lambda: any(it["master-port"] for it in asked.sentinel_slaves("jobs")))
    with writing(api):
        before = api.create()
        eventually(lambda: promoted.hexists("{auwai}:specs", before["job_id"]))
        if former_primary == "dies":
            servers.primary.stop()
        else:
            link_to(servers.primary).acl_setuser(ADMIN, True, commands=["-slaveof", "-replicaof"])
            asked.sentinel_failover("jobs")
        eventually(lambda: promoted.role()[0] == b"master")
        eventually(goes_to_the_replica)
    assert api.get(f"/v1/jobs/{before['job_id']}")["job"] == before

    url = url_at(sentinel, sentinel.port())
    starting = "serve", "--allow-anonymous", "--port", "0", "--queue", "redis", "--queue-url"
    assert "no working primary named x" in checkout.error(*starting, url.replace("/jobs", "/x"))
    assert "password" in checkout.error(*starting, f"{url}wrong")
