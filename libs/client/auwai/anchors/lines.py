"""Which lines of an old text are still there in a new one. No I/O."""

from collections.abc import Collection, Sequence
from difflib import SequenceMatcher

_TELLING_LINES, _TELLING_CHARS = 3, 24  # less may well be the same by chance
_ROUNDS = 8  # each can follow one more change of order


def surviving(
    old: Sequence[str], new: Sequence[str], gone_elsewhere: Collection[int] = ()
) -> dict[int, int]:
    """By its row in `old`, each unchanged line's row in `new`. No row is used twice.

    A short line counts only if much of the old text is there with it.
    """
    # A row that is spoken for becomes a number, which equals no text and no row of the other side.
    before: list[str | int] = [-1 - at if at in gone_elsewhere else it for at, it in enumerate(old)]
    after: list[str | int] = list(new)
    rows: dict[int, int] = {}
    for is_first in (True, *[False] * _ROUNDS):
        blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
        same = [line for first, _, size in blocks for line in old[first : first + size]]
        is_its_edit = is_first and 2 * _filled(same) >= _filled(old) > 0
        kept = [it for it in blocks if is_its_edit or _is_telling(old[it.a : it.a + it.size])]
        for first, first_now, size in kept:
            for step in range(size):
                rows[first + step] = first_now + step
                before[first + step], after[first_now + step] = -1 - first - step, first_now + step
        if not any(size for *_, size in kept):
            break
    return rows


def _filled(lines: Sequence[str]) -> int:
    return sum(bool(line.strip()) for line in lines)


def _is_telling(lines: Sequence[str]) -> bool:
    characters = sum(len(line.strip()) for line in lines)
    return _filled(lines) >= _TELLING_LINES or characters >= _TELLING_CHARS
