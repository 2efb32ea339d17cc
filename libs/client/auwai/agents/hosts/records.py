"""The latest records of a host's transcript, for a host that does not give a hook the answer."""

import json
from collections.abc import Iterator
from pathlib import Path

from auwai.agents.hosts.events import Payload

_MOST_BYTES = 4 * 1024 * 1024  # of its end


def newest_first(payload: Payload) -> Iterator[Payload]:
    transcript = Path(payload.get("transcript_path") or "")
    if not transcript.is_file():
        return
    with transcript.open("rb") as file:
        file.seek(max(file.seek(0, 2) - _MOST_BYTES, 0))
        lines = file.read().split(b"\n")
    for line in reversed(lines):
        try:
            record = json.loads(line)
        except ValueError:  # cut by the seek, or still being written
            continue
        if isinstance(record, dict):
            yield record
