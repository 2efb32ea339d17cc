"""The checkout that each host is given, and what its model does there.

Every line is unlike every other, and each step has files of its own. So what the model was sent
shows which lines it got, and by which step.
"""

import json
from pathlib import Path
from typing import NamedTuple

from scripts.hosts.drivers import Tools
from scripts.hosts.wires import Call

PROMPT = "How is the refund deadline of an invoice computed?"
NOTE = "The refund deadline of an invoice is computed by adding thirty days (refunds.py:1-2)."
HELD_ANSWER = "The first draft is a guess (unread.py:2)."
ANSWER = "The refund deadline is computed from the value that is set here (read.py:3-6)."

_SIZES = {
    **dict.fromkeys(["read", "failing", "tool", "grep", "edit", "unread"], 20),
    **dict.fromkeys(["piped", "page", "script_a", "script_b", "script_c", "script_d"], 240),
    **dict.fromkeys(["long_shell", "long_failing", "long_read", "long_grep"], 800),
}


class Step(NamedTuple):
    """A call of the model's, and the files whose lines it may bring."""

    name: str
    call: Call
    files: list[str]
    is_cut: bool = False  # a host may pass on only a part, and lines beside a cut may earn nothing


def line(name: str, number: int) -> str:
    return f"{name}_{number:04} = {' + '.join(['1'] * 20)} + {number}"


def files() -> dict[str, str]:
    texts = {
        f"{name}.py": "".join(f"{line(name, n)}\n" for n in range(1, size + 1))
        for name, size in _SIZES.items()
    }
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": [line("cell", 1)]}
    return texts | {
        "refunds.py": "def refund_deadline(invoice):\n    return invoice.day + 30\n",
        "cell.ipynb": json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1),
    }


def steps(tools: Tools, root: Path, session: str) -> list[Step]:
    def at(name: str) -> str:
        return str(root / name)

    piped = f"auwai read piped.py --session {session} | head -3"
    scripted = [f"script_{letter}.py" for letter in "abcd"]
    change = line("edit", 4), line("edit", 44)
    found = [
        Step("read", tools.read(at("read.py"), 3, 6), ["read.py"]),
        Step("failing command", tools.shell("head -5 failing.py; false"), ["failing.py"]),
        Step("Auwai's read", tools.auwai_read("tool.py:2-9"), ["tool.py"]),
        Step("a whole page", tools.auwai_read("page.py"), ["page.py"]),
        Step("read | head -3", tools.shell(piped), ["piped.py"]),
        Step("long command", tools.shell("cat long_shell.py"), ["long_shell.py"], True),
        Step("long failure", tools.shell("cat long_failing.py; false"), ["long_failing.py"], True),
        Step("long read", tools.read(at("long_read.py"), 1, 800), ["long_read.py"], True),
        Step("grep", tools.grep("^grep_001[12]", at("")), ["grep.py"]),
        Step("long grep", tools.grep("^long_grep", at("")), ["long_grep.py"], True),
        Step("edit", tools.edit(at("edit.py"), *change), ["edit.py"]),
        Step("new file", tools.write(at("new.py"), f"{line('new', 1)}\n"), ["new.py"]),
    ]
    if tools.notebook:
        found.append(Step("notebook", tools.notebook(at("cell.ipynb")), ["cell.ipynb"]))
    if tools.wasteful:
        found.append(Step("reads not passed on", tools.wasteful(scripted), scripted, True))
    # Last, since a host's shell may stay there until the answer.
    return [*found, Step("into a submodule", tools.shell("cd library && ls"), ["unread.py"])]
