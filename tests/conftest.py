import shutil
import signal

import pytest

from tests.support import backends
from tests.support.checkout import SAMPLE, Checkout, clean_environment
from tests.support.deployment import deployment_at
from tests.support.proxy import running_proxy


def pytest_addoption(parser):
    parser.addoption("--require-backends", action="store_true", help="fail in place of a skip")
    parser.addoption("--stack", metavar="URL", help="run the API suite against this service")
    parser.addoption("--all-pairs", action="store_true", help="read through all 16 pairs")


def pytest_configure():
    """A shell's background job ignores SIGINT, and so would the commands that tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    refuse = pytest.fail if item.config.getoption("--require-backends") else pytest.skip
    for program in (name for mark in item.iter_markers("runs") for name in mark.args):
        if not shutil.which(program):
            refuse(f"{program} is not installed")
    needed = {name for mark in item.iter_markers("needs") for name in mark.args}
    if missing := sorted(needed - backends.VARIABLES.keys()):
        refuse(f"{', '.join(missing)} is not set; see `make backends` and `make cluster`")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests empty the databases and restart the servers, so one worker runs all that use them."""
    for item in items:
        if item.get_closest_marker("needs") and item.path.parent.name not in ("deploy", "faults"):
            item.add_marker(pytest.mark.xdist_group("backends"))
        if "browser" in item.fixturenames:  # one worker, so that few browsers are started
            item.add_marker(pytest.mark.runs("chromium"))
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture
def environment(tmp_path):
    return clean_environment(tmp_path / "home")


@pytest.fixture
def new_checkout(tmp_path, environment):
    """Makes a git checkout, by default of the sample code."""

    def make(name="checkout", files=SAMPLE, git=True, **variables):
        checkout = Checkout(tmp_path / name, environment | variables)
        checkout.write_all(files)
        if git:
            checkout.git("init", "-q", "-b", "main")
            checkout.commit()
        return checkout

    return make


@pytest.fixture
def checkout(new_checkout):
    return new_checkout()


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """One process, shared by the tests of the client. Each test has a repository of its own."""
    with deployment_at(tmp_path_factory.mktemp("service"), processes=1) as deployment:
        yield deployment


@pytest.fixture
def api(service):
    return service.new_repo()


@pytest.fixture
def member(new_checkout, api):
    """Makes a checkout that is in team mode."""

    def make(name, url=api.url, token=api.token, **options):
        checkout = new_checkout(name, AUWAI_AGENT_ID=name, AUWAI_KNOWLEDGE_TOKEN=token, **options)
        checkout.run("init", "--url", url, "--repo-id", api.repo_id)
        return checkout

    return make


@pytest.fixture
def proxy(service):
    with running_proxy(service.url) as running:
        yield running
