"""The tab key, in real shells."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from tests.support.terminal import terminal_running

SHELLS = {
    "bash": ("bash --norc", 'eval "$(auwai completion bash)"'),
    "zsh": ("zsh -f", 'autoload compinit; compinit -D -u; eval "$(auwai completion zsh)"'),
    "fish": ("fish --no-config", "auwai completion fish | source"),
}
COMPLETED = {
    "auwai findi\tres\t": "auwai findings resolve",
    "auwai report --fo\tsa\t": "auwai report --format sarif",
    "auwai read src/au\t": "auwai read src/auth.py",
    "auwai index --repo we\t": "auwai index --repo web/",
}


@pytest.mark.parametrize("shell", [pytest.param(s, marks=pytest.mark.runs(s)) for s in SHELLS])
def test_tab_completes_commands_options_values_and_paths(checkout, shell):
    command, set_up = SHELLS[shell]
    path = f"{Path(sys.executable).parent}:{checkout.environment['PATH']}"
    environment = checkout.environment | {"PATH": path, "TERM": "xterm"}
    words = ["setsid", "--ctty", "--wait", *command.split()]
    start = partial(subprocess.Popen, words, cwd=checkout.root, env=environment)
    with terminal_running(start) as terminal:
        terminal.type(f"{set_up}; echo rea''dy\n")
        terminal.wait_for("ready")
        for keys, line in COMPLETED.items():
            terminal.type(keys)
            terminal.wait_for(line)
            terminal.type("\x15")  # clears the line
    assert not (checkout.root / ".auwai").exists()
