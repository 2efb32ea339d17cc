"""Forms of a tool's result that several hosts share."""

import json

from auwai.agents.hosts.events import Payload
from auwai.reading.tool_output import Cells, Listed, Passage, Written


def text_in(content: str | Payload | list[Payload]) -> str:
    """Of a string, an MCP result, or a list of content blocks."""
    if isinstance(content, dict):
        return text_in(content.get("content", [content]))
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text", "") for block in content)


def length(text: str) -> int:
    """As JavaScript counts, and so as the hosts that are written in it cut."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def start_of(text: str, most: int) -> str:
    """The longest start whose `length` is at most `most`."""
    return text.encode("utf-16-le", "surrogatepass")[: 2 * most].decode("utf-16-le", "ignore")


def listed(path: str, start_line: int, text: str) -> Listed | Cells | None:
    """For a reader that gives a notebook as its JSON. A part of that earns nothing."""
    if not path.endswith(".ipynb"):
        return Listed(path, start_line, text.split("\n"))
    try:
        return Cells(path, ["".join(cell["source"]) for cell in json.loads(text)["cells"]])
    except (ValueError, LookupError, TypeError):
        return None


def written(path: str, *texts: str, start_line: int | None = None) -> Written:
    return Written([Passage(path, text, start_line) for text in texts if text])


def patched(patch: str) -> Written:
    """What `apply_patch` leaves of each hunk. The agent has typed the context lines too."""
    hunks: list[tuple[str, list[str]]] = []
    path = ""
    for line in patch.split("\n"):
        if line.startswith(("*** Add File: ", "*** Update File: ", "*** Move to: ")):
            path = line.partition(": ")[2].strip()
        if line.startswith(("***", "@@")):
            hunks.append((path, []))
        elif hunks and line[:1] in ("+", " ", ""):
            hunks[-1][1].append(line[1:])
    return Written([Passage(path, "\n".join(lines)) for path, lines in hunks if any(lines)])
