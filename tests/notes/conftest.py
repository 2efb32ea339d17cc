import pytest

from tests.notes.answers import LOGIN, answered


@pytest.fixture
def note_id(checkout):
    """Of an answer about `login`, by another session."""
    return answered(checkout, *LOGIN)
