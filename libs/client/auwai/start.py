"""Where `auwai` starts. A hook runs after each command of an agent's, so it skips loading click."""

import atexit
import gc
import sys


def main() -> None:
    # Imports make many objects and little garbage, and a collection on the way out is wasted.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    match sys.argv[1:]:
        case ["hook", agent, *flags] if {*flags} <= {
            "--gate",
            "--remember",
        } and not agent.startswith("-"):
            from auwai.agents.hooks.process import run_hook
            from auwai.agents.hosts.events import Options

            run_hook(agent, Options("--gate" in flags, "--remember" in flags))
        case _:
            from auwai import cli

            cli.main(prog_name="auwai")
