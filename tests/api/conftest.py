"""The conformance suite: the API on every database and queue, as one process and as three."""

import os
from types import SimpleNamespace
from typing import NamedTuple

import pytest

from tests.support.backends import fresh_pair, needs
from tests.support.deployment import Deployment, deployment_at


class Shape(NamedTuple):
    database: str
    queue: str
    processes: int


ON_EACH_DATABASE = [
    Shape("sqlite", "db", 1),
    Shape("sqlite", "db", 3),
    Shape("postgresql", "db", 1),
    Shape("mysql", "db", 1),
    Shape("mariadb", "db", 1),
]
ON_EACH_BROKER = [
    Shape("sqlite", "redis", 1),
    Shape("postgresql", "rabbitmq", 1),
    Shape("sqlite", "kafka", 1),
]


def pytest_generate_tests(metafunc):
    uses_jobs = getattr(metafunc.module, "ON_EVERY_QUEUE", False)
    shapes = [
        pytest.param(shape, marks=needs(*shape[:2]), id="-".join(map(str, shape)))
        for shape in ON_EACH_DATABASE + ON_EACH_BROKER * uses_jobs
    ]
    metafunc.parametrize(
        "shape", [None] if metafunc.config.getoption("--stack") else shapes, scope="module"
    )


@pytest.fixture(scope="module")
def deployment(shape, tmp_path_factory, pytestconfig):
    if url := pytestconfig.getoption("--stack"):
        yield Deployment({"gateway": SimpleNamespace(url=url)}, os.environ["AUWAI_KNOWLEDGE_TOKEN"])
        return
    folder = tmp_path_factory.mktemp("api")
    with (
        fresh_pair(f"{shape.database}+{shape.queue}", folder) as variables,
        deployment_at(folder, shape.processes, forked=True, **variables) as running,
    ):
        yield running


@pytest.fixture
def api(deployment):
    return deployment.new_repo()
