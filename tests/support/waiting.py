import time


def eventually(attempt, seconds=60):
    """The first true result. The deadline only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := attempt()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result
