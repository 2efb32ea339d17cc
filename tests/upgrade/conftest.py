import pytest

from scripts.releases import RELEASES
from tests.support.releases import unpack


@pytest.fixture(scope="session", params=RELEASES)
def release(request, tmp_path_factory):
    return unpack(request.param, tmp_path_factory.mktemp("release"))


@pytest.fixture
def old_member(release, new_checkout, api):
    """Makes a checkout in team mode that only the earlier release has touched."""

    def make(name, **options):
        variables = {"AUWAI_AGENT_ID": name, "AUWAI_KNOWLEDGE_TOKEN": api.token}
        checkout = release.at(new_checkout(name, **variables, **options))
        checkout.run("init", "--url", api.url, "--repo-id", api.repo_id)
        return checkout

    return make
