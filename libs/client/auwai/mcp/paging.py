"""The hard cap on a tool's result. What is over it waits here for the `more` tool."""

import os

from auwai.arguments import PAGE_BYTES
from auwai.errors import NotFound

# A page of source has been credited by now, so it must fit whole, with the remarks that follow it.
CAP_BYTES = PAGE_BYTES.default + 2000

_FOOTER_BYTES = 100
_KEPT = 32


class Overflow:
    """Cuts long results, and keeps the rest of the latest few."""

    def __init__(self) -> None:
        self._rests: dict[str, bytes] = {}

    def first(self, text: str) -> str:
        return self._page(text.encode())

    def following(self, cursor: str) -> str:
        if cursor not in self._rests:
            raise NotFound("that cursor is unknown or too old; repeat the call that gave it")
        return self._page(self._rests[cursor])

    def _page(self, data: bytes) -> str:
        if len(data) <= CAP_BYTES:
            return data.decode()
        room = data[: CAP_BYTES - _FOOTER_BYTES]
        page = (room[: room.rfind(b"\n") + 1] or room).decode(errors="ignore")
        cursor = os.urandom(4).hex()
        self._rests[cursor] = data[len(page.encode()) :]
        if len(self._rests) > _KEPT:
            del self._rests[next(iter(self._rests))]
        return page.removesuffix("\n") + f"\n== next: the tool `more`, with cursor {cursor}\n"
