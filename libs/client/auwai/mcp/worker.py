"""A process that runs the server's commands in turn: a line of JSON in, a line of JSON out.

Its one argument is the descriptor to answer on, where nothing that a library prints can land.
"""

import json
import os
import signal
import sys
import traceback

from auwai.cli.embedded import Invocation, Outcome, run


def serve(descriptor: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.set_inheritable(descriptor, False)
    with os.fdopen(descriptor, "w") as replies:
        for line in sys.stdin:
            try:
                outcome = run(Invocation(*json.loads(line)))
            except Exception as error:
                traceback.print_exc()
                outcome = Outcome(f"auwai: {type(error).__name__}: {error}\n", failed=True)
            print(json.dumps(outcome), file=replies, flush=True)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
