"""The lines that `review --read` delivers, and what goes beside them."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate, groupby

from auwai.checkout.spans import Span, numbers_in, ranges_of
from auwai.indexing.diff import Hunk
from auwai.ledger import Ledger
from auwai.printable import escaped
from auwai.reading.pages import Page
from auwai.review.check import Checked, judged, with_context
from auwai.review.items import within_file
from auwai.review.record import Edit, Margin, Review
from auwai.review.reviewer import ReadLines

_REMOVED_SHARE = 0.25  # of a page, at most, for the removed lines of one edit
_FRAME_BYTES = 4  # around a removed line


class Unread:
    """The required items that are unread. No line is given twice, so each page gets further."""

    def __init__(self, ledger: Ledger, checked: Checked, max_bytes: int) -> None:
        self._review, diff, self._read = checked
        self._due = self._review.due
        self.spans: list[Span] = []
        self._wanted = ReadLines(set)
        for (_, path), items in groupby(self._due, lambda item: item[:2]):
            around = filter(None, (within_file(ledger, with_context(item)) for item in items))
            numbers = set(numbers_in(span[1:] for span in around))
            numbers -= self._read[path] | self._wanted[path]
            self._wanted[path] |= numbers
            self.spans += (Span(path, *lines) for lines in ranges_of(numbers))
        self._edits = defaultdict[str, list[Edit]](list)
        for hunk in diff.hunks:
            self._edits[hunk.path].append(_edit(hunk, max_bytes * _REMOVED_SHARE))

    def margin(self, page: Page) -> Margin:
        shown = _numbers(excerpt.span for excerpt in page.chunks)
        edits = [
            edit if self._shows_removed(edit, numbers) else edit._replace(removed=[], omitted=0)
            for path, numbers in shown.items()
            for edit in self._edits[path]
            if self._shows_removed(edit, numbers)
            or not numbers.isdisjoint(range(edit.start_line, edit.start_line + edit.added))
        ]
        items, left = [], 0
        for item in self._due:
            lacking = set(numbers_in([item.span[1:]])) - self._read[item.path]
            rest = lacking - shown[item.path]
            items += [item._replace(read=not rest)] * (rest != lacking)
            left += bool(rest)
        return Margin(items, edits, left)

    def after(self, page: Page) -> Review:
        """The review, once the page has been credited."""
        read = _numbers(excerpt.span for excerpt in page.chunks)
        for path, numbers in self._read.items():
            read[path] |= numbers
        return judged(self._review, read)

    def _shows_removed(self, edit: Edit, shown: set[int]) -> bool:
        """Removed lines go above the line that follows them, or if none is to come, below."""
        if edit.start_line in self._wanted[edit.path] or edit.added:
            return edit.start_line in shown
        return edit.start_line - 1 in shown


def _numbers(spans: Iterable[Span]) -> ReadLines:
    numbers = ReadLines(set)
    for span in spans:
        numbers[span.path].update(numbers_in([span[1:]]))
    return numbers


def _edit(hunk: Hunk, room: float) -> Edit:
    """A `room` of 0 is no limit."""
    sizes = accumulate(len(escaped(line).encode()) + _FRAME_BYTES for line in hunk.removed)
    kept = sum(size <= room for size in sizes) if room else len(hunk.removed)
    return Edit(*hunk[:3], hunk.removed[:kept], len(hunk.removed) - kept)
