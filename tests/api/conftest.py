"""The API suite runs against both shapes of the service."""

import pytest

from tests.support.deployment import deployment_at


@pytest.fixture(scope="session", params=[1, 3], ids=["one process", "three processes"])
def deployment(request, tmp_path_factory):
    with deployment_at(tmp_path_factory.mktemp("api"), request.param) as running:
        yield running


@pytest.fixture
def api(deployment):
    return deployment.new_repo()
