"""Sets of lines, as a ledger and the service both keep them."""

from collections.abc import Iterable

Ranges = list[tuple[int, int]]  # first and last lines, in order, with gaps between them


def merged(ranges: Iterable[tuple[int, int]]) -> Ranges:
    result: Ranges = []
    for first, last in sorted(ranges):
        if result and first <= result[-1][1] + 1:
            result[-1] = result[-1][0], max(last, result[-1][1])
        else:
            result.append((first, last))
    return result
