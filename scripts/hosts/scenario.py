"""The checkout that each host is given, and what its model does there.

Every line is unlike every other, and each step has files of its own. So what the model was sent
shows which lines it got, and by which step.
"""

import json
from pathlib import Path
from typing import NamedTuple

from scripts.hosts.drivers import Tools
from scripts.hosts.wires import Call, Turn

PROMPT = "How is the refund deadline of an invoice computed?"
NOTES = {
    PROMPT: "The refund deadline of an invoice is computed by adding thirty days (refunds.py:1-2).",
    "What is levied?": "The levy is a fifth of the price (tax.py:1-2).",
}
ERRAND, REPORT = "Look at the start of a file.", "It starts with sums (helped.py:1-5)."
HELD_ANSWER = "The first draft is a guess (unread.py:2)."
ANSWER = "The refund deadline is computed from the value that is set here (read.py:3-6)."

_SIZES = {
    **dict.fromkeys(["read", "failing", "tool", "grep", "edit", "unread", "helped", "last"], 20),
    **dict.fromkeys(["piped", "page", "printed", *(f"script_{it}" for it in "abcd")], 240),
    **dict.fromkeys(["shell_long", "failing_long", "read_long", "grep_long"], 800),
}


class Step(NamedTuple):
    """A call of the model's, and the files whose lines it may bring."""

    name: str
    call: Call
    files: list[str]
    least: int  # so many lines must arrive, or the step has not done what it is for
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
        "tax.py": "def levy(price):\n    return price / 5\n",
        "cell.ipynb": json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4}, indent=1),
    }


def steps(tools: Tools, root: Path, session: str) -> list[Step]:
    def at(name: str) -> str:
        return str(root / name)

    def cut(name: str, call: Call, *paths: str) -> Step:
        return Step(name, call, list(paths), least=1, is_cut=True)

    command = f"auwai read --session {session}"
    scripted = [f"script_{letter}.py" for letter in "abcd"]
    change = line("edit", 4), line("edit", 44)
    found = [
        Step("read", tools.read(at("read.py"), 3, 6), ["read.py"], 4),
        Step("failing command", tools.shell("head -5 failing.py; false"), ["failing.py"], 5),
        Step("Auwai's tool", tools.auwai_read("tool.py:2-9"), ["tool.py"], 8),
        Step("a page by tool", tools.auwai_read("page.py"), ["page.py"], 150),
        Step("a page by command", tools.shell(f"{command} printed.py"), ["printed.py"], 150),
        Step("read | head -3", tools.shell(f"{command} piped.py | head -3"), ["piped.py"], 2),
        cut("long command", tools.shell("cat shell_long.py"), "shell_long.py"),
        cut("long failure", tools.shell("cat failing_long.py; false"), "failing_long.py"),
        cut("long read", tools.read(at("read_long.py"), 1, 800), "read_long.py"),
        Step("grep", tools.grep("^grep_001[12]", at("")), ["grep.py"], 2),
        cut("long grep", tools.grep("^grep_long", at("")), "grep_long.py"),
        Step("edit", tools.edit(at("edit.py"), *change), ["edit.py"], 1),
        Step("new file", tools.write(at("new.py"), f"{line('new', 1)}\n"), ["new.py"], 1),
    ]
    if tools.notebook:
        found.append(Step("notebook", tools.notebook(at("cell.ipynb")), ["cell.ipynb"], 1))
    if tools.wasteful:
        found.append(cut("reads not passed on", tools.wasteful(scripted), *scripted))
    # Last, since a host's shell may stay there until the answer.
    return [
        *found,
        Step("into a submodule", tools.shell("cd library && ls"), ["unread.py"], 0),
        Step("Auwai's tool there", tools.auwai_read("last.py:1-3"), ["last.py"], 3),
    ]


def turns(tools: Tools, root: Path, session: str) -> list[Turn]:
    """All that the model says. A subagent is played by the same model, and takes turns too."""
    found: list[Turn] = [tools.read(str(root / "tax.py"), 1, 2)]
    if tools.delegate:
        found += [tools.delegate(ERRAND), tools.read(str(root / "helped.py"), 1, 5), REPORT]
    return [*found, *(step.call for step in steps(tools, root, session)), HELD_ANSWER, ANSWER]
