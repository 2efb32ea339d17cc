import pytest

from tests.agents.agent import Agent


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def claude(checkout):
    return Agent(checkout)
