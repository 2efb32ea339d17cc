"""Reads the tools' outputs from Codex's transcript, which has them as the model was given them."""

import json
from collections.abc import Iterator
from pathlib import Path

_MOST_BYTES = 32 * 1024 * 1024  # of its end
_OUTPUTS = ("custom_tool_call_output", "function_call_output")


def outputs_since(transcript: Path, position: int) -> tuple[list[str], int]:
    """Also returns where to go on from. A line that is still being written is left for then."""
    if not transcript.is_file():
        return [], position
    with transcript.open("rb") as file:
        size = file.seek(0, 2)
        position = file.seek(max(position if position <= size else 0, size - _MOST_BYTES))
        written, end, _ = file.read(size - position).rpartition(b"\n")
    lines = (line for line in written.split(b"\n") if b"_call_output" in line)
    return [text for line in lines for text in _texts(line)], position + len(written + end)


def _texts(line: bytes) -> Iterator[str]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return
    match record:
        case {"payload": {"type": kind, "output": str(text)}} if kind in _OUTPUTS:
            yield text
        case {"payload": {"type": kind, "output": list(parts)}} if kind in _OUTPUTS:
            yield from (str(part.get("text", "")) for part in parts if isinstance(part, dict))
