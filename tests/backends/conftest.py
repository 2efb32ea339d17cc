from contextlib import ExitStack
from itertools import count

import pytest

from tests.support.backends import empty_database, fresh_pair
from tests.support.deployment import deployment_at


@pytest.fixture
def url(database, tmp_path):
    """An empty database of the kind that the test's `database` parameter names."""
    with empty_database(database, tmp_path) as url:
        yield url


@pytest.fixture
def variables(pair, tmp_path):
    """The service's settings for the test's `pair` parameter."""
    with fresh_pair(pair, tmp_path) as variables:
        yield variables


@pytest.fixture
def replica(variables, tmp_path):
    """Starts another copy of the service on the test's pair."""
    numbers = count()
    with ExitStack() as stack:
        yield lambda **changes: stack.enter_context(
            deployment_at(tmp_path / f"replica-{next(numbers)}", forked=True, **variables | changes)
        )
