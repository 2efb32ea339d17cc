"""`auwai admin merge`, beside a running service."""

import pytest

from auwai_adapters.database import Table
from auwai_server.server import Server
from tests.support import events
from tests.support.backends import each

pytestmark = pytest.mark.parametrize(
    "pair", each(["sqlite+db", "postgresql+db", "mysql+redis", "mariadb+db"])
)


@pytest.fixture
def repos(replica):
    service = replica()
    return service.new_repo(), service.new_repo()


@pytest.fixture
def merge(checkout, variables, repos):
    ids = [api.repo_id for api in repos]
    return lambda: checkout.run("admin", "merge", *ids, "--yes", env=variables)


def tree(name, **labels):
    return events.snapshot({"a.py": [name]}, labels=labels)


def column(api, name, field, **query):
    return [row[field] for row in api.rows(name, **query)]


def test_a_prune_takes_nothing_from_a_merge_under_way(checkout, variables, repos, monkeypatch):
    def prune():
        return checkout.json("admin", "prune", "--older-than", 0, env=variables)

    def pages_after_a_prune(*arguments, **options):
        prune()
        return pages(*arguments, **options)

    (source, target), pages = repos, Table.pages
    trees = tree("c0"), tree("c1", branch="task"), tree("c2")
    source.sync(*trees, events.read("c1"))
    target.sync(events.finding("f"))
    with monkeypatch.context() as patched:
        for name, value in variables.items():
            patched.setenv(name, value)
        patched.setattr(Table, "pages", pages_after_a_prune)
        Server({}, {}).merge(source.repo_id, target.repo_id)
    found = [target.get("/v1/coverage", snapshot=it["snapshot"]) for it in trees]
    assert [(it["total_chunks"], it["read_chunks"]) for it in found] == [(1, 0), (1, 1), (1, 0)]
    assert prune()["snapshots"] == 1
