import pytest

from tests.review.shop import FILES, branched


@pytest.fixture
def checkout(new_checkout):
    return branched(new_checkout(files=FILES))
