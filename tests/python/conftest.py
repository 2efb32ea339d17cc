import os

import pytest

from auwai import Auwai


@pytest.fixture(autouse=True)
def own_environment(environment, monkeypatch):
    """Calls run in this process, so it gets the environment that the commands get."""
    for name in [name for name in os.environ if name.startswith(("AUWAI_", "GIT_", "XDG_"))]:
        monkeypatch.delenv(name)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def repo(checkout):
    with Auwai.open(checkout.root) as opened:
        yield opened
