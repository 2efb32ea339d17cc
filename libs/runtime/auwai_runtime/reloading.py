"""Files that may be replaced while the service runs."""

import logging
import time
from collections.abc import Callable
from typing import Generic, TypeVar

from auwai_protocol.errors import SetupError

_RECHECK_SECONDS = 1.0

T = TypeVar("T")

log = logging.getLogger(__name__)


class Reloading(Generic[T]):
    """What is loaded from some files. They are compared by content, so any replacement shows.

    `read` and `load` raise `SetupError`. That ends a start, and later leaves the last good value.
    """

    def __init__(self, name: str, read: Callable[[], bytes], load: Callable[[bytes], T]) -> None:
        self._name, self._read, self._load = name, read, load
        self._content = read()
        self._value = load(self._content)
        self._checked_at = time.monotonic()
        self._complaint = ""

    def current(self) -> T:
        if time.monotonic() - self._checked_at > _RECHECK_SECONDS:
            self._checked_at = time.monotonic()
            try:
                if (content := self._read()) != self._content:
                    self._value, self._content = self._load(content), content
                    log.info("%s has changed, and was read again", self._name)
                self._complaint = ""
            except SetupError as error:
                if str(error) != self._complaint:
                    log.error("%s; the last good one stays in force", error)
                self._complaint = str(error)
        return self._value
