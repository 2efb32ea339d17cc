"""Remembers the answers of a recursion that may run in circles, and bounds its effort."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

_DEEPEST = 60  # each level takes about ten of Python's thousand frames
_MOST_STEPS = 5000  # for one question


class Memo:
    """A question that depends on itself, as `node = node.next` does, adds nothing to itself."""

    def __init__(self) -> None:
        self._answers: dict[Hashable, tuple[Any, ...]] = {}
        self._open: dict[Hashable, int] = {}  # the depth of each question that is being answered
        self._shallowest = _DEEPEST  # of the open questions that the current one has run into
        self._steps = 0

    def get(
        self,
        answer: Callable[..., tuple[T, ...]],
        about: tuple[Hashable, ...],
        beyond: tuple[T, ...],
    ) -> tuple[T, ...]:
        """`beyond` stands in for an answer that is too much work."""
        key = answer, about
        if (found := self._answers.get(key)) is not None:
            return found
        if key in self._open:
            self._shallowest = min(self._shallowest, self._open[key])
            return ()
        depth = len(self._open)
        self._steps = self._steps + 1 if depth else 0
        if depth >= _DEEPEST or self._steps > _MOST_STEPS:
            return beyond
        self._open[key], outer, self._shallowest = depth, self._shallowest, _DEEPEST
        found = answer(*about)
        del self._open[key]
        if self._shallowest >= depth:  # otherwise it lacks what an outer question will add
            self._answers[key] = found
        self._shallowest = min(outer, self._shallowest)
        return found
