"""Which lines of progress are shown, with a clock that only the test moves."""

import sys
from types import SimpleNamespace

import pytest

from auwai.cli import status_line


@pytest.fixture
def shown(monkeypatch, capsys):
    """Offers each line at its second, and returns those that were printed."""

    def offer(lines, *, is_terminal):
        clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
        monkeypatch.setattr(status_line, "time", clock)
        monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
        status = status_line.StatusLine()
        for second, line in lines.items():
            clock.now = second
            status.show(line)
        return [line.strip() for line in capsys.readouterr().err.splitlines()]

    return offer


def test_a_terminal_shows_a_new_stage_at_once_and_its_counts_after_a_pause(shown):
    lines = {0: "Sending: 9", 0.01: "Sending: 8", 0.02: "Pulling: 1", 0.03: "Pulling: 2"}
    printed = shown(lines | {1: "Pulling: 3"}, is_terminal=True)
    assert printed == ["Sending: 9", "Pulling: 1", "Pulling: 3"]


def test_a_pipe_gets_two_lines_at_most_and_only_of_long_work(shown):
    lines = {0: "Indexing: 1", 6: "Sending: 9", 7: "Pulling: 1", 12: "Pulling: 2", 30: "Pulling: 3"}
    assert shown(lines, is_terminal=False) == ["Sending: 9", "Pulling: 2"]
