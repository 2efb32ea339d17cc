"""A process that makes the server's calls in turn: a line of JSON in, a line of JSON out.

Its one argument is the descriptor to answer on, where nothing that a library prints can land.
"""

import json
import os
import signal
import sys
import traceback
from pathlib import Path

from auwai.errors import AuwaiError
from auwai.mcp.frontend import ToolCall
from auwai.mcp.requests import Outcome, Request
from auwai.mcp.tools import TOOLS
from auwai.text.view import plain


def serve(descriptor: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.set_inheritable(descriptor, False)
    with os.fdopen(descriptor, "w") as replies:
        for line in sys.stdin:
            print(json.dumps(_outcome(Request(*json.loads(line)))), file=replies, flush=True)


def _outcome(request: Request) -> Outcome:
    call = ToolCall(Path(request.root), request.arguments.get("session") or None, request.shared)
    try:
        return Outcome(_text(request, call), failed=False)
    except AuwaiError as error:
        return Outcome(error.worded(call.wording), failed=True)
    except Exception as error:
        traceback.print_exc()
        return Outcome(f"{type(error).__name__}: {error}", failed=True)


def _text(request: Request, call: ToolCall) -> str:
    if request.name == "index":
        call.repo.index()
    elif request.name == "sync":
        call.is_heard = False
        call.repo.sync(**request.arguments)
    else:
        view = TOOLS[request.name](**request.arguments).run(call)
        return call.page_text + view.as_text() + plain(call.remarks)
    return ""


if __name__ == "__main__":
    serve(int(sys.argv[1]))
