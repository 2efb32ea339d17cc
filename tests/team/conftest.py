import sqlite3
from contextlib import closing

import pytest

from tests.support.checkout import SAMPLE, Checkout, functions
from tests.support.deployment import deployment_at

CODE = SAMPLE | {"big.py": functions(40)}


@pytest.fixture
def clone(new_checkout, tmp_path, environment, api):
    """Makes a member's checkout, cloned from the remote that the whole team pushes to."""
    new_checkout("first", CODE).git("clone", "-q", "--bare", ".", tmp_path / "origin.git")

    def make(name, *options, token=api.token):
        variables = {"AUWAI_AGENT_ID": name, "AUWAI_KNOWLEDGE_TOKEN": token}
        checkout = Checkout(tmp_path / name, environment | variables)
        checkout.git("clone", "-q", *options, f"file://{tmp_path}/origin.git", ".")
        checkout.run("init", "--url", api.url, "--repo-id", api.repo_id)
        return checkout

    return make


class Operator(Checkout):
    """Whoever looks after a service on SQLite, with `auwai admin` and the database's own tools."""

    @property
    def database(self):
        return self.environment["AUWAI_DATABASE"].removeprefix("sqlite://")

    def change(self, statement):
        with closing(sqlite3.connect(self.database)) as link, link:
            link.execute(statement)

    def purge_all(self):
        """The ids come from the database, since the API lists none that was merged away."""
        with closing(sqlite3.connect(self.database)) as link:
            held = link.execute("SELECT repo_id FROM repos").fetchall()
        for (repo_id,) in held:
            self.run("admin", "purge", repo_id, "--yes")

    def back_up(self):
        _copy(self.database, self.root / "backup.sqlite")

    def restore(self):
        """Under the running service."""
        _copy(self.root / "backup.sqlite", self.database)


def _copy(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@pytest.fixture(scope="session")
def spare_service(tmp_path_factory):
    with deployment_at(tmp_path_factory.mktemp("spare")) as deployment:
        yield deployment


@pytest.fixture
def own_service(spare_service, new_checkout, environment, tmp_path):
    """The API, the operator and a maker of members, of a service that a test may do anything to."""
    api = spare_service.new_repo()
    database = f"sqlite://{spare_service.parts['gateway'].log.parent}/knowledge.sqlite"
    operator = Operator(tmp_path / "operator", environment | {"AUWAI_DATABASE": database})

    def member(name, token=api.token):
        checkout = new_checkout(name, AUWAI_AGENT_ID=name, AUWAI_KNOWLEDGE_TOKEN=token)
        checkout.run("init", "--url", api.url, "--repo-id", api.repo_id)
        return checkout

    yield api, operator, member
    operator.purge_all()
